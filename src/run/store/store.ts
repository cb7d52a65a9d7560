import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import {
  type Dataset,
  FIRST_SPLIT_VERSION,
  indexSamples,
  openFolder,
  type Sample,
} from "../../dataset/index.ts";
import { costSchema, timedStepSchema, usageSchema, withoutKeys } from "../../models/index.ts";
import { formatJson, formatVersion, groupBy, InputError, memoize, readJsonAs } from "../../platform/index.ts";
import type { Crate } from "../../rust/index.ts";
import { type AnyTask, findTask, writeHint } from "../../tasks/index.ts";
import { resultSchema, type TryResult } from "../execute/attempt.ts";
import {
  type Entrant,
  entrantSchema,
  formatEntrantName,
  type Settings,
  settingsSchema,
  toSlug,
} from "../plan/settings.ts";

export const RUN_FILE = "run.json";
export const RUN_FORMAT = 1;
/** Of a header that names a task. An older mizan would score its run as `locate`, and so must refuse it. */
const TASK_FORMAT = 2;

export const chooseRunFormat = ({ task }: Settings) => (task ? TASK_FORMAT : RUN_FORMAT);

/** Some samples that one command selected, with the digests that they had in their source. */
const selectionSchema = settingsSchema
  .pick({ filters: true, dataset_digest: true, labels_digest: true })
  .extend({ samples: z.array(z.string()) });
export type StoredSelection = z.infer<typeof selectionSchema>;

/** Its folder's name, and the time that tells it from every run but its copies. */
const sourceRunSchema = z.object({ run: z.string(), created: z.iso.datetime() });

const headerSchema = z.object({
  format_version: formatVersion(RUN_FORMAT, TASK_FORMAT),
  mizan_version: z.string(),
  created: z.iso.datetime(),
  settings: settingsSchema,
  /** The digest of each split as it was shown. */
  splits: z.record(z.string().regex(/^[\w-]+$/), z.string()),
  /** The version of each split that the run holds. Runs of the first release lack it, and hold version 1. */
  split_versions: z.record(z.string(), z.int().positive()).optional(),
  /** The digest of each split's labels. Runs of the first release lack it. */
  labels: z.record(z.string(), z.string()).optional(),
  /** Samples that are in no mutated split because they don't compile, each with the compiler's words. */
  not_mutated: z.record(z.string(), z.string()),
  /** By `nameRow`, the rows that have fewer epochs than `settings.epochs`. */
  fewer_epochs: z.record(z.string(), z.int().positive()).optional(),
  /** In a run that has grown or was merged. Any other has the one selection that its settings describe. */
  selections: z.array(selectionSchema).optional(),
  /** For each split that has grown, its samples in the order in which they came. */
  arrivals: z.record(z.string(), z.array(z.string())).optional(),
  /** The runs that were merged into this one, each with what it paid for attempts that left no record. */
  merged: z
    .array(
      sourceRunSchema.extend({
        mizan_version: z.string(),
        /** All that it had spent. */
        tokens: z.number(),
        unrecorded: z.object({ usage: usageSchema, cost: costSchema }),
      }),
    )
    .optional(),
});
export type RunHeader = z.infer<typeof headerSchema>;

const keySchema = entrantSchema.extend({ split: z.string(), sample: z.string(), epoch: z.int().positive() });
/** What tells one attempt from another. */
export type AttemptKey = z.infer<typeof keySchema>;

// This and the next are compiled, because a report reads thousands of each.
const attemptSchema = z.compile(
  z.object({
    format_version: formatVersion(RUN_FORMAT),
    ...keySchema.shape,
    ...resultSchema.shape,
    /** The compiler's first complaint, if the sample was checked and does not build. */
    build_error: z.string().optional(),
    /** In an attempt that came by a merge: the run that made it, and its epoch there. */
    origin: sourceRunSchema.extend({ epoch: z.int().positive() }).optional(),
  }),
);
/** The stored record of one entrant's try at one sample. */
export type Attempt = z.infer<typeof attemptSchema>;

