import { LEVELS } from "../../dataset/index.ts";
import { counted } from "../../platform/index.ts";
import { MIN_CRATES } from "../../score/index.ts";
import {
  type AnyMetric,
  type AnySummary,
  chooseMetric,
  findTask,
  listMetrics,
  listTallies,
  type ShownYardstick,
} from "../../tasks/index.ts";
import type { EntryHead } from "../study/entries.ts";
import { describeScope, describeSetting } from "../study/groups.ts";
import { type CutoffTable, listCutoffMetrics } from "../tables/by-cutoff.ts";
import type { LevelTable } from "../tables/by-level.ts";
import type { SplitRow, SplitTable } from "../tables/by-split.ts";
import type { CaseGrid, GridAttempt } from "../tables/case-grid.ts";
import type { Leaderboard, Standing } from "../tables/leaderboard.ts";
import type { RealAndPlanted } from "../tables/real-and-planted.ts";
import { formatCost, formatCount } from "./amounts.ts";
import {
  changeCell,
  describeDominant,
  estimateCell,
  explainMetrics,
  formatEntrant,
  formatHeading,
  formatTally,
  NOTHING,
  percent,
  points,
  signedRange,
} from "./cells.ts";
import { describeLead, formatRank, RANK_NOTE } from "./lead.ts";
import type { PrintedTable } from "./table.ts";

const intervalNote = (crates: number) =>
  crates >= MIN_CRATES
    ? "Percentages, with 95% intervals clustered by crate."
    : `Percentages. Intervals need at least ${MIN_CRATES} crates.`;

/** For a table that shows one figure of some of an entrant's attempts. */
function dominantNotes(
  entry: EntryHead,
  where: string,
  { dominant }: AnySummary,
  { f1Of }: AnyMetric,
): string[] {
  const shown = entry.isBaseline ? [] : dominant.filter(({ task }) => task === f1Of);
  return shown.map((answer) => describeDominant({ ...entry, name: `${entry.name} ${where}` }, answer));
}

function notesOnStanding({ entry, finished, attempts, planned, damaged, dominant }: Standing): string[] {
  const lost = damaged > 0 ? ` (${damaged} damaged)` : "";
  return [
    ...(finished
      ? []
      : [
          `${entry.name} has ${attempts} of ${counted(planned, "attempt")}${lost}, so it is not ranked or comparable with other rows.`,
        ]),
    ...(entry.isBaseline ? [] : dominant.map((answer) => describeDominant(entry, answer))),
  ];
}

export function spendingCells({ entry, tokensIn, tokensOut, cost }: Standing): string[] {
  if (entry.isBaseline) return [NOTHING, NOTHING, NOTHING];
  return [formatCount(tokensIn), formatCount(tokensOut), cost === null ? "unknown" : formatCost(cost)];
}

/** What a leaderboard says above and below its rows, in any form. */
export function captionLeaderboard(
  board: Leaderboard & ShownYardstick,
): Pick<PrintedTable, "title" | "notes"> {
  const { standings, rankedBy, crates, notes, isBrief } = board;
  const ranking = listMetrics(board).filter(({ ranks }) => ranks);
  return {
    title: `Leaderboard: ${describeScope(board)}`,
    notes: [
      describeLead(board).join(" "),
      `${intervalNote(crates)} Ranked by ${chooseMetric(board, rankedBy, standings).title}. ${explainMetrics(ranking)}`,
      ...(board.margin ? [RANK_NOTE] : []),
      ...(!isBrief && ranking.some(({ f1Of }) => f1Of)
        ? ["F1 sums counts over samples (micro); mean is the mean of each vulnerable sample's own F1."]
        : []),
      ...notes,
      ...standings.flatMap(notesOnStanding),
    ],
  };
}

