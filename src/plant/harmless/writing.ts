// New code, laid out as rustfmt would.
import { type Edit, insert, remove, type Span, type SyntaxNode } from "../../rust/index.ts";
import type { Excerpt } from "./excerpt.ts";
import { findBinding } from "./operands.ts";

export const MAX_WIDTH = 100;
/** rustfmt's `fn_call_width` and `chain_width`. */
export const CALL_WIDTH = 60;

const findStep = ({ text }: Excerpt) => /^([ \t]*)\S.*\{\r?\n\1(\t| +)\S/m.exec(text)?.[2] ?? "    ";

/** Joins lines that start where `at` does. Each leading tab stands for one level more. */
export function writeLines(excerpt: Excerpt, at: Span, lines: readonly string[]): string {
  const [indent, step] = [excerpt.source.indentAt(at.start), findStep(excerpt)];
  const indented = lines.map((line) => line.replace(/^\t+/, (tabs) => step.repeat(tabs.length)));
  return indented.map((line, number) => (number === 0 || line === "" ? line : indent + line)).join("\n");
}

export const deepen = (lines: readonly string[]) => lines.map((line) => `\t${line}`);

export const writeBlock = (head: string, body: readonly string[]) => [`${head} {`, ...deepen(body), "}"];

/** A statement that calls a macro. */
export function writeMacroCall(name: string, args: readonly string[]): string[] {
  if (args.length < 2 || args.join(", ").length <= CALL_WIDTH) return [`${name}!(${args.join(", ")});`];
  const lead = name === "assert" ? 2 : 1;
  const values = args.slice(lead);
  const areShort = values.length > 0 && values.every((value) => /^[\w.]+$/.test(value));
  const rows = areShort ? [...args.slice(0, lead), values.join(", ")] : args;
  return [`${name}!(`, ...deepen(rows.map((row, at) => (at < rows.length - 1 ? `${row},` : row))), ");"];
}

/** Moves each line of a span but the first one level in or out. Lines inside a string stay as they are. */
export function shiftLines(excerpt: Excerpt, { start, end }: Span, direction: "in" | "out"): Edit[] {
  const { source, text } = excerpt;
  const step = findStep(excerpt);
  return source.tokens.flatMap((token) => {
    const line = source.lines.span(source.lines.lineAt(token.start)).start;
    if (line <= start || token.start >= end || text.slice(line, token.start).trim() !== "") return [];
    if (direction === "in") return insert(line, step);
    return text.startsWith(step, line) ? remove({ start: line, end: line + step.length }) : [];
  });
}

const BINDS_TIGHTLY =
  /^((scoped_)?identifier|self|\w+_literal|(call|field|index|try|parenthesized)_expression)$/;

export const toReceiver = ({ type, text }: SyntaxNode) => (BINDS_TIGHTLY.test(type) ? text : `(${text})`);

/** A message for a check that had none. Like those of the crate's authors, it says little. */
export function writeMessage(excerpt: Excerpt, condition: SyntaxNode): string {
  const messages = /\b(index|idx|i|at|pos)\b/.test(condition.text)
    ? ["index out of bounds", "index out of range", "invalid index"]
    : /len|cap|size/i.test(condition.text)
      ? ["invalid length", "length out of range", "bad size"]
      : ["invalid state", "precondition failed", "requirement not met"];
  return `"${excerpt.choose(messages)}"`;
}

/** The site that removes a statement with its lines, unless that leaves an empty block or something unused. */
export function removeStatement({ text, source, library, around }: Excerpt, statement: SyntaxNode): Edit[][] {
  const [before, after] = [text.slice(0, statement.start), text.slice(statement.end)];
  const isUsed = (name: SyntaxNode) => {
    const binding = findBinding(name);
    if (!binding)
      return library.codeOf(around.file).split(new RegExp(String.raw`\b${name.text}\b`)).length > 4;
    const others = (binding.ancestor("block", "function_item") ?? binding).find("identifier");
    return others.some(
      (other) =>
        other.text === name.text &&
        other.start >= binding.end &&
        (other.start < statement.start || other.start >= statement.end) &&
        findBinding(other) === binding &&
        other.role !== "pattern",
    );
  };
  const names = statement.find("identifier").filter((name) => /^\w+$/.test(name.text));
  // rustfmt would put a block that keeps one short expression on one line.
  const left = statement.parent?.named.filter((other) => other !== statement) ?? [];
  const isTooShort =
    left.length === 0 ||
    (left.length === 1 &&
      statement.parent?.parent?.type !== "function_item" &&
      !/;$|\n/.test(left[0]?.text ?? ""));
  if (isTooShort || !names.every(isUsed) || !/^\s*\n/.test(after)) return [];
  if (source.tokens.some(({ kind, end }) => kind === "comment" && end === before.trimEnd().length)) return [];
  const isSetApart = /(\{|\n[ \t\r]*)\r?\n[ \t]*$/.test(before);
  const gap = (isSetApart ? /^\s*\n/ : /^.*\r?\n/).exec(after)?.[0] ?? "";
  return [[remove({ start: before.lastIndexOf("\n") + 1, end: statement.end + gap.length })]];
}