const trajectorySchema = z.compile(
  z.object({
    format_version: formatVersion(RUN_FORMAT),
    ...keySchema.shape,
    steps: z.array(timedStepSchema),
  }),
);
export type Trajectory = z.infer<typeof trajectorySchema>;

export async function writeDocument(file: string, value: unknown): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, withoutKeys(formatJson(value)));
}

export function splitFolder(run: string, split: string): string {
  return path.join(run, "splits", split);
}

/** Holds a grown run's header and splits from when they are whole until each is in its place. */
export const GROWN_FOLDER = "grown";

function findNewest(run: string, entry: string): string {
  const grown = path.join(run, GROWN_FOLDER, entry);
  return existsSync(grown) ? grown : path.join(run, entry);
}

/** One entrant on one split. */
export const nameRow = (entrant: Entrant, split: string) => `${formatEntrantName(entrant)}, ${split}`;

export function countEpochs(
  { settings, fewer_epochs }: Pick<RunHeader, "settings" | "fewer_epochs">,
  entrant: Entrant,
  split: string,
): number {
  return fewer_epochs?.[nameRow(entrant, split)] ?? settings.epochs;
}

export function findStoredVersion({ split_versions }: RunHeader, split: string): number {
  return split_versions?.[split] ?? FIRST_SPLIT_VERSION;
}

/** A run folder. An attempt's record is small and is written after its trajectory, so it marks both as whole. */
export class RunStore {
  readonly header: RunHeader;
  readonly task: AnyTask;
  readonly #splits = new Map<string, Dataset>();

  constructor(readonly folder: string) {
    const file = findNewest(folder, RUN_FILE);
    if (!existsSync(file)) {
      throw new InputError(
        `${folder} is not a run: ${existsSync(folder) ? `it has no ${RUN_FILE}` : "it does not exist"}.`,
      );
    }
    this.header = readJsonAs(headerSchema, file);
    this.task = findTask(this.header.settings.task);
  }

  split(name: string): Dataset {
    const dataset = this.#splits.get(name) ?? openFolder(findNewest(this.folder, splitFolder("", name)));
    this.#splits.set(name, dataset);
    return dataset;
  }

  /** For what all its splits have in common. */
  firstSplit(): Dataset {
    return this.split(this.header.settings.splits[0] ?? "vanilla");
  }

  sampleOf({ split, sample: id }: AttemptKey): Sample {
    const sample = indexSamples(this.split(split)).get(id);
    if (!sample) throw new Error(`${id} is not in the ${split} split`);
    return sample;
  }

  /** As it is shown to the agent. */
  crateOf(key: AttemptKey): Promise<Crate> {
    return this.split(key.split).load(this.sampleOf(key));
  }

  hintOf(key: AttemptKey): string | undefined {
    const { hint } = this.header.settings;
    return hint && writeHint(this.task, hint, this.sampleOf(key));
  }

  /** The attempts that make one row of the results. */
  planned(entrant: Entrant, split: string): AttemptKey[] {
    const { agent, model } = entrant;
    const epochs = Array.from({ length: countEpochs(this.header, entrant, split) }, (_, index) => index + 1);
    return epochs.flatMap((epoch) =>
      this.split(split).samples.map(({ id }) => ({ agent, model, split, sample: id, epoch })),
    );
  }

  /** Every attempt of these entrants, on every split. */
  allPlanned(entrants: readonly Entrant[] = this.header.settings.entrants): AttemptKey[] {
    const { splits } = this.header.settings;
    return entrants.flatMap((entrant) => splits.flatMap((split) => this.planned(entrant, split)));
  }

