import type { SourceFile } from "../../../mutate/index.ts";
import {
  type Edit,
  firstWhere,
  isDocComment,
  remove,
  type Span,
  type SyntaxNode,
  spanTokens,
  type Token,
} from "../../../rust/index.ts";
import { eraseFailureDocs } from "./docs.ts";
import { listCallees, listFunctions, nameOf, nameOwner } from "./functions.ts";
import { findStatement, listStatements, widenErased } from "./statements.ts";

const ARGUES_SAFETY =
  /safe|sound|check|assert|ensur|guarant|verif|valid|invariant|\bknow|bound|reserv|enough|overflow|overlap|panic|unwind|guard|forg[eo]t|leak|double|twice|infallible|\babove\b|[<>]=?\s/i;

/** Comments on lines that follow each other are one. One that ends a line of code stands alone. */
function groupComments({ tokens, lines }: SourceFile, body: Span): Token[][] {
  const groups: Token[][] = [];
  const isBelow = (token: Token, above: Token) => lines.lineAt(token.start) === lines.lineAt(above.end) + 1;
  const from = firstWhere(tokens, ({ start }) => start > body.start);
  for (let at = from; (tokens[at]?.end ?? Infinity) < body.end; at++) {
    const [token, previous] = [tokens[at] as Token, tokens[at - 1] as Token];
    if (token.kind !== "comment" || isDocComment(token)) continue;
    const group = groups.at(-1);
    const goesOn = group?.at(-1) === previous && isBelow(token, previous);
    if (goesOn && lines.textOf(lines.lineAt(previous.start)).trim() === previous.text.trim())
      group.push(token);
    else groups.push([token]);
  }
  return groups;
}

/** The short functions of the same type that call it, and so fail as it does. */
function findWrappers(source: SourceFile, item: SyntaxNode): SyntaxNode[] {
  return listFunctions(source).filter(
    (other) =>
      other !== item &&
      listStatements(other.field("body")).length === 1 &&
      other.find("if_expression").length === 0 &&
      listCallees(other).includes(nameOf(item)) &&
      nameOwner(other) === nameOwner(item),
  );
}

/**
 * Removes what a fault at `node` could make untrue: the comments on its statement, those in its function that
 * argue for safety, and the docs of panics and errors. It does not depend on the fault, so that a harmless
 * edit can do the same.
 */
export function findCommentEdits(source: SourceFile, node: SyntaxNode): Edit[] {
  const { lines } = source;
  const item = node.ancestor("function_item");
  const body = item?.field("body");
  if (!item || !body) return [];
  const statement = findStatement(node);
  const line = lines.lineAt((statement.attributes[0] ?? statement).start);
  const isDead = (group: readonly Token[]) =>
    [line - 1, line].includes(lines.lineAt(spanTokens(group).end)) ||
    group.some(({ text }) => ARGUES_SAFETY.test(text));
  const dead = groupComments(source, body).filter(isDead).map(spanTokens);
  return [
    ...[item, ...findWrappers(source, item)].flatMap((one) => eraseFailureDocs(source, one)),
    ...widenErased(source, dead).map(remove),
  ];
}
