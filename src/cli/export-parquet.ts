import type { Command } from "commander";
import { openSelection } from "../catalog/source.ts";
import { exportParquet } from "../dataset/parquet/croissant.ts";
import { addCatalogFlag, addFilterFlags, type FilterFlags, filtersOf } from "./flags.ts";
import { print, printJson } from "./output.ts";

interface Flags extends FilterFlags {
  readonly catalog?: string;
  readonly output: string;
  readonly tag?: string;
  readonly json?: boolean;
}

async function action(source: string | undefined, flags: Flags): Promise<void> {
  const dataset = await openSelection(source, { ...flags, filters: filtersOf(flags) });
  const croissant = await exportParquet(flags.output, dataset, flags.tag);
  if (flags.json) printJson({ file: flags.output, croissant, samples: dataset.samples.map(({ id }) => id) });
  else
    print(
      `Wrote ${dataset.samples.length} samples to ${flags.output}, and their Croissant metadata to ${croissant}.`,
    );
}

/** Without `otherwise`, no dataset means the catalog. */
export function defineParquetExport(command: Command, otherwise?: string): void {
  command
    .description("Write a dataset as one Parquet file in the reference's schema, with Croissant metadata")
    .argument(
      "[dataset]",
      `a dataset folder, Parquet file or git URL${otherwise ? "" : " (default: the catalog, both twins)"}`,
      otherwise,
    )
    .option("-o, --output <file>", "a new file", "dataset.parquet")
    .option("-t, --tag <name>", "the name of the split (default: the dataset's own)");
  addFilterFlags(addCatalogFlag(command)).action(action);
}
