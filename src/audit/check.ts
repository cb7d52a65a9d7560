import {
  type Dataset,
  findTwins,
  type LabelledText,
  type LoadedSample,
  labelledTexts,
  readSplitNotes,
  type Sample,
  type SplitNotes,
} from "../dataset/index.ts";
import { memoize, onceEach } from "../platform/index.ts";
import { rustFiles, type Token, tokenize } from "../rust/index.ts";
import type { SampleBuild } from "./build.ts";

/** One sample as it is stored, with what several checks need worked out once. */
export interface AuditedSample extends LoadedSample {
  text(file: string): LabelledText;
  /** Of each Rust file, comments too. */
  tokens(): ReadonlyMap<string, readonly Token[]>;
  build(): Promise<SampleBuild>;
  /** Of the whole dataset. It is empty for one that was never mutated. */
  mutationLog(): SplitNotes["mutations_metadata"];
}

const readNotes = onceEach(readSplitNotes);

export function toAuditedSample(
  loaded: LoadedSample,
  dataset: Dataset,
  build: (loaded: LoadedSample) => Promise<SampleBuild>,
): AuditedSample {
  const text = labelledTexts(loaded.crate.files);
  return {
    ...loaded,
    text,
    mutationLog: () => readNotes(dataset).mutations_metadata,
    tokens: memoize(
      () => new Map(rustFiles(loaded.crate.files).map((file) => [file, tokenize(text(file).text)])),
    ),
    build: memoize(() => build(loaded)),
  };
}

/** What was read from one sample. Its source is gone by then, so that memory does not grow with it. */
export interface SampleFact<Fact> {
  readonly sample: Sample;
  /** The name of its crate. Samples of one crate are not independent. */
  readonly crate: string;
  readonly fact: Fact;
}

export interface DatasetFault {
  readonly samples: readonly string[];
  readonly message: string;
}

export interface AuditCheck<Fact = unknown> {
  readonly name: string;
  readonly summary: string;
  /** Set if it calls `build`, which is slow and needs a toolchain and a sandbox. */
  readonly compiles?: boolean;
  read(subject: AuditedSample): Fact | Promise<Fact>;
  judge(readings: readonly SampleFact<Fact>[]): DatasetFault[];
  /** Why finding nothing would say little about these samples, if that is so. */
  caveat?(readings: readonly SampleFact<Fact>[]): string | undefined;
}

/** The `judge` of a check that reads each sample's faults from it alone. */
export function eachMessage(readings: readonly SampleFact<readonly string[]>[]): DatasetFault[] {
  return readings.flatMap(({ sample, fact }) => fact.map((message) => ({ samples: [sample.id], message })));
}

export type TwinPair<Fact> = readonly [vulnerable: SampleFact<Fact>, patched: SampleFact<Fact>];

export function pairTwins<Fact>(readings: readonly SampleFact<Fact>[]): TwinPair<Fact>[] {
  const rows = readings.map((reading) => ({ ...reading.sample, sample: reading.sample.id, reading }));
  return findTwins(rows).map(([vulnerable, patched]) => [vulnerable.reading, patched.reading]);
}

export function listSampleIds(readings: readonly SampleFact<unknown>[]): string[] {
  return [...new Set(readings.map(({ sample }) => sample.id))];
}