  readonly #folderOf = memoize(
    (kind: string, key: Entrant & { split: string }) =>
      path.join(this.folder, kind, key.model ? toSlug(formatEntrantName(key)) : key.agent, key.split),
    (kind, { agent, model, split }) => JSON.stringify([kind, agent, model, split]),
  );

  fileOf(kind: "attempts" | "trajectories" | `verdicts/${string}`, key: AttemptKey): string {
    return path.join(this.#folderOf(kind, key), `${key.sample}.${key.epoch}.json`);
  }

  /** Undefined if it has not been made. A record that cannot be read comes back as its error. */
  read(key: AttemptKey): Attempt | InputError | undefined {
    const file = this.fileOf("attempts", key);
    if (!existsSync(file)) return undefined;
    const attempt = this.#readOwn("attempts", attemptSchema, file);
    if (attempt instanceof InputError || attempt.outcome !== "harness-fault") return attempt;
    return new InputError(`${file} records a harness fault, which is never scored.`);
  }

  /** Of an attempt that has been made. A file that is missing or cannot be read comes back as its error. */
  trajectory(key: AttemptKey): Trajectory | InputError {
    return this.#readOwn("trajectories", trajectorySchema, this.fileOf("trajectories", key));
  }

  #readOwn<T extends AttemptKey>(kind: "attempts" | "trajectories", schema: z.ZodType<T>, file: string) {
    const record = readRecord(schema, file);
    if (record instanceof InputError || this.fileOf(kind, record) === file) return record;
    return new InputError(`${file} holds the record of another attempt.`);
  }

  /** Keeps a damaged record for inspection, and makes room for a new one. */
  async setAside(key: AttemptKey): Promise<void> {
    const file = this.fileOf("attempts", key);
    await rename(file, `${file}.damaged-${randomUUID()}`);
  }

  /** A fault is kept apart from the attempts, so that it is never scored and never blocks another try. */
  async write(key: AttemptKey, { result, steps }: TryResult, buildError?: string): Promise<Attempt> {
    const attempt: Attempt = { format_version: RUN_FORMAT, ...key, ...result, build_error: buildError };
    if (result.outcome === "harness-fault") {
      await writeDocument(this.nameFaultFile(key), { ...attempt, steps });
    } else {
      await writeDocument(this.fileOf("trajectories", key), { format_version: RUN_FORMAT, ...key, steps });
      await writeDocument(this.fileOf("attempts", key), attempt);
    }
    return attempt;
  }

  /** Turns an attempt into a harness fault, so that it is made again and its cost is still counted. */
  async retract(key: AttemptKey, detail: string): Promise<void> {
    const [attempt, trajectory] = [this.read(key), this.trajectory(key)];
    if (!attempt || attempt instanceof InputError) return;
    const steps = trajectory instanceof InputError ? [] : trajectory.steps;
    await this.write(key, { result: { ...attempt, outcome: "harness-fault", detail }, steps });
    await rm(this.fileOf("attempts", key));
    await rm(this.fileOf("trajectories", key), { force: true });
  }

  /** A new name for the record of a try that is not scored. */
  nameFaultFile(key: AttemptKey): string {
    return path.join(this.#folderOf("faults", key), `${key.sample}.${key.epoch}.${randomUUID()}.json`);
  }

  /** Oldest first. */
  faults(entrant: Entrant, split: string): (Attempt & { readonly file: string })[] {
    const folder = this.#folderOf("faults", { ...entrant, split });
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
    return names
      .flatMap((name) => {
        const file = path.join(folder, name);
        const fault = readRecord(attemptSchema, file);
        return fault instanceof InputError ? [] : { ...fault, file };
      })
      .sort((a, b) => a.started.localeCompare(b.started));
  }
}

export interface NamedRun {
  /** The shortest end of its path that no other has. */
  readonly name: string;
  readonly store: RunStore;
}

/** A folder that is named twice, by whatever path, is opened once. */
export function openRuns(folders: readonly string[]): NamedRun[] {
  const stores = groupBy(
    folders.map((folder) => new RunStore(folder)),
    ({ folder }) => [realpathSync(folder)],
  );
  const firsts = [...stores.values()].flatMap((same) => same.slice(0, 1));
  const end = ({ folder }: RunStore, depth: number) =>
    path.resolve(folder).split(path.sep).slice(-depth).join("/");
  return firsts.map((store) => {
    let depth = 1;
    while (firsts.some((other) => other !== store && end(other, depth) === end(store, depth))) depth++;
    return { name: end(store, depth), store };
  });
}

export function readRecord<T>(schema: z.ZodType<T>, file: string): T | InputError {
  try {
    return readJsonAs(schema, file);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
