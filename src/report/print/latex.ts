import { type Cell, oneLine, partsOf, type Table } from "./table.ts";

const COMMANDS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  '"': "\\texttt{\\char34}",
};

/** What pdfLaTeX sets with its default fonts. Any other character would stop it, so its number stands in. */
const UNSETTABLE = /[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]/gu;

/** A float cannot break across pages. */
const ROWS_ON_A_PAGE = 35;

function escaped(text: string): string {
  return oneLine(text)
    .normalize()
    .replace(
      UNSETTABLE,
      (character) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
    )
    .replace(/[\\^~<>|`"#$%&_{}]/g, (character) => COMMANDS[character] ?? `\\${character}`)
    .replace(/-(?=-)/g, "-{}");
}

const withMinus = (text: string) => escaped(text).replace(/(?<=^|[ ([])-(?=\d)/g, () => "$-$");

function formatCell(cell: Cell, isNumeric: boolean): string {
  const [value, aside] = partsOf(cell);
  return `${isNumeric ? withMinus(value) : escaped(value)}${aside && ` {\\scriptsize ${withMinus(aside)}}`}`;
}

function formatTable({ title, head, rows, firstNumeric, notes }: Table): string[] {
  // The braces keep a leading "[" or "*" from being read as an option of the line before.
  const line = (cells: readonly Cell[]) =>
    `${cells
      .map((cell, column) => formatCell(cell, column >= firstNumeric))
      .join(" & ")
      .replace(/^\s*[[*(]/, "{}$&")} \\\\`;
  const columns = head.map((_, column) => (column < firstNumeric ? "l" : "r")).join("");
  const pages = Array.from({ length: Math.max(1, Math.ceil(rows.length / ROWS_ON_A_PAGE)) }, (_, page) =>
    rows.slice(page * ROWS_ON_A_PAGE, (page + 1) * ROWS_ON_A_PAGE),
  );
  return pages.map((own, page) =>
    [
      "\\begin{table}[!htbp]",
      "\\centering\\small",
      `\\caption{${escaped(title)}${page > 0 ? ", continued" : ""}}`,
      "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
      `\\begin{tabular}{${columns}}`,
      "\\toprule",
      line(head),
      "\\midrule",
      ...own.map(line),
      "\\bottomrule",
      "\\end{tabular}}",
      ...(page === pages.length - 1 ? notes : []).map(
        (note) => `\\par\\smallskip{\\raggedright\\footnotesize ${escaped(note)}\\par}`,
      ),
      "\\end{table}",
    ].join("\n"),
  );
}

/** For `\input`. */
export function formatLatex(tables: readonly Table[]): string {
  return `% Needs \\usepackage{booktabs,graphicx}\n${tables.flatMap(formatTable).join("\n\n")}\n`;
}
