import { type Filters, select } from "../dataset/filters.ts";
import { loadEach, writeFolder } from "../dataset/folder.ts";
import { openDataset } from "../dataset/open.ts";
import type { Dataset } from "../dataset/sample.ts";
import { openCatalog } from "./catalog.ts";

export interface CheckoutOptions {
  /** A dataset folder, Parquet file or git URL. Without it, the catalog. */
  readonly from?: string;
  /** New or empty. */
  readonly folder: string;
  readonly filters?: Filters;
}

/** Writes the selected samples, as they are stored, to a dataset folder. */
export async function checkout({ from, folder, filters = {} }: CheckoutOptions): Promise<Dataset> {
  const dataset = select(from === undefined ? openCatalog() : await openDataset(from), filters);
  return writeFolder(folder, dataset, loadEach(dataset));
}
