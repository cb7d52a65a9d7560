import { availableParallelism } from "node:os";
import path from "node:path";
import { type AgentLimits, DEFAULT_AGENT_LIMITS } from "../agents/agent.ts";
import { TASK_PROMPT } from "../agents/prompt.ts";
import { findEndpoint } from "../agents/providers.ts";
import { isCatalogCrate, openCatalog } from "../catalog/catalog.ts";
import { backendChooser } from "../catalog/trust.ts";
import { librariesWanted } from "../catalog/wanted-libraries.ts";
import { type Filters, select } from "../dataset/filters.ts";
import { isGitUrl } from "../dataset/git.ts";
import { mutationHistory } from "../dataset/history.ts";
import { digestOfDataset, openDataset } from "../dataset/open.ts";
import type { Dataset, Protocol } from "../dataset/sample.ts";
import { DEFAULT_SEED, SPLITS } from "../mutate/split-names.ts";
import { choose } from "../platform/choices.ts";
import { FailureError, InputError, MissingToolError, MizanError } from "../platform/errors.ts";
import { exclusively } from "../platform/exclusive.ts";
import { withoutCredentials } from "../platform/urls.ts";
import { findToolchain } from "../rust/toolchain.ts";
import { chooseBackend } from "../sandbox/backends.ts";
import { type Backend, DEFAULT_SANDBOX_LIMITS, type SandboxLimits } from "../sandbox/sandbox.ts";
import { localAttempter, type Machine } from "./attempter.ts";
import { createField, type EntrantOptions, type Field } from "./entrants.ts";
import { prepareRun, type SplitMaker } from "./prepare.ts";
import { type RunResults, resultsOf } from "./results.ts";
import { type Listener, makeAttempts, pendingAttempts } from "./schedule.ts";
import { defaultFolder, type Settings } from "./settings.ts";

export interface RunOptions extends EntrantOptions {
  /** A folder or a git URL. Without it, the catalog. */
  readonly dataset?: string;
  readonly filters?: Filters;
  readonly splits?: readonly string[];
  readonly epochs?: number;
  readonly seed?: number;
  readonly protocol?: Protocol;
  readonly limits?: Partial<AgentLimits & SandboxLimits>;
  readonly sandbox?: Backend;
  readonly concurrency?: number;
  /** Without it, a folder under `runs/` that is named after the settings. */
  readonly folder?: string;
  /** Stops the run. What is finished stays, and the same options resume it. */
  readonly signal?: AbortSignal;
  readonly listener?: Listener;
}

export interface RunReport extends RunResults {
  /** Why attempts are left unfinished, if any are. */
  readonly stopped?: MizanError;
}

async function findMachine({ agents }: Field, options: RunOptions): Promise<Machine | undefined> {
  if (agents.every(({ access }) => access === "reads")) return undefined;
  const fromCatalog = options.dataset === undefined;
  // The catalog's own code may be compiled unguarded. What an agent types may not be run so.
  const mayGoWithout = fromCatalog && agents.every(({ access }) => access !== "runs");
  const backend = await chooseBackend(options.sandbox, { mayGoWithout });
  return {
    backend,
    toolchain: await findToolchain(options.toolchain),
    builds: (crate) => fromCatalog || isCatalogCrate(crate),
  };
}

function splitMaker(dataset: Dataset, { seed, protocol }: Settings, options: RunOptions): SplitMaker {
  return async (split, draft) => {
    // The parser and the mutations are loaded only by a run that needs them.
    const [{ fillSplit }, { mutationsOfSplit }] = await Promise.all([
      import("../mutate/dataset.ts"),
      import("../mutate/splits.ts"),
    ]);
    const note = (text: string) => options.listener?.({ kind: "note", text });
    let done = 0;
    const { left_out } = await fillSplit(draft, dataset, {
      split,
      mutations: mutationsOfSplit(split),
      seed,
      protocol,
      toolchain: await findToolchain(options.toolchain),
      backendFor: backendChooser(options.sandbox),
      signal: options.signal,
      onSample({ id, error }) {
        if (error) note(`warning: ${error}\n${id} is left out of the ${split} split.`);
        if (++done % 10 === 0 || done === dataset.samples.length)
          note(`Making the ${split} split: ${done}/${dataset.samples.length} samples.`);
      },
    });
    return left_out;
  };
}

