import type { SampleFacts } from "../../dataset/index.ts";
import { listGrades } from "../../run/index.ts";
import { type AnySummary, summarize } from "../../tasks/index.ts";
import { findFamily } from "../../tasks/locate/index.ts";
import { type EntryHead, findCase, listPlanned, type Study, toEntryHead } from "../study/entries.ts";
import { groupEntries, type TableScope } from "../study/groups.ts";
import { inNaturalOrder, type View } from "../study/view.ts";

export interface KindRow {
  /** A family of CWEs, one CWE that is in none, or a kind of planted fault. */
  readonly kind: string;
  /** Those that its cases have: of a family, only its own. */
  readonly cwes: readonly string[];
  readonly cases: number;
  /** One for each of the table's entries. */
  readonly summaries: readonly AnySummary[];
}

/** Each entry's figures on each kind of bug. */
export interface KindTable extends TableScope {
  readonly entries: readonly (EntryHead & { readonly finished: boolean })[];
  /** The commonest first. */
  readonly rows: readonly KindRow[];
  /** Samples in no row: their bugs share no kind, or have no CWE. */
  readonly unsorted: number;
}

/** A sample counts for a kind only if all its bugs are of it, or finding one would pass for finding another. */
export function byKind(study: Study, view: View = {}): KindTable[] {
  return groupEntries(study, view).map(({ scope, entries }) => {
    const listCwes = (id: string) => findCase(study, scope, id)?.cwes ?? [];
    const slots = entries.slice(0, 1).flatMap(listPlanned);
    const listKinds = ({ cases }: SampleFacts) => {
      const [first = [], ...others] = cases.map((id) => {
        const planted = findCase(study, scope, id)?.planted;
        return planted ? [planted.kind] : listCwes(id).map(findFamily);
      });
      return first.filter((kind) => others.every((own) => own.includes(kind)));
    };
    const kinds = new Map(slots.map((slot) => [slot.sample, listKinds(slot)]));
    const grades = entries.map((entry) => listGrades(entry, scope.scoredUnder));
    const rows = [...new Set([...kinds.values()].flat())].map((kind) => {
      const isOfKind = ({ sample }: SampleFacts) => kinds.get(sample)?.includes(kind);
      const cases = [...new Set(slots.filter(isOfKind).flatMap((slot) => slot.cases))];
      const cwes = [...new Set(cases.flatMap(listCwes))].filter(
        (cwe) => scope.planted || findFamily(cwe) === kind,
      );
      const summaries = grades.map((own) => summarize(own.filter(isOfKind), scope));
      return { kind, cwes: cwes.sort(inNaturalOrder), cases: cases.length, summaries };
    });
    return {
      ...scope,
      entries: entries.map((entry) => ({ ...toEntryHead(entry), finished: entry.gaps.length === 0 })),
      rows: rows.sort((a, b) => b.cases - a.cases || inNaturalOrder(a.kind, b.kind)),
      unsorted: [...kinds.values()].filter(({ length }) => length === 0).length,
    };
  });
}
