import { isPlanted } from "../../../dataset/index.ts";
import { writeTrainingData } from "../../../formats/index.ts";
import { openSelection } from "../../../sources/index.ts";
import { PROMPTS } from "../../../tasks/locate/index.ts";
import { addSelectionFlags, gatherFilters, parseProtocol } from "../../flags/common.ts";
import type { Subcommand } from "../../flags/group.ts";
import { log, print, printJson } from "../../output/streams.ts";

export function defineSftExport(command: Subcommand): void {
  const own = command
    .description("Write a dataset as chats for fine-tuning: single-shot's prompt, then the true answer")
    .argument("[dataset]", "a dataset folder, Parquet file or git URL (default: the catalog, both twins)")
    .option("-o, --output <file>", "a new file", "sft.jsonl")
    .option("--prompt <name or file>", `the task: ${Object.keys(PROMPTS).join(", ")} or a file`)
    .option("--protocol <name>", "blind or paper (default: blind)", parseProtocol);
  addSelectionFlags(own).action(async (source, flags) => {
    const dataset = await openSelection(source, gatherFilters(flags));
    await writeTrainingData(flags.output, dataset, { prompt: flags.prompt, protocol: flags.protocol });
    if (isPlanted(dataset) && flags.partition !== "train")
      log(
        "warning: without --partition train, this may hold crates that --partition test would then test on.",
      );
    if (flags.json) printJson({ file: flags.output, samples: dataset.samples.map(({ id }) => id) });
    else print(`Wrote ${dataset.samples.length} samples, with their answers, to ${flags.output}.`);
  });
}
