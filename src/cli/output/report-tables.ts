import { InvalidArgumentError } from "commander";
import { choose, InputError } from "../../platform/index.ts";
import {
  buildSection,
  listChoices,
  openCitations,
  renameEntrants,
  SECTION_KINDS,
  type SectionKind,
  type Study,
  selectEntries,
  type View,
} from "../../report/index.ts";
import { findTask, TASK_NAMES, type TaskName } from "../../tasks/index.ts";
import { collectList } from "../flags/common.ts";
import { defineFlags, type InferFlags } from "../flags/group.ts";
import {
  addAllFiguresFlag,
  chooseFormat,
  deliver,
  isRecordFormat,
  type OutputFlags,
} from "./table-output.ts";

interface TableFlags extends OutputFlags, InferFlags<typeof addTableFlags> {
  readonly cutoff?: string;
}

const WHY_EMPTY: Partial<Record<SectionKind, string>> = {
  levels: "no case has all three levels in these runs",
  planted: "it takes a run on real bugs and one on planted bugs, of one task, split and protocol",
  cutoff: "planted bugs have no dates",
  attempts: "none has been made",
  splits: "no entrant has both vanilla and another split",
};

function listFigures(tasks: readonly TaskName[]) {
  const metrics = tasks.flatMap((name) => {
    const { scoring } = findTask(name);
    return scoring.protocols.flatMap((protocol) => scoring.listMetrics(protocol));
  });
  return [...new Set(metrics.map(({ id }) => id))];
}

function chooseKinds(flags: TableFlags, view: View, bugs: readonly string[]): readonly SectionKind[] {
  const { table, cutoff } = flags;
  const isCsv = isRecordFormat(chooseFormat(flags));
  if (table && table.includes("cutoff") !== (cutoff !== undefined)) {
    throw new InputError(
      "--cutoff DATE and --table cutoff go together. Give both, or --cutoff without --table.",
    );
  }
  if (table && table.length > 1 && isCsv)
    throw new InputError("A CSV or Parquet file holds one table. Give --table one name.");
  if (table) return table;
  if (isCsv) return [cutoff === undefined ? "leaderboard" : "cutoff"];
  // A table that reaches past the filters is shown only when it is asked for.
  const isWanted: Record<SectionKind, boolean> = {
    leaderboard: true,
    planted: !view.bugs && bugs.length > 1,
    levels: !view.levels || view.levels.length === 3,
    splits: view.splits?.join() !== "vanilla",
    cases: false,
    attempts: false,
    cutoff: cutoff !== undefined,
  };
  return SECTION_KINDS.filter((kind) => isWanted[kind]);
}

export async function printTables(opened: Study, typed: View, flags: TableFlags): Promise<void> {
  const format = chooseFormat(flags) ?? "text";
  const { figure, cutoff, siteUrl } = flags;
  const isForPaper = format === "latex";
  const { study, view } = renameEntrants(opened, typed, new Map(flags.name), { shortens: isForPaper });
  const { tasks, bugs, splits } = listChoices({ ...study, entries: selectEntries(study, view) });
  if (figure !== undefined) choose(`figure of ${tasks.join(" or ")}`, figure, listFigures(tasks));
  const isBrief = (format === "text" || isForPaper) && !flags.allFigures;
  const cite = openCitations(study, flags);
  const sections = chooseKinds(flags, view, bugs).map((kind) =>
    buildSection(kind, study, view, { figure, cutoff, isBrief, isForPaper, siteUrl, cite }),
  );
  const empty = flags.table && sections.find(({ figures }) => figures.length === 0);
  if (empty) throw new InputError(`There is no table of ${empty.kind}: ${WHY_EMPTY[empty.kind]}.`);
  const tables = sections.flatMap((section) => section.tables);
  await deliver(
    {
      tables,
      records: sections.flatMap(({ records }) => records),
      notes: tables.flatMap(({ notes }) => notes),
      figures: {
        runs: study.runs,
        ...Object.fromEntries(sections.map(({ kind, figures }) => [kind, figures])),
      },
      splits,
      isBrief,
    },
    flags,
  );
}

function collectNames(typed: string, earlier: [string, string][] = []): [string, string][] {
  const [, entrant, name] = /^\s*(.+?)\s*=\s*(\S.*?)\s*$/.exec(typed) ?? [];
  if (!entrant || !name) throw new InvalidArgumentError('Give it as in "openai/gpt-5.4=GPT 5.4".');
  return [...earlier, [entrant, name]];
}

export const addTableFlags = defineFlags((command) =>
  addAllFiguresFlag(command)
    .option(
      "--table <name>",
      SECTION_KINDS.join(", "),
      collectList((typed) => choose("table", typed, SECTION_KINDS)),
    )
    .option(
      "--figure <name>",
      "to rank by, and to show by level, split and date (default: the task's headline)",
      (typed) => choose("figure", typed, listFigures(TASK_NAMES)),
    )
    .option("--name <model=name>", "what the tables call a model or an agent (repeatable)", collectNames)
    .option("--site-url <url>", "where the site is, for the links in the table of attempts"),
);
