import { isInDateRange, type SampleFacts } from "../../dataset/index.ts";
import { listGrades } from "../../run/index.ts";
import {
  type AnyMetric,
  type AnySummary,
  listMetrics,
  summarize,
  type Yardstick,
} from "../../tasks/index.ts";
import { type EntryHead, listPlanned, type Study, toEntryHead } from "../study/entries.ts";
import { groupEntries, type TableScope } from "../study/groups.ts";
import { keepSamples, type View } from "../study/view.ts";

export interface CutoffRow {
  readonly entry: EntryHead;
  readonly finished: boolean;
  /** Null for all sources together, which stands first if there are several. */
  readonly labelSource: string | null;
  /** Disclosed up to and on the day of the cut-off. */
  readonly before: AnySummary;
  readonly after: AnySummary;
}

/** Each entry's figures on the bugs disclosed before a day, and on those disclosed after it. */
export interface CutoffTable extends TableScope {
  readonly cutoff: string;
  /** Samples on neither side, because they have no date or only the cut-off's year. */
  readonly undated: number;
  readonly rows: readonly CutoffRow[];
}

/** With two sides there is room for the first metric and the chosen one. */
export const listCutoffMetrics = (yardstick: Yardstick, chosen: AnyMetric) =>
  listMetrics(yardstick).filter((own, at) => at === 0 || own.id === chosen.id);

/** Newer cases tend to be labelled another way, which could pass for an effect of the date. */
export function byCutoff(study: Study, cutoff: string, view: View = {}): CutoffTable[] {
  const isBefore = ({ date }: SampleFacts) => isInDateRange(date, { until: cutoff });
  return groupEntries(study, view)
    .filter(({ scope }) => !scope.planted)
    .map(({ scope, entries }) => {
      const slots = entries.slice(0, 1).flatMap(listPlanned);
      const sources = [
        ...new Set(slots.filter((slot) => isBefore(slot) !== undefined).map((slot) => slot.labelSource)),
      ].sort();
      const rows = (sources.length > 1 ? [null, ...sources] : sources).flatMap((labelSource) =>
        entries.map((whole) => {
          const entry = keepSamples(
            whole,
            (facts) => labelSource === null || facts.labelSource === labelSource,
          );
          const scored = listGrades(entry, scope.scoredUnder);
          const on = (side: boolean) =>
            summarize(
              scored.filter((row) => isBefore(row) === side),
              scope,
            );
          return {
            entry: toEntryHead(entry),
            finished: entry.gaps.length === 0,
            labelSource,
            before: on(true),
            after: on(false),
          };
        }),
      );
      const undated = slots.filter((slot) => isBefore(slot) === undefined).map(({ sample }) => sample);
      return { ...scope, cutoff, undated: new Set(undated).size, rows };
    });
}
