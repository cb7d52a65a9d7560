import { PLANTED_WARNING } from "../../../dataset/index.ts";
import { exportEval } from "../../../formats/index.ts";
import type { Subcommand } from "../../flags/group.ts";
import { addUnexplainedFlag } from "../../flags/task.ts";
import { log, print, printJson } from "../../output/streams.ts";

export function defineEvalExport(command: Subcommand): void {
  addUnexplainedFlag(command)
    .description("Write a run as Inspect logs, one for each agent and split")
    .argument("<run>", "a run folder")
    .option("-o, --output <folder>", "where the logs go", "logs")
    .option("--no-source", "leave the samples' source out of the logs")
    .action(async (run, { output, source, withUnexplained, json }) => {
      const logs = await exportEval(run, { folder: output, source, withUnexplained });
      if (json) printJson({ logs });
      else for (const { file, tag } of logs) print(`Wrote ${file}, tagged ${tag}.`);
      if (logs.some(({ planted }) => planted)) log(`warning: ${PLANTED_WARNING}`);
      if (source && logs.some(({ with_source }) => !with_source)) {
        log("warning: the run has no source, or too much for a log. To import one with it, add --dataset.");
      }
      if (logs.every(({ complete }) => complete)) return;
      log(`error: ${run} is unfinished, and its logs say so. Finish it before you publish them.`);
      process.exitCode = 1;
    });
}
