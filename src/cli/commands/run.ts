import { setFlagsFromString } from "node:v8";
import { InputError } from "../../platform/index.ts";
import { type DryRun, dryRun, type RunOptions, type RunReport, run } from "../../run/index.ts";
import type { Subcommand } from "../flags/group.ts";
import { addRunFlags, toRunOptions } from "../flags/run.ts";
import { withStudy } from "../flags/study-file.ts";
import { Interrupt } from "../interrupt.ts";
import { Progress } from "../output/progress.ts";
import { printDryRuns } from "../output/run-plan.ts";
import { printRun } from "../output/run-summary.ts";
import { log } from "../output/streams.ts";
import { addAllFiguresFlag } from "../output/table-output.ts";

function runWithProgress(options: RunOptions): Promise<RunReport> {
  // By default the heap may grow to four times what is in use, which only a long run has the time to reach.
  setFlagsFromString("--heap-growing-percent=40");
  const progress = new Progress();
  const interrupt = new Interrupt((text) => progress.say(text));
  return run({
    ...options,
    signal: interrupt.signal,
    listener(event) {
      // Until attempts start there is nothing to save, so Ctrl-C simply ends the process.
      if (event.kind === "start") interrupt.listen();
      progress.listener(event);
    },
  }).finally(() => {
    progress.end();
    interrupt.close();
  });
}

/** A study's parts all go into the folder of the first. */
async function planParts(parts: readonly RunOptions[]): Promise<DryRun[]> {
  const plans: DryRun[] = [];
  for (const part of parts) plans.push(await dryRun({ ...part, folder: plans[0]?.run ?? part.folder }));
  return plans;
}

async function runAndPrint(
  parts: readonly RunOptions[],
  output: Parameters<typeof printRun>[1],
): Promise<void> {
  // A mistake in a later part is found before the first is paid for.
  if (parts.length > 1) await planParts(parts);
  let report: RunReport | undefined;
  for (const part of parts) {
    if (!report?.stopped) report = await runWithProgress({ ...part, folder: report?.run ?? part.folder });
  }
  if (!report) return;
  const { stopped, ...results } = report;
  await printRun({ ...results, ...(stopped && { error: stopped.message }) }, output);
  if (stopped) {
    log(
      `error: ${stopped.message}\nFinished attempts are kept in ${results.run}. The same command resumes the run.`,
    );
    process.exitCode = stopped.exitCode;
  } else {
    log(`\nAnswers and trajectories are in ${results.run}.`);
  }
}

export function define(command: Subcommand): void {
  addRunFlags(addAllFiguresFlag(command))
    .argument("[dataset]", "a dataset folder, Parquet file or git URL (default: the catalog, both twins)")
    .action(async (dataset, { json, allFigures, ...typed }) => {
      if (dataset?.endsWith(".toml"))
        throw new InputError(`${dataset} is not a dataset. If it is a study, put --study before it.`);
      const parts = withStudy(command, { ...typed, dataset });
      if (!typed.dryRun) return runAndPrint(parts.map(toRunOptions), { json, allFigures });
      printDryRuns(await planParts(parts.map(toRunOptions)), { ...parts[0], json });
    });
}
