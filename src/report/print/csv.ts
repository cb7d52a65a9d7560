import { type Field, type Fields, listColumns, readField } from "../../platform/index.ts";

function formatField(typed: Field): string {
  const field = readField(typed);
  if (typeof field === "number") return String(Number(field.toFixed(6)));
  // A spreadsheet runs text that starts like a formula, even in quotes. Some also split a line at ";".
  const text = String(field ?? "")
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ")
    .replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One header and a line for each record. Rates run from 0 to 1, and what is unknown is empty. */
export function formatCsv(records: readonly Fields[]): string {
  const columns = listColumns(records);
  const formatLine = (fields: readonly Field[]) => `${fields.map(formatField).join(",")}\n`;
  return (
    formatLine(columns) +
    records.map((record) => formatLine(columns.map((column) => record[column]))).join("")
  );
}
