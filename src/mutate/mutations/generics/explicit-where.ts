import { type Edit, type Part, rebuild, type SyntaxNode } from "../../../rust/index.ts";
import { atEach } from "../../analysis/declarations.ts";
import { findTerminator, GENERIC_ITEMS, listParameters } from "../../analysis/generics.ts";
import { defineMutation } from "../../mutation.ts";
import type { SourceFile } from "../../source-file.ts";

/** Where the predicates go, and the text around them. They go first, which keeps the order that rustc sees. */
function planClause(source: SourceFile, item: SyntaxNode) {
  const line = source.newline + source.indentAt(item.start);
  const clause = item.child("where_clause");
  const first = clause?.named[0];
  if (first) {
    const startsLine = source.lines.lineAt(first.start) > source.lines.lineAt(clause.start);
    const between = `,${startsLine ? source.newline + source.indentAt(first.start) : " "}`;
    return { start: first.start, end: first.start, open: "", between, close: between };
  }
  const terminator = findTerminator(item);
  const start = terminator.previous?.end ?? terminator.start;
  const isBlank = source.text.slice(start, terminator.start).trim() === "";
  return {
    start,
    end: isBlank ? terminator.start : start,
    open: `${clause ? "" : `${line}where`}${line}    `,
    between: `,${line}    `,
    close: terminator.type === ";" ? "" : `,${isBlank ? line : ""}`,
  };
}

export function* moveBounds(source: SourceFile, item: SyntaxNode): Iterable<Edit> {
  const bounded = listParameters(item).flatMap(({ name, bounds }) =>
    bounds && bounds.named.length > 0 ? [{ name: name.text, start: bounds.start, end: bounds.end }] : [],
  );
  if (!bounded[0]) return;
  const { start, end, open, between, close } = planClause(source, item);
  const header = bounded.map((bounds, at) => ({ start: bounds.end, end: bounded[at + 1]?.start ?? start }));
  const predicates = bounded.flatMap(({ name, ...bounds }, at): Part[] => [
    at > 0 ? between : open,
    name,
    bounds,
  ]);
  yield rebuild({ start: bounded[0].start, end }, [...header, ...predicates, close]);
}

export const explicitWhere = defineMutation({
  name: "explicit-where",
  summary: "Moves the bounds of a function's, type's, trait's or impl's parameters into its `where` clause.",
  looksFor: /\b(impl|(fn|struct|enum|trait) (\$ )?\w+) <[^;{(>]{1,200}?\w : (?!:)/,
  example: {
    before: `pub fn boxed<R: std::io::Read + Send + 'static>(reader: R) -> Box<dyn Send> {
    Box::new(reader)
}
`,
    after: `pub fn boxed<R>(reader: R) -> Box<dyn Send>
where
    R: std::io::Read + Send + 'static,
{
    Box::new(reader)
}
`,
  },
  reachesUncheckedCode: true,
  rewrite: (source) => atEach(source, GENERIC_ITEMS, (item) => moveBounds(source, item)),
});
