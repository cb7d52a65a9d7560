import { z } from "zod";
import {
  chooseDefaultSeed,
  editionSchema,
  LEVELS,
  PARTITIONS,
  PROTOCOLS,
  SUITE_NAMES,
} from "../../dataset/index.ts";
import { modelSettingsSchema } from "../../models/index.ts";
import { digestOfJson } from "../../platform/index.ts";
import { BACKENDS } from "../../sandbox/index.ts";
import { TASK_NAMES } from "../../tasks/index.ts";

/** One row of the results: an agent and, if it uses one, a model. */
export const entrantSchema = z.object({ agent: z.string(), model: z.string().nullable() });
/** An agent with its model, if it has one. */
export type Entrant = z.infer<typeof entrantSchema>;

/** Everything that can change a result. Each has a rule in settings-table.ts. */
export const settingsSchema = z.object({
  /** Absent for `locate`. */
  task: z.enum(TASK_NAMES).optional(),
  /** What each prompt says of its sample. */
  hint: z.string().optional(),
  /** The selected samples that the task cannot use. */
  left_out: z
    .array(z.object({ sample: z.string(), cases: z.array(z.string()).readonly(), reason: z.string() }))
    .optional(),
  /** Where the dataset was opened; null for mizan's own catalog, and several catalogs as in `PATH`. Only its digest is compared. */
  dataset: z.string().nullable(),
  /** The catalog that the samples come from, directly or through a checkout. */
  catalog: editionSchema.optional(),
  entrants: z.array(entrantSchema),
  /** By `PROVIDER/ID`. */
  models: z.record(z.string(), modelSettingsSchema),
  command: z.string().nullable(),
  /** Folders of the host that the agents could read. */
  mounts: z.array(z.string()),
  /** For each agent that came from a plugin, the digest of its file. */
  plugins: z.record(z.string(), z.string()),
  /** What else tells each of those agents from another: its `version`, and a digest of its file's imports. */
  plugin_variants: z.record(z.string(), z.object({ version: z.string(), imports: z.string() })).optional(),
  /** The text of each file that Kani was given. */
  proofs: z.record(z.string(), z.string()).optional(),
  /** The folders and releases that `release-diff` or the memorizer was told of. */
  knows: z.array(z.string()).optional(),
  protocol: z.enum(PROTOCOLS),
  splits: z.array(z.string()),
  /** Those of `splits` that the user defined, with a digest of the plugins that they use. */
  own_splits: z
    .record(z.string(), z.object({ mutations: z.array(z.string()), plugins: z.string().optional() }))
    .optional(),
  epochs: z.int().positive(),
  /** Of the order of attempts, and of every split but `fresh`. */
  seed: z.int(),
  /** In a run that shows `fresh`. Unless the user chose it, it is drawn when the run's folder is made. */
  fresh_seed: z.int().optional(),
  filters: z.object({
    suite: z.enum(SUITE_NAMES).optional(),
    partition: z.enum(PARTITIONS).optional(),
    levels: z.array(z.enum(LEVELS)).readonly().optional(),
    cases: z.array(z.string()).readonly().optional(),
    samples: z.array(z.string()).readonly().optional(),
    year: z.int().optional(),
    cwes: z.array(z.string()).readonly().optional(),
    since: z.string().optional(),
    witnessed: z.boolean().optional(),
    vulnerableOnly: z.boolean().optional(),
    limit: z.int().optional(),
    /** Of the draw. A run that has a limit and no seed took the first samples. */
    seed: z.int().optional(),
  }),
  /** Of the selected samples' sources and labels. Empty in a run whose samples came in parts, as are the filters. */
  dataset_digest: z.string(),
  /** Of the rest that scoring reads. Runs of the first release lack it. */
  labels_digest: z.string().optional(),
  /** What the dataset had been through before the run opened it. */
  dataset_mutations: z.array(z.string()),
  /** `default`, a variation, or the name of the user's file. Only the text is compared. */
  prompt_name: z.string(),
  prompt: z.string(),
  limits: z.object({
    messages: z.number(),
    attemptSeconds: z.number(),
    commandSeconds: z.number(),
    memoryMb: z.number(),
    processes: z.number(),
    diskMb: z.number(),
  }),
  /** Null when no agent compiles or runs anything. */
  sandbox: z.enum(BACKENDS).nullable(),
  /** The version of rustc, if an agent or a split needs it. */
  toolchain: z.string().nullable(),
  /** The unstable features of cargo that were on, as `NAME=value`. Queued runs and those of the first release lack it. */
  cargo_switches: z.array(z.string()).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

/** The name of the prompt in a run that was imported from another tool's log. */
export const IMPORTED_PROMPT = "imported";

/** A user's prompt file may have that name too, but only such a log leaves a sandbox's limits unstated. */
export function isForeignLog({ prompt_name, limits }: Settings): boolean {
  return prompt_name === IMPORTED_PROMPT && limits.memoryMb === 0;
}

/** Whether a stored run's samples came from the catalog that comes with mizan, of whatever version. */
export const isOfShippedCatalog = ({ dataset }: Pick<Settings, "dataset">) => dataset === null;

export function findSplitSeed({ seed, fresh_seed = seed }: Settings, split: string): number {
  return split === "fresh" ? fresh_seed : seed;
}

/** The settings, with a seed for `fresh` if they need one and have none. */
export function drawFreshSeed(settings: Settings): Settings {
  const lacksOne = settings.splits.includes("fresh") && settings.fresh_seed === undefined;
  return lacksOne ? { ...settings, fresh_seed: chooseDefaultSeed("fresh") } : settings;
}

export function formatEntrantName({ agent, model }: Entrant): string {
  return model ? `${agent} ${model}` : agent;
}

/** A file name that reads like `name`. The digest keeps apart names that differ only in punctuation. */
export function toSlug(name: string, identity: unknown = name): string {
  return `${name.replace(/[^\w.]+/g, "-").slice(0, 60)}-${digestOfJson(identity).slice(0, 8)}`;
}
