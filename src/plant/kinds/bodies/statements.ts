import type { SourceFile } from "../../../mutate/index.ts";
import {
  asCall,
  type Edit,
  findTail,
  insert,
  isItemNode,
  mergeSpans,
  rebuild,
  remove,
  type Span,
  type SyntaxNode,
  toExpression,
  toStatement,
  withOwnLines,
} from "../../../rust/index.ts";
import { findInBody } from "./functions.ts";

/** Changes to a function's code. What is `erased` takes its lines with it. */
export interface BodyChange {
  readonly erased?: readonly Span[];
  readonly edits?: readonly Edit[];
}

export const holds = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;

export const listStatements = (block: SyntaxNode | undefined): SyntaxNode[] =>
  (block?.named ?? []).filter(
    (node) => !isItemNode(node) && !/attribute_item|empty_statement/.test(node.type),
  );

export const findAllStatements = (item: SyntaxNode) =>
  findInBody(item, "block")
    .flatMap(listStatements)
    .sort((a, b) => a.start - b.start);

/** The statement that a node is, or is a part of. */
export function findStatement(node: SyntaxNode): SyntaxNode {
  return node.parent && node.parent.type !== "block" ? findStatement(node.parent) : node;
}

export function splitSiblings(statement: SyntaxNode): { before: SyntaxNode[]; after: SyntaxNode[] } {
  const all = listStatements(statement.parent);
  return {
    before: all.filter(({ start }) => start < statement.start),
    after: all.filter(({ start }) => start > statement.start),
  };
}

/** The name of the macro or function that a statement calls, with or without `?`. */
export function nameCallee(statement: SyntaxNode): string {
  const whole = toExpression(statement);
  const call = (whole.type === "try_expression" && whole.named[0]) || whole;
  const path = call.type === "macro_invocation" ? call.field("macro") : undefined;
  return path ? `${(path.field("name") ?? path).text}!` : (asCall(call)?.name ?? "");
}

/** The statement, or the outermost of the `wrappers` that hold nothing else. */
export function withWrappers(statement: SyntaxNode, wrappers: readonly string[]): SyntaxNode {
  const wrapper = statement.parent?.parent;
  const isAll = listStatements(statement.parent).length === 1 && !wrapper?.field("alternative");
  const outer = wrapper && isAll && wrappers.includes(wrapper.type) ? toStatement(wrapper) : undefined;
  return outer ? withWrappers(outer, wrappers) : statement;
}

/** With its attributes, and with the semicolon that the grammar parts from `unsafe { .. };`. */
function spanStatement(statement: SyntaxNode): Span {
  const last = statement.next?.type === "empty_statement" ? statement.next : statement;
  return { start: (statement.attributes[0] ?? statement).start, end: last.end };
}

/** Nothing, where it would leave an empty block. */
export function eraseStatement(statement: SyntaxNode): BodyChange | undefined {
  const whole = withWrappers(statement, ["unsafe_block", "if_expression"]);
  if (listStatements(whole.parent).length === 1) return undefined;
  return { erased: [spanStatement(whole)] };
}

function widenToLines({ text }: SourceFile, { start, end }: Span): Span {
  const comment = /^[ \t]*\/\/[^\r\n]*/.exec(text.slice(end, end + 300))?.[0] ?? "";
  return withOwnLines(text, { start, end: end + comment.length });
}

const isWholeLines = ({ text }: SourceFile, { start, end }: Span) =>
  (start === 0 || text[start - 1] === "\n") && text[end - 1] === "\n";

/** What to remove so that `spans` leave no gap, given that `others` go too. */
export function widenErased(
  source: SourceFile,
  spans: readonly Span[],
  others: readonly Span[] = [],
): Span[] {
  const { text, lines } = source;
  const own = spans.map((span) => {
    const wide = widenToLines(source, span);
    const isShared = wide.start === span.start && wide.end === span.end && text[span.end] === " ";
    return isShared ? { start: span.start, end: span.end + 1 } : wide;
  });
  const between = mergeSpans(own).flatMap(({ end }, at, all) => {
    const gap = { start: end, end: all[at + 1]?.start ?? end };
    return /^\s+$/.test(text.slice(gap.start, gap.end)) && isWholeLines(source, gap) ? gap : [];
  });
  const blanks = mergeSpans([...own, ...between, ...others])
    .filter((run) => isWholeLines(source, run) && own.some((span) => holds(run, span)))
    .flatMap(({ start, end }) => {
      const [above, below] = [lines.lineAt(start) - 1, lines.lineAt(end)];
      const [before, after] = [lines.textOf(above).trim(), lines.textOf(below).trim()];
      if (after === "" && end < text.length && /^$|\{$/.test(before))
        return { start: end, end: lines.span(below + 1).start };
      return before === "" && above > 0 && /^$|^\}/.test(after)
        ? { start: lines.span(above).start, end: start }
        : [];
    });
  return mergeSpans([...own, ...between, ...blanks]);
}

