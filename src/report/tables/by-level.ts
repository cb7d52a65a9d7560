import { LEVELS, type Level, type SampleFacts } from "../../dataset/index.ts";
import { groupBy } from "../../platform/index.ts";
import { listGrades } from "../../run/index.ts";
import { type AnySummary, summarize } from "../../tasks/index.ts";
import { type EntryHead, listPlanned, type Study, toEntryHead } from "../study/entries.ts";
import { groupEntries, type TableScope } from "../study/groups.ts";
import { keepSamples, type View } from "../study/view.ts";

/** Each entry's figures at each level, on the same cases. */
export interface LevelTable extends TableScope {
  /** Those that have a vulnerable sample at all three levels. */
  readonly cases: readonly string[];
  readonly rows: readonly {
    readonly entry: EntryHead;
    readonly finished: boolean;
    readonly levels: Readonly<Record<Level, AnySummary>>;
  }[];
}

/** A patched twin that only some levels have would give only those its false alarms. */
const listSideKeys = ({ cases, vulnerable }: SampleFacts) => cases.map((id) => `${vulnerable} ${id}`);

/** The paper's Figure 4, on the cases that have all three levels. It ignores the view's own levels. */
export function byLevel(study: Study, view: View = {}): LevelTable[] {
  return groupEntries(study, { ...view, levels: undefined }).flatMap(({ scope, entries }) => {
    const slots = entries.slice(0, 1).flatMap(listPlanned);
    const sides = groupBy(slots, listSideKeys);
    const isWhole = (side: string) =>
      LEVELS.every((level) => sides.get(side)?.some((slot) => slot.level === level));
    const cases = [...new Set(slots.flatMap((slot) => slot.cases))]
      .filter((id) => isWhole(`true ${id}`))
      .sort();
    const keep = (facts: SampleFacts) =>
      facts.cases.some((id) => isWhole(`true ${id}`) && isWhole(`${facts.vulnerable} ${id}`));
    if (cases.length === 0) return [];
    const rows = entries.map((whole) => {
      const entry = keepSamples(whole, keep);
      const scored = listGrades(entry, scope.scoredUnder);
      const at = (level: Level) =>
        summarize(
          scored.filter((row) => row.level === level),
          scope,
        );
      const levels = { crate: at("crate"), file: at("file"), function: at("function") };
      return { entry: toEntryHead(entry), finished: entry.gaps.length === 0, levels };
    });
    const count = (key: "sample" | "crate") => new Set(slots.filter(keep).map((slot) => slot[key])).size;
    return { ...scope, samples: count("sample"), crates: count("crate"), cases, rows };
  });
}
