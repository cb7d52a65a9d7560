import { groupBy } from "../../platform/index.ts";
import { type AnyMetricId, chooseMetric } from "../../tasks/index.ts";
import type { EntryHead } from "../study/entries.ts";
import type { Setting } from "../study/groups.ts";
import type { Leaderboard, Standing } from "./leaderboard.ts";

/** Leaderboards of one task and split, on real bugs and on planted ones. No figure is made of both. */
export interface RealAndPlanted extends Setting {
  readonly split: string;
  readonly figure: AnyMetricId;
  /** The real ones first. */
  readonly columns: readonly Leaderboard[];
  /** `standings` has a place for each column. */
  readonly rows: readonly { readonly entry: EntryHead; readonly standings: readonly (Standing | null)[] }[];
}

export function setSideBySide(boards: readonly Leaderboard[], figure?: AnyMetricId): RealAndPlanted[] {
  const alike = groupBy(boards, ({ task, hint, split, shownUnder, scoredUnder }) => [
    JSON.stringify([task, hint, split, shownUnder, scoredUnder]),
  ]);
  return [...alike.values()].flatMap((columns) => {
    const real = columns.find(({ planted }) => !planted);
    if (!real || !columns.some(({ planted }) => planted)) return [];
    const all = columns.flatMap(({ standings }) => standings);
    const rows = [...new Map(all.map(({ entry }) => [entry.name, entry])).values()]
      .sort((a, b) => Number(a.isBaseline) - Number(b.isBaseline))
      .map((entry) => ({
        entry,
        standings: columns.map(
          ({ standings }) => standings.find((one) => one.entry.name === entry.name) ?? null,
        ),
      }));
    const { task, hint, split, shownUnder, scoredUnder } = real;
    const dataset = [...new Set(columns.map((board) => board.dataset))].join(" beside ");
    const setting = { task, hint, dataset, shownUnder, scoredUnder };
    return { ...setting, split, figure: chooseMetric(real, figure, all).id, columns, rows };
  });
}
