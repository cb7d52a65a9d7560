import { setMaxListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { pMapIterable } from "p-map";
import PQueue from "p-queue";
import {
  type Dataset,
  fillFolder,
  type LoadedSample,
  mutationHistory,
  type Sample,
  SPLIT_VERSIONS,
} from "../../dataset/index.ts";
import { formatJson, InputError, memoize } from "../../platform/index.ts";
import { DoesNotCompile, digestOfCrate, rustfmtVersion } from "../../rust/index.ts";
import { chooseConcurrency } from "../../sandbox/index.ts";
import { cueCoverage } from "../cues/cue-coverage.ts";
import { cuedFiles } from "../cues/cued-files.ts";
import {
  buildLog,
  LOG_FILE,
  type LogEntry,
  type MutationLog,
  type Provenance,
  summariseSteps,
} from "../log.ts";
import { measureOverlap } from "../overlap.ts";
import { cachedMutation } from "./cache.ts";
import { replaySteps } from "./moves.ts";
import { type Mutant, type MutantOptions, mutateSample } from "./mutant.ts";

export interface SplitOptions extends MutantOptions {
  /** The name of the list of mutations, if it has one. */
  readonly split?: string;
  readonly concurrency?: number;
  /** Called for each sample in the dataset's order, with its mutant unless it is left out. */
  onSample?(entry: LogEntry, mutant?: Mutant): void;
  onProgress?(text: string): void;
}

export async function describeProvenance({
  split,
  mutations,
  seed,
  protocol,
  toolchain,
}: SplitOptions): Promise<Provenance> {
  const names = mutations.map(({ name }) => name);
  return {
    split: split ?? null,
    split_version: Object.entries(SPLIT_VERSIONS).find(([name]) => name === split)?.[1] ?? null,
    mutations: names,
    seed,
    protocol,
    rustc: toolchain.version,
    rustfmt: await rustfmtVersion(toolchain),
  };
}

export function toLogEntry(
  { id, path }: Pick<Sample, "id" | "path">,
  { original, crate, steps }: Mutant,
): LogEntry {
  return { id, path, outcomes: summariseSteps(steps), overlap: measureOverlap(original.files, crate.files) };
}

/** Cached whole: to conceal a sample, follow its labels and measure it again would be most of the cost of a hit. */
async function mutateAndLog(stored: LoadedSample, options: MutantOptions) {
  const subject = ["sample", stored.sample, digestOfCrate(stored.crate)];
  const { entry, kept } = await cachedMutation(subject, options, async () => {
    const mutant = await mutateSample(stored, options);
    const cues = options.mutations.some(({ insertsCues }) => insertsCues)
      ? cueCoverage(cuedFiles(mutant, options.mutations))
      : undefined;
    // `edited` holds each file once for each mutation, and few callers read it.
    const { edited: _, ...kept } = mutant;
    return { entry: { ...toLogEntry(stored.sample, mutant), cues }, kept };
  });
  const replay = memoize(() => replaySteps(kept.original.files, kept.steps));
  const mutant = {
    ...kept,
    get edited() {
      return replay().edited;
    },
  };
  return { entry, mutant };
}

/**
 * Hands each mutant to `store`. A sample that does not compile is left out and logged: unmutated,
 * it would pass for a mutant.
 */
export async function mutateDataset(
  dataset: Dataset,
  options: SplitOptions,
  store: (mutants: AsyncIterable<LoadedSample>) => Promise<void>,
): Promise<MutationLog> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const {
    concurrency,
    waiting = 0,
    note,
  } = chooseConcurrency({
    requested: options.concurrency,
    // More than the cores, since part of each sample's time is spent in this process.
    wanted: Math.max(1, Math.min(availableParallelism() + 2, 16, dataset.samples.length)),
    limits: options.limits,
  });
  const commandQueue = new PQueue({ concurrency });
  const mutateOne = async (sample: Sample) => {
    try {
      signal.throwIfAborted();
      return await mutateAndLog(
        { sample, crate: await dataset.load(sample) },
        { ...options, commandQueue, signal },
      );
    } catch (error) {
      if (!(error instanceof DoesNotCompile)) throw error;
      return { entry: { id: sample.id, path: sample.path, error: error.message }, mutant: undefined };
    }
  };
  const entries: LogEntry[] = [];
  async function* mutants() {
    if (note) options.onProgress?.(note);
    for await (const { entry, mutant } of pMapIterable(dataset.samples, mutateOne, {
      concurrency: concurrency + waiting,
      backpressure: (concurrency + waiting) * 8,
    })) {
      entries.push(entry);
      options.onSample?.(entry, mutant);
      if (mutant) yield mutant;
    }
  }
  await store(mutants()).finally(() => stop.abort());
  if (entries.every(({ error }) => error))
    throw new InputError(
      entries
        .map(({ error }) => error)
        .slice(0, 3)
        .join("\n"),
    );
  return buildLog(await describeProvenance(options), entries);
}

/** Writes a split and its log into a draft that the caller puts in place. */
export async function fillSplit(
  draft: string,
  dataset: Dataset,
  options: SplitOptions,
): Promise<MutationLog> {
  const information = {
    ...dataset.information,
    mutations: [...mutationHistory(dataset), await describeProvenance(options)],
  };
  const log = await mutateDataset(dataset, options, (mutants) =>
    fillFolder(draft, { ...dataset, information }, mutants),
  );
  writeFileSync(path.join(draft, LOG_FILE), formatJson(log));
  return log;
}
