import { PLANTED_WARNING, SPLITS } from "../../../dataset/index.ts";
import { exportHarbor } from "../../../formats/index.ts";
import { counted } from "../../../platform/index.ts";
import { describeLeftOut, TASK_NAMES } from "../../../tasks/index.ts";
import { addBuildFlags, addSelectionFlags, gatherFilters, wholeNumber } from "../../flags/common.ts";
import type { Subcommand } from "../../flags/group.ts";
import { parseTask } from "../../flags/task.ts";
import { withHeartbeat } from "../../output/heartbeat.ts";
import { log, print, printJson } from "../../output/streams.ts";

export function defineHarborExport(command: Subcommand): void {
  const own = command
    .description(
      "Write a folder for each sample in Harbor's task format, with its image, verifier and solution",
    )
    .argument("[dataset]", "a dataset folder, Parquet file or git URL (default: the catalog)")
    .option("-o, --output <folder>", "a new or empty folder", "harbor-tasks")
    .option("--task <name>", `${TASK_NAMES.join(" or ")} (default: locate)`, parseTask)
    .option("--hint <name>", "for reproduce: function names the faulty function")
    .option("--prompt <name or file>", "what is asked, as in mizan run")
    .option("--split <name>", `${SPLITS.join(", ")} (default: vanilla)`)
    .option("--seed <n>", "decides the split and --limit (default: 42; for fresh, random)", wholeNumber(0))
    .option("--base-image <image>", "an image that has Rust, Node and valgrind (default: install them)");
  addSelectionFlags(addBuildFlags(own)).action(async (dataset, flags) => {
    const { output: folder, json, ...options } = gatherFilters(flags);
    const { tasks, left_out, planted } = await withHeartbeat((onProgress) =>
      exportHarbor({ ...options, dataset, folder, onProgress }),
    );
    for (const line of describeLeftOut(left_out)) log(line);
    if (planted) log(`warning: ${PLANTED_WARNING}`);
    const unsolved = tasks.filter(({ has_solution }) => !has_solution).length;
    if (unsolved > 0)
      log(`warning: the dataset has no solution for ${unsolved} of the tasks. They can still be run.`);
    if (json) printJson({ folder, planted, tasks, left_out });
    else print(`Wrote ${counted(tasks.length, "task")} to ${folder}.`);
  });
}
