import { groupBy } from "../../platform/index.ts";
import { listGrades } from "../../run/index.ts";
import {
  type Difference,
  type Interval,
  meanDifferences,
  type Paired,
  pairedDifferences,
} from "../../score/index.ts";
import { type AnyMetricId, type AnySummary, listMetrics, summarize } from "../../tasks/index.ts";
import { canScore, type Entry, type EntryHead, type Study, toEntryHead } from "../study/entries.ts";
import {
  groupByEntrant,
  keyOfSetting,
  listBaselinesBeside,
  resolveSetting,
  type Setting,
} from "../study/groups.ts";
import { selectEntries, type View } from "../study/view.ts";

/** `first` is vanilla and `second` the split, both on the samples that the two have. */
export interface SplitChange extends Paired<AnyMetricId> {
  readonly split: string;
  /** The id of the entrant's entry on that split. */
  readonly entry: string;
  readonly finished: boolean;
}

export interface SplitRow {
  /** The entrant on vanilla. */
  readonly entry: EntryHead;
  readonly finished: boolean;
  readonly vanilla: AnySummary;
  readonly changes: readonly SplitChange[];
}

/** How each entrant's figures change from `vanilla` to each other split. */
export interface SplitTable extends Setting {
  /** Without vanilla. */
  readonly splits: readonly string[];
  readonly rows: readonly SplitRow[];
  /** For each split, the mean change of the finished entrants, without the baselines. */
  readonly means: readonly {
    readonly split: string;
    readonly entrants: number;
    readonly figures: Readonly<Record<AnyMetricId, number | null>>;
    readonly intervals: Readonly<Record<AnyMetricId, Interval | null>>;
  }[];
}

/** One entrant's entries. */
export interface Series {
  readonly vanilla: Entry;
  readonly mutated: readonly Entry[];
}

const isFinished = (...entries: Entry[]) => entries.every(({ gaps }) => gaps.length === 0);

/** The entrants that have vanilla and one of `splits`, or else any other. */
export function listSeries(entries: readonly Entry[], splits?: readonly string[]): Series[] {
  return groupByEntrant(entries).flatMap((own) => {
    const vanilla = own.find(({ split }) => split === "vanilla");
    const others = own.filter((entry) => entry !== vanilla);
    const mutated = splits?.flatMap((split) => others.filter((entry) => entry.split === split)) ?? others;
    return vanilla && mutated.length > 0 ? { vanilla, mutated } : [];
  });
}

export function buildSplitRow({ vanilla, mutated }: Series, setting: Setting): SplitRow {
  const { scoredUnder } = setting;
  const before = listGrades(vanilla, scoredUnder);
  const changes = mutated.map((entry) => ({
    split: entry.split,
    entry: entry.id,
    finished: isFinished(vanilla, entry),
    ...pairedDifferences(before, listGrades(entry, scoredUnder), listMetrics(setting)),
  }));
  return {
    entry: toEntryHead(vanilla),
    finished: isFinished(vanilla),
    vanilla: summarize(before, setting),
    changes,
  };
}

function meanChange(all: readonly Series[], split: string, setting: Setting): SplitTable["means"][number] {
  const { scoredUnder } = setting;
  const pairs = all.flatMap(({ vanilla, mutated }) =>
    mutated
      .filter((entry) => entry.split === split && !entry.isBaseline && isFinished(vanilla, entry))
      .map((entry) => [listGrades(vanilla, scoredUnder), listGrades(entry, scoredUnder)] as const),
  );
  const means = meanDifferences(pairs, listMetrics(setting));
  const mapMeans = <T>(pick: (mean: Difference) => T) =>
    Object.fromEntries(Object.entries(means).map(([id, mean]) => [id, pick(mean)])) as Record<AnyMetricId, T>;
  return {
    split,
    entrants: pairs.length,
    figures: mapMeans(({ difference }) => difference),
    intervals: mapMeans(({ interval }) => interval),
  };
}

/** The paper's Table 4. Vanilla is used even when the view leaves it out. */
export function bySplit(study: Study, view: View = {}): SplitTable[] {
  const wanted = view.splits?.some((split) => split !== "vanilla") ? ["vanilla", ...view.splits] : undefined;
  const entries = selectEntries(study, { ...view, splits: wanted }).filter((entry) =>
    canScore(entry, resolveSetting(entry, view).scoredUnder),
  );
  const alike = groupBy(entries, (entry) => [keyOfSetting(entry)]);
  return [...alike.values()].flatMap((own) => {
    const entrants = own.filter(({ isBaseline }) => !isBaseline);
    const splits = [...new Set(entrants.map(({ split }) => split))].filter((split) => split !== "vanilla");
    const all = listSeries([...entrants, ...listBaselinesBeside(entrants, own)], splits);
    const first = all.find(({ vanilla }) => !vanilla.isBaseline);
    if (!first) return [];
    const setting = resolveSetting(first.vanilla, view);
    const rows = all.map((series) => buildSplitRow(series, setting));
    return { ...setting, splits, rows, means: splits.map((split) => meanChange(all, split, setting)) };
  });
}
