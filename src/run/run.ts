import { librariesWanted } from "../catalog/wanted-libraries.ts";
import { digestOfDataset } from "../dataset/open.ts";
import { FailureError, MissingToolError, MizanError } from "../platform/errors.ts";
import { exclusively } from "../platform/exclusive.ts";
import { toolchainFor } from "../rust/image-toolchain.ts";
import { localAttempter } from "./attempter.ts";
import { Budget } from "./budget.ts";
import { createField } from "./entrants.ts";
import { spentBy, writeLedger } from "./ledger.ts";
import { defaultConcurrency, findMachine } from "./machine.ts";
import { requireSafeMounts } from "./mounts.ts";
import { type Plan, planOf, type RunOptions } from "./plan.ts";
import { preflight } from "./preflight.ts";
import { prepareRun } from "./prepare.ts";
import { type RunResults, resultsOf } from "./results.ts";
import { type Attempter, makeAttempts, pendingAttempts } from "./schedule.ts";
import { defaultFolder, type Settings } from "./settings.ts";
import { splitMaker } from "./split-maker.ts";
import type { RunStore } from "./store.ts";

export interface RunReport extends RunResults {
  /** Why attempts are left unfinished, if any are. */
  readonly stopped?: MizanError;
}

/** Makes the attempts that the folder lacks, as far as the budget and this machine allow. */
async function complete(
  store: RunStore,
  plan: Plan,
  attempter: Attempter,
  options: RunOptions,
): Promise<RunReport> {
  const { signal, listener = () => {} } = options;
  const { folder, header } = store;
  const { pending, total, recorded } = await pendingAttempts(store, listener);
  const compilesCatalog = header.settings.sandbox !== null && header.settings.dataset === null;
  const wanted = await librariesWanted(
    compilesCatalog ? plan.dataset.samples : [],
    header.settings.sandbox === "container",
  );
  const possible = pending.filter(
    (key) => plan.lineup.entries.get(key.agent)?.access === "reads" || !wanted.samples.has(key.sample),
  );
  let stopped: MizanError | undefined;
  if (possible.length < pending.length) {
    stopped = new MissingToolError(wanted.advice);
    listener({ kind: "note", text: `${wanted.advice}\nThe other samples go on.` });
  }
  const budget = new Budget(options, spentBy(folder, recorded), (spent) => writeLedger(folder, spent));
  listener({ kind: "start", folder, total, done: total - pending.length, spent: budget.spent });
  const { concurrency, note } = options.concurrency
    ? { concurrency: options.concurrency }
    : defaultConcurrency(plan);
  if (note && possible.length > concurrency) listener({ kind: "note", text: note });
  try {
    await makeAttempts(store, possible, attempter, { concurrency, budget, signal, listener });
  } catch (error) {
    if (!(error instanceof MizanError)) throw error;
    stopped = error;
  }
  const results = await resultsOf(store);
  if (results.complete) return results;
  const cause = signal?.aborted ? "The run was interrupted." : "Some attempts ended in a harness fault.";
  return { ...results, stopped: stopped ?? budget.refusal ?? new FailureError(cause) };
}

/** Runs agents on a dataset and scores them. A folder that holds the same run is resumed. */
export async function run(options: RunOptions): Promise<RunReport> {
  const plan = await planOf(options);
  if (options.queue !== undefined)
    return (await import("./queue/run.ts")).runOnQueue(options.queue, plan, options);
  const { dataset } = plan;
  const field = await createField(plan.lineup, {
    ...options,
    note: (text) => options.listener?.({ kind: "note", text }),
  });
  const machine = await findMachine(plan, options);
  const isMutating = plan.settings.splits.some((split) => split !== "vanilla");
  const known = {
    ...plan.settings,
    sandbox: machine?.backend ?? null,
    toolchain: machine || isMutating ? (await toolchainFor(options)).version : null,
  };
  const folder = options.folder ?? defaultFolder({ ...known, dataset_digest: "" });
  requireSafeMounts(known.mounts, { dataset: known.dataset, run: folder });
  await preflight(known.models, field.agents, machine);
  options.listener?.({ kind: "note", text: `Preparing ${dataset.samples.length} samples.` });
  const settings: Settings = { ...known, dataset_digest: await digestOfDataset(dataset) };

  return exclusively(folder, async () => {
    const store = await prepareRun(folder, settings, dataset, splitMaker(dataset, settings, options));
    return complete(store, plan, localAttempter(store, field, machine), options);
  });
}