export function leaderboardTables(board: Leaderboard & ShownYardstick): PrintedTable[] {
  const { standings, rankedBy, isBrief } = board;
  const [metrics, tallies] = [listMetrics(board), listTallies(board)];
  const [ranking, others] = [metrics.filter(({ ranks }) => ranks), metrics.filter(({ ranks }) => !ranks)];
  const scores = {
    ...captionLeaderboard(board),
    head: [
      "Rank",
      "Entrant",
      ...ranking.flatMap((metric) => [
        formatHeading(metric, board),
        ...(metric.f1Of && !isBrief ? ["mean"] : []),
      ]),
    ],
    firstNumeric: 2,
    rows: standings.map(({ rankRange, entry, finished, figures, meanF1, leads }) => [
      formatRank(rankRange),
      formatEntrant(entry, finished),
      ...ranking.flatMap(({ id, f1Of }) => [
        estimateCell(figures[id], leads && id === rankedBy),
        ...(f1Of && !isBrief ? [percent(meanF1[f1Of] ?? null)] : []),
      ]),
    ]),
  };
  const answers = {
    title: `Answers and cost: ${describeScope(board)}`,
    head: [
      "Entrant",
      ...others.map(({ title }) => title),
      ...tallies.map(({ title }) => title),
      "Invalid",
      "Tokens in",
      "Tokens out",
      "Cost",
    ],
    firstNumeric: 1,
    rows: standings.map((standing) => [
      formatEntrant(standing.entry, standing.finished),
      ...others.map(({ id }) => estimateCell(standing.figures[id])),
      ...tallies.map((tally) => formatTally(tally, standing)),
      { value: percent(standing.invalidRate), aside: `(${standing.invalid}/${standing.attempts})` },
      ...spendingCells(standing),
    ]),
    notes: [`${explainMetrics([...others, ...tallies])} Invalid counts missing answers too.`.trim()],
  };
  return [scores, answers];
}

export const SIDE_BY_SIDE_NOTE =
  "The columns hold different bugs, so a gap between them is not by itself a sign of recall. The baselines show how much the bugs differ.";

export function sideBySideTable(table: RealAndPlanted): PrintedTable {
  const { figure, split, columns, rows } = table;
  const names = columns.map(({ planted }) => (planted ? "Planted" : "Real"));
  return {
    title: `${chooseMetric(table, figure, []).title} on real and planted bugs: ${split} split (${describeSetting(table)})`,
    head: ["Entrant", ...names],
    firstNumeric: 1,
    rows: rows.map(({ entry, standings }) => [
      formatEntrant(
        entry,
        standings.every((one) => one?.finished !== false),
      ),
      ...standings.map((one) => (one ? estimateCell(one.figures[figure]) : NOTHING)),
    ]),
    notes: [
      `Percentages, with 95% intervals where a column has ${MIN_CRATES} crates.`,
      ...columns.map(
        ({ samples, crates, dataset }, at) =>
          `${names[at]}: ${counted(samples, "sample")} of ${counted(crates, "crate")}, from ${dataset}.`,
      ),
      SIDE_BY_SIDE_NOTE,
    ],
  };
}

export function levelTable(table: LevelTable, metric: AnyMetric): PrintedTable {
  return {
    title: `${metric.title} by level: ${describeScope(table)}`,
    head: ["Entrant", ...LEVELS],
    firstNumeric: 1,
    rows: table.rows.map(({ entry, finished, levels }) => [
      formatEntrant(entry, finished),
      ...LEVELS.map((level) => estimateCell(levels[level].figures[metric.id])),
    ]),
    notes: [
      `${intervalNote(table.crates)} Only cases that have all three levels count: ${table.cases.length} here.`,
      ...table.rows.flatMap(({ entry, levels }) =>
        LEVELS.flatMap((level) => dominantNotes(entry, `at ${level} level`, levels[level], metric)),
      ),
    ],
  };
}

export const CHANGE_NOTE =
  "Percentages. In parentheses, the change from vanilla in points, with its paired 95% interval clustered by crate. An interval that holds 0 cannot tell the two apart.";

export function notesOnChanges(rows: readonly SplitRow[]): string[] {
  const changes = rows.flatMap(({ entry, changes: own }) => own.map((change) => ({ ...change, entry })));
  return [
    ...(changes.some(({ crates }) => crates < MIN_CRATES)
      ? [`Intervals need at least ${MIN_CRATES} crates.`]
      : []),
    ...changes
      .filter(({ onlyFirst, onlySecond, entry }) => onlyFirst + onlySecond > 0 && !entry.isBaseline)
      .map(
        ({ entry, split, samples }) =>
          `For ${entry.name}, the figure on ${split} and its change are of the ${counted(samples, "sample")} scored on both splits.`,
      ),
  ];
}

