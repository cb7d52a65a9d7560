import { type SyntaxNode, toExpression, toStatement } from "../../../rust/index.ts";
import type { FunctionBody } from "./functions.ts";
import {
  type BodyChange,
  keepBranch,
  keepOnly,
  listStatements,
  nameCallee,
  splitSiblings,
} from "./statements.ts";

const DIVERGING_CALL = /^(panic|unreachable|bail|abort)|(panic|fail(ed)?|overflow|out_of_\w+|oob)\w*!?$/;

export function diverges(block: SyntaxNode): boolean {
  const last = listStatements(block).at(-1);
  return (
    !!last &&
    (/^(return|break|continue)_/.test(toExpression(last).type) || DIVERGING_CALL.test(nameCallee(last)))
  );
}

/** Whether a branch only reports that nothing could be done. */
export function isRefusal(branch: SyntaxNode): boolean {
  const last = branch.type === "block" ? listStatements(branch).at(-1) : branch;
  if (!last || branch.text.includes("unsafe") || branch.type === "if_expression") return false;
  return (
    /^(return\b ?)?(None\b|Err\(|false\b|&(mut )?\[\]|;|$)/.test(last.text) ||
    DIVERGING_CALL.test(nameCallee(last))
  );
}

/** `if fine { return value; } None` becomes `value`. */
export function keepReturn(
  { source, body }: FunctionBody,
  choice: SyntaxNode,
  branch: SyntaxNode,
): BodyChange | undefined {
  const statement = toStatement(choice);
  const [refusal, ...more] = statement?.parent === body ? splitSiblings(statement).after : [];
  const last = listStatements(branch).at(-1);
  const value = last && toExpression(last).type === "return_expression" && toExpression(last).named[0];
  if (!refusal || more.length > 0 || !isRefusal(refusal) || !value) return undefined;
  const { erased = [], edits = [] } = keepBranch(source, choice, branch);
  return {
    erased: [...erased, refusal],
    edits: [...edits.filter(({ parts }) => parts.length === 0), ...keepOnly(source, last, value)],
  };
}
