import type { CatalogSelection } from "../catalog/index.ts";
import { type Dataset, loadEach, withoutPlantingSeed, writeFolder } from "../dataset/index.ts";
import { openSelection } from "./source.ts";

/** The samples that `checkout` copies, and where to. */
export interface CheckoutOptions extends CatalogSelection {
  /** A dataset folder, Parquet file or git URL. Without it, the catalog. */
  readonly from?: string;
  /** New or empty. */
  readonly folder: string;
}

/** Writes the selected samples, as they are stored, to a dataset folder. */
export async function checkout({ from, folder, ...selection }: CheckoutOptions): Promise<Dataset> {
  const dataset = await openSelection(from, selection);
  return writeFolder(folder, withoutPlantingSeed(dataset), loadEach(dataset));
}
