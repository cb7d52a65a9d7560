import { writeFileSync } from "node:fs";
import path from "node:path";
import { choose, createFile, type Fields, InputError } from "../../platform/index.ts";
import {
  formatCsv,
  formatLatex,
  formatMarkdown,
  oneLine,
  type PrintedTable,
  splitCell,
  stacked,
  toSnakeCase,
} from "../../report/index.ts";
import { defineFlags, type InferFlags } from "../flags/group.ts";
import { fitTable } from "./fit-table.ts";
import { log, print, printJson } from "./streams.ts";

const FORMATS = ["text", "markdown", "csv", "latex", "parquet"] as const;
export type Format = (typeof FORMATS)[number];

const BY_EXTENSION: Readonly<Record<string, Format>> = {
  ".txt": "text",
  ".md": "markdown",
  ".csv": "csv",
  ".tex": "latex",
  ".parquet": "parquet",
};

export interface OutputFlags extends InferFlags<typeof addFormatFlag> {
  readonly output?: string;
  readonly json?: boolean;
}

export const addFormatFlag = defineFlags((command) =>
  command
    .option("--format <name>", `${FORMATS.join(", ")} (default: by the ending of -o)`, (typed) =>
      choose("format", typed, FORMATS),
    )
    .option("--hide-seeds", "leave the splits' seeds out of the tables"),
);

export function chooseFormat({ format, output = "" }: OutputFlags): Format | undefined {
  return format ?? BY_EXTENSION[path.extname(output).toLowerCase()];
}

export const addAllFiguresFlag = defineFlags((command) =>
  command.option("--all-figures", "show every figure in the terminal, however wide the table gets"),
);

const TERMINAL_WIDTH = 100;

/** A brief table fits a terminal, and its long notes have a line for each sentence. */
export function formatTextTable(
  { title, head, rows, firstNumeric, notes }: PrintedTable,
  isBrief = false,
): string {
  const width = isBrief ? TERMINAL_WIDTH : Infinity;
  const lines = rows.flatMap(stacked).map((row) => row.map((cell) => oneLine(splitCell(cell).join(""))));
  return [
    oneLine(title),
    "",
    fitTable(head.map(oneLine), lines, firstNumeric, width),
    "",
    ...notes.map(oneLine).flatMap((note) => (note.length > width ? note.split(/(?<=\.) (?=[A-Z])/) : note)),
  ].join("\n");
}

const formatText = (tables: readonly PrintedTable[], isBrief = false) =>
  `${tables.map((table) => formatTextTable(table, isBrief)).join("\n\n\n")}\n`;

export const WRITERS = { text: formatText, markdown: formatMarkdown, latex: formatLatex };

/** The library's names in the spelling of the other commands' JSON. No key holds a user's text. */
function withSnakeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSnakeKeys);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, own]) => [toSnakeCase(key), withSnakeKeys(own)]),
  );
}

/** These hold one table as records, and none of its notes. */
export const isRecordFormat = (format: Format | undefined) => format === "csv" || format === "parquet";

interface Results {
  readonly tables: readonly PrintedTable[];
  readonly records: readonly Fields[];
  /** What a reader of the records must know. */
  readonly notes: readonly string[];
  readonly figures: object;
  readonly splits: readonly string[];
  readonly isBrief?: boolean;
}

function formatResults(format: Format, { tables, records, isBrief }: Results): string | undefined {
  if (format === "parquet") return undefined;
  return format === "csv" ? formatCsv(records) : WRITERS[format](tables, isBrief);
}

/** To the file or stdout. With --json, stdout has the figures, and the text too if a format was asked for. */
export async function deliver(results: Results, flags: OutputFlags): Promise<void> {
  const { figures, records, notes, splits } = results;
  const { format, output, json } = flags;
  const chosen = chooseFormat(flags) ?? "text";
  if (chosen === "parquet" && output === undefined) throw new InputError("Name the Parquet file with -o.");
  if (isRecordFormat(chosen)) for (const note of new Set(notes)) log(`note: ${note}`);
  if (splits.includes("fresh") && !flags.hideSeeds && (chosen !== "text" || output !== undefined))
    log(
      "warning: this holds the seed of the fresh split, from which anyone can make its mutants. --hide-seeds leaves it out.",
    );
  const text = formatResults(chosen, results);
  if (output !== undefined) {
    if (text === undefined) await (await import("../../formats/index.ts")).writeRecords(output, records);
    else await createFile(output, async (draft) => writeFileSync(draft, text));
    log(`Wrote ${output}.`);
  }
  if (json)
    printJson(
      withSnakeKeys({ ...figures, file: output, text: format && output === undefined ? text : undefined }),
    );
  else if (output === undefined && text !== undefined) print(text.replace(/\n$/, ""));
}