/** Shifts the lines after the first of `span` to the left. */
function dedent(source: SourceFile, span: Span, columns: number): Edit[] {
  const { lines } = source;
  const edits: Edit[] = [];
  for (let line = lines.lineAt(span.start) + 1; columns > 0 && line <= lines.lineAt(span.end); line++) {
    const { start } = lines.span(line);
    if (source.indentAt(start).length >= columns) edits.push(remove({ start, end: start + columns }));
  }
  return edits;
}

/** Cuts `whole` down to one of its parts. */
export function keepOnly(source: SourceFile, whole: Span, part: Span): Edit[] {
  const columns = source.indentAt(part.start).length - source.indentAt(whole.start).length;
  const around = [
    { start: whole.start, end: part.start },
    { start: part.end, end: whole.end },
  ];
  return [...around.filter(({ start, end }) => start < end).map(remove), ...dedent(source, part, columns)];
}

/** Puts what one branch does in place of the whole `if`. */
export function keepBranch(source: SourceFile, choice: SyntaxNode, branch: SyntaxNode): BodyChange {
  const statement = toStatement(choice);
  const [first, ...others] = listStatements(branch);
  if (branch.type !== "block" || choice.parent?.type === "else_clause" || !first)
    return { edits: keepOnly(source, choice, branch) };
  const tail = findTail(branch);
  const isFollowed = statement?.end === choice.end && splitSiblings(statement).after.length > 0;
  const semicolon = tail && isFollowed && !tail.text.endsWith("}") ? [insert(tail.end, ";")] : [];
  const head = { start: choice.start, end: branch.start + 1 };
  const foot = { start: branch.end - 1, end: choice.end };
  if (statement && [head, foot].every((span) => isWholeLines(source, widenToLines(source, span)))) {
    const columns = source.indentAt(first.start).length - source.indentAt(choice.start).length;
    return { erased: [head, foot], edits: [...dedent(source, branch, columns), ...semicolon] };
  }
  const isInline = others.length === 0 && (statement !== undefined || tail !== undefined);
  return {
    edits: isInline
      ? [...semicolon, ...keepOnly(source, choice, spanStatement(first))]
      : keepOnly(source, choice, branch),
  };
}

/** The lines of a statement with the comments right above it. Nothing if it shares a line. */
function findOwnLines(source: SourceFile, statement: SyntaxNode): Span | undefined {
  const { lines } = source;
  const own = widenToLines(source, spanStatement(statement));
  if (!isWholeLines(source, own)) return undefined;
  let line = lines.lineAt(own.start);
  while (/^\s*\/\//.test(lines.textOf(line - 1))) line--;
  return { start: lines.span(line).start, end: own.end };
}

/** Moves a statement to the other side of `past`, which is in the same block. */
export function moveStatement(source: SourceFile, moved: SyntaxNode, past: SyntaxNode): Edit[] | undefined {
  const { before, after } = splitSiblings(moved);
  const isUp = past.start < moved.start;
  const neighbour = (isUp ? before.at(-1) : after[0]) ?? past;
  const [own, near, far] = [moved, neighbour, past].map((one) => findOwnLines(source, one));
  if (!own || !near || !far) return undefined;
  const [upper, lower] = isUp
    ? [{ start: far.start, end: near.end }, own]
    : [own, { start: near.start, end: far.end }];
  const gap = upper.end < lower.start ? [{ start: upper.end, end: lower.start }] : [];
  const last = isUp ? moved : past;
  const isOpen = !/[;}]$/.test(last.text);
  return [
    rebuild({ start: upper.start, end: lower.end }, [lower, ...gap, upper]),
    ...(isOpen ? [insert(last.end, ";")] : []),
  ];
}
