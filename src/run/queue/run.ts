import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { digestOfDataset } from "../../dataset/open.ts";
import { FailureError, type MizanError } from "../../platform/errors.ts";
import { exclusively } from "../../platform/exclusive.ts";
import { toolchainFor } from "../../rust/image-toolchain.ts";
import { spentBy } from "../ledger.ts";
import type { Plan, RunOptions } from "../plan.ts";
import { prepareRun } from "../prepare.ts";
import { resultsOf } from "../results.ts";
import type { RunReport } from "../run.ts";
import { pendingAttempts } from "../schedule.ts";
import { defaultFolder } from "../settings.ts";
import { splitMaker } from "../split-maker.ts";
import { RUN_FILE, RunStore } from "../store.ts";
import { Coordinator } from "./coordinator.ts";
import { openJournal } from "./journal.ts";
import { AbandonedError, Server } from "./server.ts";

/** One list for the whole run, since a sample's own might tell which it is. */
function librariesOf({ dataset, settings }: Plan): string[] | null {
  if (settings.dataset !== null) return null;
  const needs = z.array(z.string()).catch([]);
  return [...new Set(dataset.samples.flatMap(({ extra }) => needs.parse(extra?.system_libraries)))];
}

async function coordinate(
  server: Server,
  store: RunStore,
  plan: Plan,
  options: RunOptions,
): Promise<RunReport> {
  const { folder } = store;
  const { signal, listener = () => {} } = options;
  const { pending, total, recorded } = await pendingAttempts(store, listener);
  const [journal, spent] = [await openJournal(folder), spentBy(folder, recorded)];
  const work = { store, journal, pending, spent, libraries: librariesOf(plan) };
  const coordinator = new Coordinator(server, work, options);
  listener({ kind: "start", folder, total, done: total - pending.length, spent: coordinator.tallies.total });
  let stopped: MizanError | undefined;
  try {
    stopped = await coordinator.run();
  } catch (error) {
    if (!(error instanceof AbandonedError)) throw error;
  }
  const results = await resultsOf(store);
  if (results.complete) return results;
  const cause = signal?.aborted ? "The run was interrupted." : "Some attempts ended in a harness fault.";
  return { ...results, stopped: stopped ?? new FailureError(cause) };
}

/** Has workers make the attempts. Unless it mutates, this machine needs no key, sandbox or compiler. */
export async function runOnQueue(url: string, plan: Plan, options: RunOptions): Promise<RunReport> {
  const { dataset } = plan;
  const note = (text: string) => options.listener?.({ kind: "note", text });
  const server = await Server.connect(url, note, options.signal);
  try {
    const compiles = [...plan.lineup.entries.values()].some(({ access }) => access !== "reads");
    const sandbox = compiles ? (options.sandbox ?? "bubblewrap") : null;
    const isMutating = plan.settings.splits.some((split) => split !== "vanilla");
    const usesOwn = isMutating || (compiles && options.toolchain !== undefined);
    const own = usesOwn ? (await toolchainFor(options)).version : null;
    const known = { ...plan.settings, sandbox, toolchain: own, dataset_digest: "" };
    const folder = options.folder ?? defaultFolder(known);
    note(`Preparing ${dataset.samples.length} samples.`);
    const dataset_digest = await digestOfDataset(dataset);
    return await exclusively(folder, async () => {
      const stored = existsSync(path.join(folder, RUN_FILE))
        ? new RunStore(folder).header.settings
        : undefined;
      const settings = { ...known, dataset_digest, toolchain: own ?? stored?.toolchain ?? null };
      const store = await prepareRun(folder, settings, dataset, splitMaker(dataset, settings, options));
      return coordinate(server, store, plan, options);
    });
  } finally {
    server.close();
  }
}
