// The kinds of table that `report` prints. Each gives its figures as data, as tables and as CSV records.
import { asInteger, type Fields } from "../../platform/index.ts";
import {
  type AnyMetric,
  type AnyMetricId,
  type AnySummary,
  chooseMetric,
  DEFAULT_TASK,
} from "../../tasks/index.ts";
import { type Citation, describeCitations } from "../study/citations.ts";
import type { Entry, Study } from "../study/entries.ts";
import type { Setting } from "../study/groups.ts";
import type { View } from "../study/view.ts";
import { byCutoff } from "../tables/by-cutoff.ts";
import { byLevel } from "../tables/by-level.ts";
import { bySplit } from "../tables/by-split.ts";
import { caseGrids } from "../tables/case-grid.ts";
import { leaderboards } from "../tables/leaderboard.ts";
import { setSideBySide } from "../tables/real-and-planted.ts";
import { attemptsTable, listAttemptRecords, toPlainRecord } from "./attempts.ts";
import { paperGrid, paperLeaderboard } from "./paper-tables.ts";
import {
  changeRecords,
  cutoffRecords,
  type EntryRecord,
  gridRecords,
  leaderboardRecords,
  levelRecords,
} from "./records.ts";
import {
  cutoffTable,
  gridTable,
  leaderboardTables,
  levelTable,
  sideBySideTable,
  splitTable,
} from "./study-tables.ts";
import type { PrintedTable } from "./table.ts";

export const SECTION_KINDS = [
  "leaderboard",
  "planted",
  "levels",
  "splits",
  "cases",
  "cutoff",
  "attempts",
] as const;
export type SectionKind = (typeof SECTION_KINDS)[number];

interface SectionOptions {
  /** A table shows this metric if its task has it, and else the task's headline. */
  readonly figure?: AnyMetricId;
  readonly cutoff?: string;
  readonly isBrief?: boolean;
  readonly isForPaper?: boolean;
  /** The address of the site, for the links of attempts. */
  readonly siteUrl?: string;
  cite?(entry: Entry): Citation;
}

const citationFields = (citation: Citation): Fields => ({
  ...citation,
  split_version: asInteger(citation.split_version),
  seed: asInteger(citation.seed),
});

export function buildSection(kind: SectionKind, study: Study, view: View, options: SectionOptions = {}) {
  const { figure, cutoff = "", isBrief, isForPaper, siteUrl, cite } = options;
  const byId = new Map(study.entries.map((entry) => [entry.id, entry]));
  const citing = (own: readonly EntryRecord[]) => {
    const entries = own.map(({ entry }) => byId.get(entry) as Entry);
    const entrants = [...new Set(entries)].filter(({ isBaseline }) => !isBaseline);
    const toFields = (entry: Entry, at: number): Fields => ({
      ...own[at]?.fields,
      ...(cite && citationFields(cite(entry))),
      planted: entry.planted === true,
    });
    return {
      records: entries.map(toFields),
      citation: cite && entrants.length > 0 ? [describeCitations(entrants, cite)] : [],
    };
  };
  const section = <T extends Setting & { readonly split?: string }>(
    figures: T[],
    toTables: (own: T, metric: AnyMetric) => PrintedTable | PrintedTable[],
    toRecords: (own: T, at: number) => EntryRecord[],
    listSummaries: (own: T) => AnySummary[] = () => [],
  ) => {
    const parts = figures.map((own, at) => {
      const { records, citation } = citing(toRecords(own, at));
      const label = [kind, own.task !== DEFAULT_TASK && own.task, own.planted && "planted", own.split]
        .filter(Boolean)
        .join("-");
      const tables = [toTables(own, chooseMetric(own, figure, listSummaries(own)))].flat().map(
        (table, nth): PrintedTable => ({
          ...table,
          label,
          notes: [...table.notes, ...(nth === 0 ? citation : [])],
        }),
      );
      return { tables, records };
    });
    return {
      kind,
      figures,
      tables: parts.flatMap(({ tables }) => tables),
      records: parts.flatMap(({ records }) => records),
    };
  };
  if (kind === "attempts") {
    const { records } = citing(listAttemptRecords(study, view, siteUrl));
    const figures = records.map(toPlainRecord);
    return { kind, figures, tables: [attemptsTable(figures)], records };
  }
  if (kind === "planted") {
    const hasBoth = new Set(study.entries.map(({ planted }) => planted)).size > 1;
    const boards = hasBoth ? leaderboards(study, view, figure) : [];
    return section(
      setSideBySide(boards, figure),
      (own) => sideBySideTable(own),
      ({ columns }) => columns.flatMap((board) => leaderboardRecords(board, boards.indexOf(board))),
    );
  }
  if (kind === "levels")
    return section(byLevel(study, view), levelTable, levelRecords, ({ rows }) =>
      rows.flatMap(({ levels }) => Object.values(levels)),
    );
  if (kind === "splits")
    return section(
      bySplit(study, view),
      splitTable,
      (own) => changeRecords(own, own.rows),
      ({ rows }) => rows.map(({ vanilla }) => vanilla),
    );
  if (kind === "cases")
    return section(caseGrids(study, view), isForPaper ? paperGrid : gridTable, gridRecords);
  if (kind === "cutoff")
    return section(byCutoff(study, cutoff, view), cutoffTable, cutoffRecords, ({ rows }) =>
      rows.flatMap(({ before, after }) => [before, after]),
    );
  return section(
    leaderboards(study, view, figure),
    (own) => (isForPaper ? paperLeaderboard : leaderboardTables)({ ...own, isBrief }),
    leaderboardRecords,
  );
}
