import { LEVELS } from "../../dataset/index.ts";
import { asBoolean, asInteger, asReal, type Fields } from "../../platform/index.ts";
import type { Paired } from "../../score/index.ts";
import {
  type AnyMetricId,
  type AnySummary,
  DEFAULT_TASK,
  listMetrics,
  listTallies,
} from "../../tasks/index.ts";
import type { EntryHead } from "../study/entries.ts";
import type { Setting } from "../study/groups.ts";
import type { CutoffTable } from "../tables/by-cutoff.ts";
import type { LevelTable } from "../tables/by-level.ts";
import type { SplitRow } from "../tables/by-split.ts";
import type { CaseGrid } from "../tables/case-grid.ts";
import type { Comparison } from "../tables/compare.ts";
import type { Leaderboard } from "../tables/leaderboard.ts";
import { formatCsv } from "./csv.ts";

/** A row of a CSV or Parquet file. */
export interface EntryRecord {
  /** The id of the entry that it is of. */
  readonly entry: string;
  readonly fields: Fields;
}

function settingFields({ task, hint, dataset, shownUnder, scoredUnder }: Setting): Fields {
  return {
    dataset,
    shown_under: shownUnder,
    scored_under: scoredUnder,
    ...(task !== DEFAULT_TASK && { task, hint }),
  };
}

function entryFields(setting: Setting, entry: EntryHead, finished: boolean): Fields {
  const { name, agent, model, run, split, isBaseline } = entry;
  return { name, agent, model, run, ...settingFields(setting), split, baseline: isBaseline, finished };
}

function summaryFields(summary: AnySummary, setting: Setting): Fields {
  const { attempts, crates, invalid, invalidRate, figures, meanF1 } = summary;
  const estimates = listMetrics(setting).flatMap(({ id }) => [
    [id, asReal(figures[id].value)],
    [`${id}_low`, asReal(figures[id].interval?.[0])],
    [`${id}_high`, asReal(figures[id].interval?.[1])],
  ]);
  const means = listMetrics(setting).flatMap(({ id, f1Of }) =>
    f1Of ? [[`${id}_mean`, asReal(meanF1[f1Of])]] : [],
  );
  return {
    attempts,
    crates,
    ...Object.fromEntries([...estimates, ...means]),
    invalid,
    invalid_rate: asReal(invalidRate),
    ...Object.fromEntries(
      listTallies(setting).map(({ id, value, decimals }) => [
        id,
        (decimals ? asReal : asInteger)(value(summary)),
      ]),
    ),
  };
}

export function leaderboardRecords(board: Leaderboard, at: number): EntryRecord[] {
  return board.standings.map((standing) => ({
    entry: standing.entry.id,
    fields: {
      board: at + 1,
      rank: asInteger(standing.rank),
      ...entryFields(board, standing.entry, standing.finished),
      planned: standing.planned,
      ...summaryFields(standing, board),
      tokens_in: standing.tokensIn,
      tokens_out: standing.tokensOut,
      cost_usd: asReal(standing.cost),
      seconds_per_attempt: asReal(standing.secondsPerAttempt),
      dominated_by: standing.dominant.map(({ task, sample }) => `${task}_f1: ${sample}`).join(" | "),
      rank_best: asInteger(standing.rankRange?.[0]),
      rank_worst: asInteger(standing.rankRange?.[1]),
      beats_baselines: asBoolean(standing.beatsBaselines),
      filters: board.filters,
    },
  }));
}

/** Leaderboards as one CSV file. Ranks hold within one value of the column `board`. */
export function leaderboardCsv(boards: readonly Leaderboard[]): string {
  return formatCsv(
    boards.flatMap((board, at) =>
      leaderboardRecords(board, at).map(({ fields }) => ({ ...fields, planted: board.planted === true })),
    ),
  );
}

export function levelRecords(table: LevelTable): EntryRecord[] {
  return table.rows.flatMap(({ entry, finished, levels }) =>
    LEVELS.map((level) => ({
      entry: entry.id,
      fields: {
        ...entryFields(table, entry, finished),
        level,
        cases: table.cases.length,
        ...summaryFields(levels[level], table),
      },
    })),
  );
}

export function cutoffRecords(table: CutoffTable): EntryRecord[] {
  return table.rows.flatMap((row) =>
    (["before", "after"] as const).map((side) => ({
      entry: row.entry.id,
      fields: {
        ...entryFields(table, row.entry, row.finished),
        cutoff: table.cutoff,
        labels: row.labelSource ?? "all",
        side,
        ...summaryFields(row[side], table),
      },
    })),
  );
}

export function gridRecords(grid: CaseGrid): EntryRecord[] {
  return grid.rows.flatMap(({ cells, cwes, foundBy, missedBy, ...row }) =>
    grid.entries.flatMap((entry, column) => {
      const { finished, baseline, ...fields } = entryFields(grid, entry, true);
      return LEVELS.flatMap((level) =>
        (cells[column]?.[level] ?? []).map((attempt) => ({
          entry: entry.id,
          fields: {
            ...fields,
            ...row,
            cwes: cwes.join(" "),
            level,
            ...attempt,
          },
        })),
      );
    }),
  );
}

function differenceRecords(
  setting: Setting,
  { samples, crates, figures }: Paired<AnyMetricId>,
  fields: Fields,
): Fields[] {
  return listMetrics(setting).map(({ id: figure }) => {
    const { first, second, difference, interval, verdict } = figures[figure];
    return {
      ...fields,
      samples,
      crates,
      figure,
      first: asReal(first),
      second: asReal(second),
      difference: asReal(difference),
      low: asReal(interval?.[0]),
      high: asReal(interval?.[1]),
      verdict,
    };
  });
}

function sideFields(
  setting: Setting,
  first: Readonly<Record<"name" | "split", string>>,
  second: typeof first,
  finished: boolean,
): Fields {
  return {
    ...settingFields(setting),
    first_name: first.name,
    first_split: first.split,
    second_name: second.name,
    second_split: second.split,
    finished,
  };
}

export function changeRecords(setting: Setting, rows: readonly SplitRow[]): EntryRecord[] {
  return rows.flatMap(({ entry, changes }) =>
    changes.flatMap((change) =>
      differenceRecords(
        setting,
        change,
        sideFields(setting, entry, { ...entry, split: change.split }, change.finished),
      ).map((fields) => ({ entry: change.entry, fields })),
    ),
  );
}

export function comparisonRecords(comparison: Comparison): Fields[] {
  const between = comparison.comparisons.flatMap((own) =>
    differenceRecords(
      comparison,
      own,
      sideFields(comparison, own.first, own.second, own.first.finished && own.second.finished),
    ),
  );
  const changes = changeRecords(comparison, comparison.changes).map(({ fields }) => fields);
  return [...between, ...changes].map((fields) => ({ ...fields, planted: comparison.planted === true }));
}
