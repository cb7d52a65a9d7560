import {
  asCall,
  type Edited,
  findWords,
  followSpan,
  mergeSpans,
  type Span,
  type SyntaxNode,
} from "../../../rust/index.ts";
import type { Fault } from "../../fault.ts";
import type { DraftFault } from "./define.ts";
import {
  type FunctionBody,
  findUnsafeOperations,
  listCallees,
  listFunctions,
  nameOf,
  nameOwner,
} from "./functions.ts";
import { findAllStatements, findStatement, holds } from "./statements.ts";

const ACCESSOR = /^(len|cap|capacity|is_\w+|as_\w*ptr|new)$/;

const toSpan = ({ start, end }: Span): Span => ({ start, end });

/** Of a statement with a block, only what comes before the block: an answer inside it names something else. */
function findHead(node: SyntaxNode): Span {
  const [block] = node.find("block", "match_block");
  return { start: node.start, end: block?.text.includes("\n") ? block.start + 1 : node.end };
}

function isInOtherBranch(node: SyntaxNode, other: SyntaxNode): boolean {
  const fork = node.ancestor("else_clause", "match_arm", "block");
  if (!fork || holds(fork, other)) return false;
  const choice = fork.role === "consequence" || fork.type === "match_arm" ? fork.parent : undefined;
  return (choice !== undefined && holds(choice, other)) || isInOtherBranch(fork, other);
}

/** Those of the functions of its type that it calls or, failing that, that call it. */
function findDistantOperations({ source, sources, item, name }: FunctionBody, from: number): SyntaxNode[] {
  const later = new Set(findWords(source.text.slice(from, item.end)));
  const family = listFunctions(source).filter(
    (other) => other !== item && [nameOwner(other), ""].includes(nameOwner(item)),
  );
  const [below = [], above = []] = [
    family.filter(
      (other) =>
        later.has(nameOf(other)) &&
        !ACCESSOR.test(nameOf(other)) &&
        listCallees(item).includes(nameOf(other)),
    ),
    family.filter((other) => listCallees(other).includes(name)),
  ].map((some) => some.flatMap((other) => findUnsafeOperations(other, sources)));
  return below.length > 0 ? below : above;
}

/** Where a reader who finds the fault would point. */
export function labelFault(
  within: FunctionBody,
  { node, cause, erased }: DraftFault,
  edited: Edited,
): Pick<Fault, "cause" | "accepted"> | undefined {
  const survives = (span: Span) =>
    followSpan(edited, span).some(({ start, end }) => edited.text.slice(start, end).trim() !== "");
  const statement = findStatement(node);
  const heads = findAllStatements(within.item).map(findHead).filter(survives);
  const next = heads.find(({ end }) => end > node.start);
  const previous = heads.findLast(({ end }) => end <= node.start);

  // What is lost in one branch does not reach the others.
  const own = within.unsafeOperations.filter((operation) => survives(findHead(operation)));
  const loop = node.ancestor("for_expression", "while_expression", "loop_expression");
  const later = own.filter(
    (operation) => operation.end > (loop ?? statement).start && !isInOtherBranch(node, operation),
  );
  const operations =
    [later, own].find((some) => some.length > 0) ?? findDistantOperations(within, statement.start);

  const checked = new Set(findWords(node.text.split("{")[0] ?? "").filter((word) => word !== "self"));
  const usesChecked = ({ text }: SyntaxNode) => findWords(text).some((word) => checked.has(word));
  const following = later.filter(({ start }) => start >= statement.start);
  const calls = following.filter((operation) => asCall(operation));
  const reliant =
    calls.find(usesChecked) ??
    calls[0] ??
    following[0] ??
    findAllStatements(within.item).find(
      (other) => other.start >= node.end && usesChecked(other) && !/^(debug_)?assert/.test(other.text),
    );
  const found = cause ?? (reliant && findHead(reliant)) ?? next ?? previous;
  if (!found || !survives(found)) return undefined;

  const isMissing = cause === undefined || erased !== undefined;
  const near = [heads.findLast((head) => holds(head, found)), next, isMissing ? previous : undefined];
  const accepted = [...near.filter((span) => span !== undefined), ...operations.map(findHead)];
  return { cause: toSpan(found), accepted: mergeSpans(accepted.filter(survives)) };
}
