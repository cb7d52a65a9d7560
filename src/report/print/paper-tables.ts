// The two tables whose form in a paper is not that of a terminal.
import { LEVELS } from "../../dataset/index.ts";
import { findTask, listMetrics, type ShownYardstick } from "../../tasks/index.ts";
import type { CaseGrid, CellState } from "../tables/case-grid.ts";
import type { Leaderboard } from "../tables/leaderboard.ts";
import { estimateCell, explainMetrics, formatEntrant, formatHeading, percent } from "./cells.ts";
import { formatRank } from "./lead.ts";
import { captionGrid, captionLeaderboard, spendingCells } from "./study-tables.ts";
import type { PrintedTable } from "./table.ts";

/** With more, the table is scaled down past reading. */
const MOST_METRICS = 7;

/** Table 3, with the cost in it. */
export function paperLeaderboard(board: Leaderboard & ShownYardstick): PrintedTable {
  const isBrief = board.isBrief && listMetrics({ ...board, isBrief: false }).length > MOST_METRICS;
  const metrics = listMetrics({ ...board, isBrief });
  const isPaid = board.standings.some(({ tokensIn }) => tokensIn > 0);
  const others = explainMetrics(metrics.filter(({ ranks }) => !ranks));
  const { title, notes } = captionLeaderboard({ ...board, isBrief: true });
  return {
    title,
    firstNumeric: 2,
    head: [
      "Rank",
      "Entrant",
      ...metrics.map((metric) => formatHeading(metric, { ...board, isBrief })),
      "Invalid",
      ...(isPaid ? ["Cost"] : []),
    ],
    rows: board.standings.map((standing) => [
      formatRank(standing.rankRange).replace(/(?<=\d)-/, "–"),
      formatEntrant(standing.entry, standing.finished),
      ...metrics.map(({ id }) => estimateCell(standing.figures[id], standing.leads && id === board.rankedBy)),
      percent(standing.invalidRate),
      ...(isPaid ? spendingCells(standing).slice(-1) : []),
    ]),
    notes: [...notes, others].filter(Boolean),
  };
}

const MARKS: Record<CellState, string> = { hit: "✓", unsure: "~", miss: "×", invalid: "!", unfinished: "?" };
const LEVEL_HEADS = { crate: "C", file: "Fi", function: "Fu" };

/** Table 7, with a column for each level. */
export function paperGrid(grid: CaseGrid): PrintedTable {
  const { yes, no } = findTask(grid.task).scoring.hit;
  return {
    ...captionGrid(
      grid,
      `C, Fi and Fu are crate, file and function level, with a mark for each epoch. ✓: ${yes}; ×: ${no}; !: no valid answer; ?: not scored; empty: no such sample.`,
    ),
    head: ["Case", "Crate", "CWE", ...grid.entries.flatMap(() => LEVELS.map((level) => LEVEL_HEADS[level]))],
    groups: grid.entries.map(({ name }) => name),
    firstNumeric: 3,
    rows: grid.rows.map((row) => [
      row.case,
      row.crate,
      row.cwes.map((cwe) => cwe.replace("CWE-", "")).join(", "),
      ...row.cells.flatMap((cell) =>
        LEVELS.map((level) => cell[level].map(({ state }) => MARKS[state]).join("")),
      ),
    ]),
  };
}
