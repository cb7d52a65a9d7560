import { isPlanted, PLANTED_WARNING } from "../../../dataset/index.ts";
import { exportParquet } from "../../../formats/index.ts";
import { openSelection } from "../../../sources/index.ts";
import { addSelectionFlags, gatherFilters } from "../../flags/common.ts";
import { defineFlags, type InferFlags, type Subcommand } from "../../flags/group.ts";
import { log, print, printJson } from "../../output/streams.ts";

const addExportFlags = defineFlags((command) =>
  addSelectionFlags(
    command
      .option("-o, --output <file>", "a new file", "dataset.parquet")
      .option("-t, --tag <name>", "the name of the split (default: the dataset's own)"),
  ),
);

type Flags = InferFlags<typeof addExportFlags> & { readonly json?: true };

async function exportDataset(source: string | undefined, flags: Flags, reference?: boolean): Promise<void> {
  const dataset = await openSelection(source, gatherFilters(flags));
  const croissant = await exportParquet(flags.output, dataset, flags.tag, { reference });
  if (isPlanted(dataset)) log(`warning: ${PLANTED_WARNING}`);
  if (flags.json) printJson({ file: flags.output, croissant, samples: dataset.samples.map(({ id }) => id) });
  else
    print(
      `Wrote ${dataset.samples.length} samples to ${flags.output}, and their Croissant metadata to ${croissant}.`,
    );
}

const DATASET = "a dataset folder, Parquet file or git URL";

export function defineParquetExport(command: Subcommand): void {
  const own = command
    .description("Write a dataset as one Parquet file for Hugging Face datasets, with Croissant metadata")
    .argument("[dataset]", `${DATASET} (default: the catalog, both twins)`)
    .option("--reference", "write the columns that RustMizan's tool needs, which datasets cannot load");
  addExportFlags(own).action((source, flags) => exportDataset(source, flags, flags.reference));
}

/** As in the reference, the dataset is the current folder, and the file is for its tool. */
export function definePrepareDataset(command: Subcommand): void {
  const own = command
    .description("Write a dataset as one Parquet file in RustMizan's schema, with Croissant metadata")
    .argument("[dataset]", DATASET, ".");
  addExportFlags(own).action((source, flags) => exportDataset(source, flags, true));
}
