// Reads one or more runs as a study, and makes tables of it. The site's pages use the same tables, so all but
// the opening of a study runs in a browser too.
//
// study/   the runs as plain data, and the view that a reader has chosen
// tables/  leaderboards, comparisons and the paper's other tables, as data
// print/   those tables as text, Markdown, CSV and LaTeX
// scan/    reading trajectories, through its own index.ts
// site/    the site, through its own index.ts

export { counted } from "../platform/index.ts";
export { formatCost, formatCount } from "./print/amounts.ts";
export { toSnakeCase } from "./print/attempts.ts";
export {
  describeDominant,
  explainMetrics,
  formatEntrant,
  formatTally,
  NOTHING,
  percent,
  points,
  range,
  signedRange,
} from "./print/cells.ts";
export { comparisonTables } from "./print/comparison-tables.ts";
export { formatCsv } from "./print/csv.ts";
export { formatLatex } from "./print/latex.ts";
export { describeLead, formatRank, RANK_NOTE } from "./print/lead.ts";
export { formatMarkdown } from "./print/markdown.ts";
export { comparisonRecords, leaderboardCsv } from "./print/records.ts";
export { scoreTable } from "./print/score-table.ts";
export { buildSection, SECTION_KINDS, type SectionKind } from "./print/sections.ts";
export { SIDE_BY_SIDE_NOTE } from "./print/study-tables.ts";
export { oneLine, type PrintedTable, splitCell, stacked } from "./print/table.ts";
export { checkView } from "./study/check-view.ts";
export { openCitations } from "./study/citations.ts";
export {
  canScore,
  type Entry,
  type EntryHead,
  findCase,
  listPlanned,
  type Study,
  type StudyCase,
} from "./study/entries.ts";
export {
  describeScope,
  describeSetting,
  PLANTED_NOTE,
  resolveSetting,
  type TableScope,
} from "./study/groups.ts";
export { renameEntrants } from "./study/names.ts";
export { openStudy, type StudyOptions } from "./study/study.ts";
export { BUG_ORIGINS, countUndated, listChoices, selectEntries, type View } from "./study/view.ts";
export { byCutoff, type CutoffTable, listCutoffMetrics } from "./tables/by-cutoff.ts";
export { byKind, type KindTable } from "./tables/by-kind.ts";
export { byLevel, type LevelTable } from "./tables/by-level.ts";
export { bySplit, type SplitTable } from "./tables/by-split.ts";
export {
  type CaseGrid,
  type CellState,
  caseGrids,
  type GridAttempt,
  type GridRow,
} from "./tables/case-grid.ts";
export { type CompareOptions, type Comparison, compare } from "./tables/compare.ts";
export {
  chooseRivals,
  type Disagreement,
  type HeadToHead,
  headToHead,
  type SampleRecord,
} from "./tables/head-to-head.ts";
export { type Leaderboard, leaderboards, type Standing } from "./tables/leaderboard.ts";
export { setSideBySide } from "./tables/real-and-planted.ts";
