import { type Edited, findWords, followSpan, type Span, type SyntaxNode } from "../../../rust/index.ts";
import type { Fault } from "../../fault.ts";
import {
  type FunctionBody,
  findUnsafeOperations,
  listCallees,
  listFunctions,
  nameOf,
  nameOwner,
} from "./functions.ts";
import { findAllStatements, findStatement, holds } from "./statements.ts";

const toSpan = ({ start, end }: Span): Span => ({ start, end });

/** Of a statement with a block, only what comes before the block: an answer inside it names something else. */
function findHead(node: SyntaxNode): Span {
  const [block] = node.find("block", "match_block");
  return { start: node.start, end: block?.text.includes("\n") ? block.start + 1 : node.end };
}

/** Those of the functions of its type that it calls or, failing that, that call it. */
function findDistantOperations({ source, sources, item, name }: FunctionBody, from: number): SyntaxNode[] {
  const later = new Set(findWords(source.text.slice(from, item.end)));
  const family = listFunctions(source).filter(
    (other) => other !== item && [nameOwner(other), ""].includes(nameOwner(item)),
  );
  const [below = [], above = []] = [
    family.filter((other) => later.has(nameOf(other)) && listCallees(item).includes(nameOf(other))),
    family.filter((other) => listCallees(other).includes(name)),
  ].map((some) => some.flatMap((other) => findUnsafeOperations(other, sources)));
  return below.length > 0 ? below : above;
}

/** Where a reader who finds a fault at `node` would point. Without a `cause`, something is missing there. */
export function labelFault(
  within: FunctionBody,
  node: SyntaxNode,
  edited: Edited,
  cause: Span | undefined,
): Pick<Fault, "cause" | "accepted"> | undefined {
  const survives = (span: Span) =>
    followSpan(edited, span).some(({ start, end }) => edited.text.slice(start, end).trim() !== "");
  const statement = findStatement(node);
  const heads = findAllStatements(within.item).map(findHead).filter(survives);
  const next = heads.find(({ start }) => start >= statement.start);
  const previous = heads.findLast(({ start }) => start < statement.start);
  const own = within.unsafeOperations.filter((operation) => survives(findHead(operation)));
  const loop = node.ancestor("for_expression", "while_expression", "loop_expression");
  const later = own.filter(({ end }) => end > (loop ?? statement).start);
  const checked = new Set(findWords(node.text.split("{")[0] ?? "").filter((word) => word !== "self"));
  const following = later.filter(({ start }) => start >= statement.start);
  const reliant =
    following.find(({ text }) => findWords(text).some((word) => checked.has(word))) ?? following[0];
  const found = cause ?? (reliant && findHead(reliant)) ?? next ?? previous;
  if (!found || !survives(found)) return undefined;
  const operations =
    later.length > 0 ? later : own.length > 0 ? own : findDistantOperations(within, statement.start);
  const near = cause
    ? heads.filter((head) => holds(head, cause)).slice(-1)
    : [previous ?? [], next ?? []].flat();
  return {
    cause: toSpan(found),
    accepted: [...near, ...operations.map(findHead)].filter(survives).map(toSpan),
  };
}
