import type { Dataset } from "../dataset/index.ts";
import { exclusively, FailureError, groupBy, InputError, MizanError } from "../platform/index.ts";
import type { Grader } from "../tasks/index.ts";
import type { Executor } from "./execute/executor.ts";
import { createLocalExecutor } from "./execute/local.ts";
import { pendingAttempts } from "./execute/schedule.ts";
import { gradeRun, type RunResults } from "./grading/results.ts";
import { gradePending } from "./grading/run-grader.ts";
import { narrowSettings } from "./plan/join-settings.ts";
import { locateRun } from "./plan/locate.ts";
import { planRun, type RunOptions } from "./plan/plan.ts";
import type { Settings } from "./plan/settings.ts";
import { describeOtherVersions, listPlannedVersions, listStoredSplits } from "./repeat/versions.ts";
import { GradeStore } from "./store/grades.ts";
import { listAsked } from "./store/growth.ts";
import { readTotalSpending } from "./store/ledger.ts";
import { prepareRun } from "./store/prepare.ts";
import { requireRoom } from "./store/reservation.ts";
import { digestSelection } from "./store/selections.ts";
import { createSplitMaker } from "./store/split-maker.ts";
import { type AttemptKey, nameRow, type RunStore } from "./store/store.ts";

/** The scores of a run when `run` returns, finished or not. */
export interface RunReport extends RunResults {
  /** Why attempts that the options name are left unfinished, if any are. */
  readonly stopped?: MizanError;
}

function describeUnasked(unasked: readonly AttemptKey[]): string {
  const rows = [...groupBy(unasked, (key) => [nameRow(key, key.split)])].map(
    ([row, keys]) => `  ${row}: ${keys.length}`,
  );
  return `The run also lacks attempts that this command does not name. Their rows stay unfinished until one does:\n${rows.sort().join("\n")}`;
}

function areAllScored(store: RunStore, keys: readonly AttemptKey[]): boolean {
  const grades = new GradeStore(store);
  return keys.every((key) => {
    const attempt = store.read(key);
    return attempt && !(attempt instanceof InputError) && grades.has(attempt);
  });
}

/** Makes the attempts that `wanted` names and the folder lacks, as far as the budget and the executor allow. */
async function complete(
  store: RunStore,
  wanted: Settings,
  dataset: Dataset,
  executor: Executor,
  grader: Grader<unknown> | undefined,
  options: RunOptions,
): Promise<RunReport> {
  const { signal, listener = () => {} } = options;
  const asked = listAsked(wanted, dataset, store);
  const total = asked.length;
  const { pending, unasked, recorded } = await pendingAttempts(store, asked, listener);
  if (unasked.length > 0) listener({ kind: "note", text: describeUnasked(unasked) });
  const { folder } = store;
  let stopped: MizanError | undefined;
  try {
    requireRoom(store, pending);
    stopped = await executor.execute({
      store,
      settings: narrowSettings(store.header.settings, wanted),
      dataset,
      grader,
      pending,
      spent: readTotalSpending(folder, recorded),
      onStart: (spent) => listener({ kind: "start", folder, total, done: total - pending.length, spent }),
    });
  } catch (error) {
    if (!(error instanceof MizanError)) throw error;
    stopped = error;
  }
  const ungraded = grader && !signal?.aborted ? await gradePending(store, grader, options) : undefined;
  const { results } = await gradeRun(store);
  if (results.complete || areAllScored(store, asked)) return results;
  const cause = signal?.aborted ? "The run was interrupted." : "Some attempts ended in a harness fault.";
  return { ...results, stopped: stopped ?? ungraded ?? new FailureError(cause) };
}

/** Runs agents on a dataset and scores them. A folder that holds a run is resumed, and grows by what it lacks. */
export async function run(options: RunOptions): Promise<RunReport> {
  const plan = await planRun(options);
  const executor =
    options.queue === undefined
      ? await createLocalExecutor(plan, options)
      : await (await import("./queue/coordinator/executor.ts")).queueExecutor(options.queue, plan, options);
  try {
    const { folder, dataset, settings: known, openWhole } = await locateRun(plan, executor, options);
    const onProgress = (text: string) => options.listener?.({ kind: "note", text });
    const grader = await plan.task.grading?.open({ ...options, onProgress });
    await grader?.rehearse();
    await executor.preflight();
    options.listener?.({ kind: "note", text: `Preparing ${dataset.samples.length} samples.` });
    const settings = { ...known, ...(await digestSelection(dataset)) };
    return await exclusively(folder, async () => {
      const store = await prepareRun(folder, settings, dataset, createSplitMaker(plan, options), {
        openWhole,
        onProgress,
      });
      if (options.repeats) {
        const splits = await listStoredSplits(store, settings.splits);
        const other = describeOtherVersions(options.repeats, {
          ...listPlannedVersions(settings, grader?.identity),
          splits,
        });
        if (other) onProgress(`warning: ${other}`);
      }
      return complete(store, settings, dataset, executor, grader, options);
    });
  } finally {
    executor.close();
  }
}