export function splitTable(table: SplitTable, metric: AnyMetric): PrintedTable {
  const rows = table.rows.map(({ entry, vanilla, changes }) => [
    formatEntrant(
      entry,
      changes.every(({ finished }) => finished),
    ),
    estimateCell(vanilla.figures[metric.id]),
    ...table.splits.map((split) => {
      const change = changes.find((own) => own.split === split);
      return change ? changeCell(change.figures[metric.id]) : NOTHING;
    }),
  ]);
  const hasMean = table.means.some(({ entrants }) => entrants > 1);
  const means = table.means.map(({ figures, intervals }) => ({
    value: points(figures[metric.id]),
    aside: signedRange(intervals[metric.id]),
  }));
  const entrants = table.means.map(({ split, entrants: count }) => `${count} on ${split}`).join(", ");
  return {
    title: `${metric.title} by split (${describeSetting(table)})`,
    head: ["Entrant", "vanilla", ...table.splits],
    firstNumeric: 1,
    rows: hasMean ? [...rows, ["Mean change", "", ...means]] : rows,
    notes: [
      CHANGE_NOTE,
      ...(hasMean ? [`The mean is of the finished entrants, without the baselines: ${entrants}.`] : []),
      ...notesOnChanges(table.rows),
    ],
  };
}

export function cutoffTable(table: CutoffTable, metric: AnyMetric): PrintedTable {
  const metrics = listCutoffMetrics(table, metric);
  const sides = ["before", "after"] as const;
  return {
    title: `Before and after ${table.cutoff}: ${describeScope(table)}`,
    head: [
      "Labels",
      "Entrant",
      ...["Attempts", ...metrics.map(({ title }) => title)].flatMap((name) => [`${name} before`, "after"]),
    ],
    firstNumeric: 2,
    rows: table.rows.map((row) => [
      row.labelSource ?? "all",
      formatEntrant(row.entry, row.finished),
      ...sides.map((side) => ({
        value: String(row[side].attempts),
        aside: `(${counted(row[side].crates, "crate")})`,
      })),
      ...metrics.flatMap(({ id }) => sides.map((side) => estimateCell(row[side].figures[id]))),
    ]),
    notes: [
      `Percentages, with 95% intervals where a side has ${MIN_CRATES} crates. Before includes that day; a sample has the date of its earliest case.`,
      "The two sides are different bugs, so read a gap within one source of labels, and against the baselines' gap.",
      ...table.rows.flatMap((row) =>
        sides.flatMap((side) =>
          dominantNotes(row.entry, `${side} (${row.labelSource ?? "all"})`, row[side], metric),
        ),
      ),
      ...(table.undated > 0
        ? [`On neither side, with no date or only the cut-off's year: ${counted(table.undated, "sample")}.`]
        : []),
    ],
  };
}

const MARKS = { hit: "Y", unsure: "~", miss: "n", invalid: "!", unfinished: "?" };
const formatMarks = (attempts: readonly GridAttempt[]) =>
  attempts.map(({ state }) => MARKS[state]).join("") || ".";

/** `legend` explains the marks, which differ between forms. */
export function captionGrid(grid: CaseGrid, legend: string): Pick<PrintedTable, "title" | "notes"> {
  const { title, note, listCases } = findTask(grid.task).scoring.hit;
  return {
    title: `${title} by case: ${describeScope(grid)}`,
    notes: [
      legend,
      ...(listCases ? [] : ["~: one of the sample's several bugs was shown, and maybe not this one."]),
      ...(note ? [note] : []),
    ],
  };
}

export function gridTable(grid: CaseGrid): PrintedTable {
  const { yes, no } = findTask(grid.task).scoring.hit;
  return {
    ...captionGrid(
      grid,
      `Each cell is crate, file and function level, with a mark for each epoch. Y: ${yes}; n: ${no}; !: no valid answer; ?: not scored; a dot: no such sample.`,
    ),
    head: ["Case", "Crate", "CWEs", ...grid.entries.map(({ name }) => name)],
    firstNumeric: 3,
    rows: grid.rows.map((row) => [
      row.case,
      row.crate,
      row.cwes.join(", "),
      ...row.cells.map((cell) => LEVELS.map((level) => formatMarks(cell[level])).join(" ")),
    ]),
  };
}
