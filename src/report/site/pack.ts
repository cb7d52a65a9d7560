import type { SampleFacts } from "../../dataset/index.ts";
import type { AttemptRow } from "../../run/index.ts";
import type { Entry, Study } from "../study/entries.ts";
import { keyOfAttempt } from "./data.ts";

type PackedRow = readonly [
  facts: number,
  judged: number,
  own: Omit<AttemptRow, keyof SampleFacts | "judged">,
  shard: number | null,
];

/** A study in which each sample's facts and each distinct judgement stand once, not once an attempt. */
export interface PackedStudy extends Omit<Study, "entries"> {
  readonly facts: readonly SampleFacts[];
  readonly judgements: readonly AttemptRow["judged"][];
  readonly entries: readonly (Omit<Entry, "rows"> & { readonly rows: readonly PackedRow[] })[];
}

/** For each attempt, by `keyOfAttempt`, the place of its file in `SiteIndex.shards`. */
export type ShardTable = ReadonlyMap<string, number>;

/** Gives equal values one place in a list. */
function createPool<T>() {
  const places = new Map<string, number>();
  const add = (value: T) => {
    const text = JSON.stringify(value);
    if (!places.has(text)) places.set(text, places.size);
    return places.get(text) as number;
  };
  return { add, list: (): T[] => [...places.keys()].map((text) => JSON.parse(text)) };
}

export function packStudy(study: Study, shards: ShardTable): PackedStudy {
  const [samples, judgements] = [createPool<SampleFacts>(), createPool<AttemptRow["judged"]>()];
  const pack = (entry: string, row: AttemptRow): PackedRow => {
    // No page shows the kinds of tokens.
    const { epoch, tokensIn, tokensOut, tokenKinds: _, cost, outcome, durationMs, judged, ...facts } = row;
    const own = { epoch, tokensIn, tokensOut, cost, outcome, durationMs };
    return [
      samples.add(facts),
      judgements.add(judged),
      own,
      shards.get(keyOfAttempt({ entry, ...row })) ?? null,
    ];
  };
  const entries = study.entries.map((entry) => ({
    ...entry,
    rows: entry.rows.map((row) => pack(entry.id, row)),
  }));
  return { ...study, entries, facts: samples.list(), judgements: judgements.list() };
}

export function unpackStudy({ facts, judgements, ...packed }: PackedStudy): {
  study: Study;
  shards: ShardTable;
} {
  const shards = new Map<string, number>();
  const unpack = (entry: string, [place, judged, own, shard]: PackedRow): AttemptRow => {
    const row = { ...(facts[place] as SampleFacts), ...own, judged: judgements[judged] ?? {} };
    if (shard !== null) shards.set(keyOfAttempt({ entry, sample: row.sample, epoch: row.epoch }), shard);
    return row;
  };
  const entries = packed.entries.map((entry) => ({
    ...entry,
    rows: entry.rows.map((row) => unpack(entry.id, row)),
  }));
  return { study: { ...packed, entries }, shards };
}
