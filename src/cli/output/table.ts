import stringWidth from "string-width";
import { printable } from "./streams.ts";

/** Aligned columns without borders. Columns from `firstNumeric` on are aligned to the right. */
export function formatTable(
  head: readonly string[],
  rows: readonly (readonly string[])[],
  firstNumeric = head.length,
): string {
  const lines = [head, ...rows].flatMap((row) => {
    const cells = head.map((_, column) => printable(row[column] ?? "").split(/\r?\n/));
    const height = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: height }, (_, at) =>
      cells.map(({ [at]: text = "" }) => ({ text, width: stringWidth(text) })),
    );
  });
  const widths = head.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, line[column]?.width ?? 0), 0),
  );
  const pad = ({ text, width }: { text: string; width: number }, column: number) => {
    const space = " ".repeat((widths[column] ?? 0) - width);
    return column < firstNumeric ? text + space : space + text;
  };
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}
