import { editionOf } from "../dataset/edition.ts";
import { type Filters, select } from "../dataset/filters.ts";
import { openDataset } from "../dataset/open.ts";
import type { Dataset } from "../dataset/sample.ts";
import { FailureError, InputError } from "../platform/errors.ts";
import { ABOUT_FILE, readAbout } from "./about.ts";
import { openCatalog } from "./catalog.ts";

export interface Selection {
  /** A catalog's folder, if not the one that comes with mizan. */
  readonly catalog?: string;
  readonly filters?: Filters;
}

/** Results on a frozen suite are compared by its version, so other samples must not pass under it. */
export function requireFrozen(dataset: Dataset, { catalog, filters: { suite } = {} }: Selection): void {
  const [frozen, found] = suite ? [readAbout(catalog).suites[suite], editionOf(dataset)?.suites[suite]] : [];
  if (frozen?.digest === found?.digest) return;
  throw new FailureError(
    `The samples or labels of the ${suite} suite are not those of its version ${frozen?.version}. Restore its recipes, or give it a new version and the digest ${found?.digest} in ${ABOUT_FILE}.`,
  );
}

/** The selected samples of a dataset folder, Parquet file or git URL or, without one, of the catalog. */
export async function openSelection(source: string | undefined, selection: Selection): Promise<Dataset> {
  const { catalog, filters = {} } = selection;
  if (source !== undefined && catalog !== undefined)
    throw new InputError("Give either a dataset or --catalog, not both.");
  if (source !== undefined) return select(await openDataset(source), filters);
  const dataset = openCatalog(catalog);
  if (dataset.samples.length === 0)
    throw new InputError(
      `${catalog} has no locked recipe yet. "mizan catalog verify" locks a finished draft.`,
    );
  requireFrozen(dataset, selection);
  return select(dataset, filters);
}
