import path from "node:path";
import { type AgentLimits, DEFAULT_AGENT_LIMITS } from "../../agents/index.ts";
import type { CatalogChoice } from "../../catalog/index.ts";
import {
  type Dataset,
  DEFAULT_SEED,
  type Filters,
  mutationHistory,
  type Protocol,
  readEdition,
} from "../../dataset/index.ts";
import { findPricer, locateModel, type Pricer } from "../../models/index.ts";
import { choose, describeIssues, InputError } from "../../platform/index.ts";
import type { BuildOptions } from "../../rust/index.ts";
import { DEFAULT_SANDBOX_LIMITS, type SandboxLimits } from "../../sandbox/index.ts";
import { findSource, type SampleSource } from "../../sources/index.ts";
import {
  type AnyTask,
  DEFAULT_TASK,
  findPrompt,
  findTask,
  requireProtocol,
  selectForTask,
  TASK_NAMES,
  type TaskName,
  writeHint,
} from "../../tasks/index.ts";
import type { Caps } from "../execute/budget.ts";
import type { Listener } from "../execute/schedule.ts";
import type { RunVersions } from "../repeat/versions.ts";
import { findAnyEarlierSamples } from "./earlier-catalog.ts";
import { type EntrantOptions, type ResolvedEntrants, resolveEntrants } from "./entrants.ts";
import { type OwnSplits, resolveSplits } from "./own-splits.ts";
import { type Settings, settingsSchema } from "./settings.ts";

/** Who takes part in a run, on which samples, and within which limits. */
export interface RunOptions extends EntrantOptions, Caps, Omit<BuildOptions, "onProgress"> {
  /** By default, `locate`. */
  readonly task?: TaskName;
  /** For `reproduce`: `function` names the faulty function in each prompt. */
  readonly hint?: string;
  /** A folder, a Parquet file or a git URL. Without it, the catalog. */
  readonly dataset?: string;
  /** A catalog's folder, if not the one that comes with mizan, or several to join. */
  readonly catalog?: CatalogChoice;
  readonly filters?: Filters;
  /** By name. `NAME=MUTATION,MUTATION` defines one, and may name the mutations of `plugins`. */
  readonly splits?: readonly string[];
  /** How often each agent meets each sample. */
  readonly epochs?: number;
  readonly seed?: number;
  /** For the `fresh` split alone. Without it, `seed`; without either, a random one that the run records. */
  readonly freshSeed?: number;
  readonly protocol?: Protocol;
  /** `default`, `v0` to `v3`, or a file. */
  readonly prompt?: string;
  /** Folders that the sandbox shows read-only, at the same paths. */
  readonly mounts?: readonly string[];
  readonly limits?: Partial<AgentLimits & SandboxLimits>;
  readonly concurrency?: number;
  /** The address of a Valkey or Redis server, whose workers then make the attempts. */
  readonly queue?: string;
  /** Goes on although a model's first attempts all end on their first request in the same way. */
  readonly keepGoing?: boolean;
  /** Without it, a folder under `runs/` that is named after the settings. */
  readonly folder?: string;
  /** From a study file. A note says where this run differs from the one that it repeats. */
  readonly repeats?: RunVersions;
  /** Stops the run. What is finished stays, and the same options resume it. */
  readonly signal?: AbortSignal;
  readonly listener?: Listener;
}

/** What the options come to. Making it needs no key, no sandbox and no compiler. */
export interface Plan {
  readonly task: AnyTask;
  readonly source: SampleSource;
  readonly dataset: Dataset;
  readonly lineup: ResolvedEntrants;
  readonly ownSplits: OwnSplits;
  readonly settings: PlannedSettings;
  /** Why the source does not give these samples. Only a run that holds them may go on. */
  readonly refusal?: InputError;
}

/** Those that take no look at the machine or at the samples' files. */
export type PlannedSettings = Omit<Settings, "dataset_digest" | "sandbox" | "toolchain">;

export const isMutating = ({ settings }: Plan) => settings.splits.some((split) => split !== "vanilla");

export async function findModelPricer(
  model: string,
  models: Settings["models"],
): Promise<Pricer | undefined> {
  return findPricer(locateModel(model, models[model]?.base_url), models[model]?.price ?? null);
}

export async function requireEnforceableBudget(
  { maxCost, maxTokens }: Caps,
  { models }: Pick<ResolvedEntrants, "models">,
): Promise<void> {
  if ([maxCost, maxTokens].some((cap) => cap !== undefined && !(cap >= 0)))
    throw new InputError("--max-cost and --max-tokens take a number from 0 up.");
  for (const model of maxCost === undefined ? [] : Object.keys(models)) {
    if (await findModelPricer(model, models)) continue;
    throw new InputError(
      `--max-cost cannot be kept, because the price of ${model} is not known. Give it with --price input=USD,output=USD (per million tokens), or use --max-tokens.`,
    );
  }
}