function locationOf(source: string): string {
  return isGitUrl(source) ? withoutCredentials(source) : path.resolve(source);
}

/** Runs agents on a dataset and scores them. A folder that holds the same run is resumed. */
export async function run(options: RunOptions): Promise<RunReport> {
  const { filters = {}, protocol = "blind", seed = DEFAULT_SEED, signal, listener = () => {} } = options;
  const splits = [...new Set(options.splits ?? ["vanilla"])].map((name) => choose("split", name, SPLITS));
  const dataset = select(
    options.dataset === undefined ? openCatalog() : await openDataset(options.dataset),
    filters,
  );
  const field = await createField(options);
  const machine = await findMachine(field, options);
  listener({ kind: "note", text: `Preparing ${dataset.samples.length} samples.` });
  const history = mutationHistory(dataset);
  if (protocol === "blind" && history.some((round) => round.protocol === "paper")) {
    throw new InputError(
      "This dataset was mutated under the paper protocol, whose edits give the labels away. Add --protocol paper, or mutate it under blind.",
    );
  }
  const isMutating = splits.some((split) => split !== "vanilla");
  const settings: Settings = {
    dataset: options.dataset === undefined ? null : locationOf(options.dataset),
    entrants: [...field.entrants],
    models: Object.fromEntries(
      field.entrants.flatMap(({ model }) => {
        const unset = { temperature: null, effort: null, max_output_tokens: null, price: null };
        return model ? [[model, { base_url: findEndpoint(model, options.baseUrl).baseUrl, ...unset }]] : [];
      }),
    ),
    mounts: [],
    plugins: {},
    epochs: options.epochs ?? 1,
    prompt_name: "default",
    command: options.command ?? null,
    protocol,
    splits,
    seed,
    filters,
    dataset_digest: await digestOfDataset(dataset),
    dataset_mutations: history.flatMap(({ mutations }) => mutations),
    prompt: TASK_PROMPT,
    limits: { ...DEFAULT_AGENT_LIMITS, ...DEFAULT_SANDBOX_LIMITS, ...options.limits },
    sandbox: machine?.backend ?? null,
    toolchain: machine || isMutating ? (await findToolchain(options.toolchain)).version : null,
  };
  const folder = options.folder ?? defaultFolder(settings);

  return exclusively(folder, async () => {
    const store = await prepareRun(folder, settings, dataset, splitMaker(dataset, settings, options));
    const { pending, total } = await pendingAttempts(store, listener);
    const wanted = await librariesWanted(machine && options.dataset === undefined ? dataset.samples : []);
    const possible = pending.filter(
      (key) => field.agentOf(key).access === "reads" || !wanted.samples.has(key.sample),
    );
    let stopped: MizanError | undefined;
    if (possible.length < pending.length) {
      stopped = new MissingToolError(wanted.advice);
      listener({ kind: "note", text: `${wanted.advice}\nThe other samples go on.` });
    }
    listener({ kind: "start", folder, total, done: total - pending.length });
    // A model's attempt mostly waits; any other keeps a core busy.
    const concurrency =
      options.concurrency ?? (settings.entrants.some(({ model }) => model) ? 4 : availableParallelism());
    try {
      await makeAttempts(store, possible, localAttempter(store, field, machine, listener), {
        concurrency,
        signal,
        listener,
      });
    } catch (error) {
      if (!(error instanceof MizanError)) throw error;
      stopped = error;
    }
    const results = await resultsOf(store);
    if (results.complete) return results;
    const cause = signal?.aborted ? "The run was interrupted." : "Some attempts ended in a harness fault.";
    return { ...results, stopped: stopped ?? new FailureError(cause) };
  });
}
