import path from "node:path";
import {
  BUILTIN_CATALOG,
  type CatalogChoice,
  type CatalogSelection,
  isShipped,
  locateCatalogs,
  openCatalog,
  requireFrozen,
} from "../catalog/index.ts";
import { type Dataset, type Filters, isGitUrl, openDataset, select } from "../dataset/index.ts";
import { InputError, withoutCredentials } from "../platform/index.ts";

/** Where samples come from. Planted ones come as any dataset folder does. */
export interface SampleSource {
  /** What a run records of it. Null for the catalog that comes with mizan, which is the same on every machine. */
  readonly location: string | null;
  /** Its samples are known to build, and may be compiled where there is no sandbox. */
  readonly isTrusted: boolean;
  open(filters?: Filters): Promise<Dataset>;
}

function createDatasetSource(dataset: string): SampleSource {
  return {
    location: isGitUrl(dataset) ? withoutCredentials(dataset) : path.resolve(dataset),
    isTrusted: false,
    open: async (filters = {}) => select(await openDataset(dataset), filters),
  };
}

/** Another catalog counts as any dataset does: its code is not trusted, and its folder holds answers. */
function createCatalogSource(catalog: CatalogChoice | undefined): SampleSource {
  const folders = locateCatalogs(catalog);
  const isTrusted = folders.every(isShipped);
  const places = folders.map((folder) => (isShipped(folder) ? BUILTIN_CATALOG : path.resolve(folder)));
  return {
    location: isTrusted ? null : places.join(path.delimiter),
    isTrusted,
    async open(filters = {}) {
      const dataset = openCatalog(catalog);
      if (dataset.samples.length === 0)
        throw new InputError(
          `${catalog} has no locked recipe yet. "mizan catalog verify" locks a finished draft.`,
        );
      requireFrozen(dataset, { catalog, filters });
      return select(dataset, filters);
    },
  };
}

/** A dataset folder, Parquet file or git URL or, without one, a catalog. */
export function findSource(dataset: string | undefined, catalog: CatalogChoice | undefined): SampleSource {
  if (dataset === undefined) return createCatalogSource(catalog);
  if (catalog !== undefined) throw new InputError("Give either a dataset or --catalog, not both.");
  return createDatasetSource(dataset);
}

export async function openSelection(dataset: string | undefined, { catalog, filters }: CatalogSelection) {
  return findSource(dataset, catalog).open(filters);
}