function requireAudience({ mounts = [], prompt }: RunOptions, lineup: ResolvedEntrants): void {
  const entries = [...lineup.entries.values()];
  const names = [...lineup.entries.keys()].join(", ");
  if (mounts.length > 0 && entries.every(({ access }) => access === "reads"))
    throw new InputError(`--mount has no effect on ${names}, which opens no sandbox.`);
  if (prompt !== undefined && !entries.some(({ model }) => model) && Object.keys(lineup.plugins).length === 0)
    throw new InputError(`--prompt has no effect on ${names}.`);
}

function requireAble({ name }: AnyTask, { queue }: RunOptions, { entries, knows }: ResolvedEntrants): void {
  if (knows && queue !== undefined)
    throw new InputError("A queue's workers don't get what --knows names. Run it without --queue.");
  for (const [agent, { task = name, seesTruth }] of entries) {
    if (task !== name)
      throw new InputError(`The agent ${agent} is for --task ${task}, and this run's task is ${name}.`);
    if (seesTruth && queue !== undefined)
      throw new InputError(
        `The agent ${agent} needs the answers, which a queue's workers never get. Run it without --queue.`,
      );
  }
}

export function requireBlindMutations(dataset: Dataset): void {
  if (mutationHistory(dataset).every(({ protocol }) => protocol !== "paper")) return;
  throw new InputError(
    "This dataset was mutated under the paper protocol, whose edits give the labels away. Add --protocol paper, or mutate it under blind.",
  );
}

export async function planRun(options: RunOptions): Promise<Plan> {
  const { protocol = "blind", seed = DEFAULT_SEED, epochs = 1 } = options;
  const given = options.filters ?? {};
  const filters = given.limit === undefined ? given : { ...given, seed: given.seed ?? seed };
  const { splits, own_splits, ownSplits } = await resolveSplits(options.splits, options.plugins);
  if (options.freshSeed !== undefined && !splits.includes("fresh"))
    throw new InputError("--fresh-seed has no effect without --split fresh.");
  const task = findTask(choose("task", options.task ?? DEFAULT_TASK, TASK_NAMES));
  requireProtocol(task, protocol);
  let refusal: InputError | undefined;
  const source = findSource(options.dataset, options.catalog);
  const unlimited = { ...filters, limit: undefined };
  const passing = await source.open(unlimited).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    refusal = error;
    if (source.isTrusted) return findAnyEarlierSamples(options.folder, filters) ?? Promise.reject(error);
    if (filters.year === undefined) throw error;
    // `--year` once passed over undated cases, and a run that began so must go on.
    const lenient = { ...unlimited, skipUndated: true };
    return source.open(lenient);
  });
  const { dataset, leftOut } = selectForTask(task, passing, { limit: filters.limit, seed: filters.seed });
  const { hint } = options;
  if (hint !== undefined) for (const sample of dataset.samples) writeHint(task, hint, sample);
  const lineup = await resolveEntrants(options);
  requireAudience(options, lineup);
  requireAble(task, options, lineup);
  await requireEnforceableBudget(options, lineup);
  const history = mutationHistory(dataset);
  if (protocol === "blind") requireBlindMutations(dataset);
  const prompt = findPrompt(options.prompt, task, protocol);
  const { data: settings, error } = settingsSchema
    .omit({ dataset_digest: true, sandbox: true, toolchain: true })
    .safeParse({
      task: task.name === DEFAULT_TASK ? undefined : task.name,
      hint,
      left_out: task.explainLeftOut && leftOut,
      dataset: source.location,
      catalog: readEdition(dataset),
      entrants: lineup.entrants,
      models: lineup.models,
      command: options.command ?? null,
      mounts: [...new Set(options.mounts?.map((mount) => path.resolve(mount)))].sort(),
      plugins: lineup.plugins,
      plugin_variants: lineup.plugin_variants,
      proofs: lineup.proofs,
      knows: lineup.knows,
      protocol,
      splits,
      own_splits,
      epochs,
      seed,
      fresh_seed: splits.includes("fresh") ? (options.freshSeed ?? options.seed) : undefined,
      filters,
      dataset_mutations: history.flatMap(({ mutations }) => mutations),
      prompt_name: prompt.name,
      prompt: prompt.text,
      limits: { ...DEFAULT_AGENT_LIMITS, ...DEFAULT_SANDBOX_LIMITS, ...options.limits },
    });
  if (error) throw new InputError(`The run's options are not valid: ${describeIssues(error)}`);
  return { task, source, dataset, lineup, ownSplits, settings, refusal };
}
