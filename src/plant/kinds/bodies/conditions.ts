import { remove, type Span, type SyntaxNode, spanTokens, withoutParentheses } from "../../../rust/index.ts";
import { type DraftFault, quote } from "./define.ts";
import type { FunctionBody } from "./functions.ts";

// A condition is an expression or, in an assertion, the tokens that the grammar leaves unread.

function listConditionTokens(tree: SyntaxNode): SyntaxNode[] {
  return tree.children.slice(1, tree.child(",")?.index ?? -1);
}

export function spanCondition(condition: SyntaxNode): Span {
  return condition.type === "token_tree" ? spanTokens(listConditionTokens(condition)) : condition;
}

/** Those of its comparisons. Of an assertion, all its tokens. */
export function listOperators(condition: SyntaxNode): SyntaxNode[] {
  if (condition.type === "token_tree") return listConditionTokens(condition);
  const operator = condition.field("operator");
  if (!operator || !["&&", "||"].includes(operator.type)) return operator ? [operator] : [];
  return condition.named.map(withoutParentheses).flatMap(listOperators);
}

/** The operands of a chain of `||` or `&&`, in an expression or in an assertion's first argument. */
function splitOperands(condition: SyntaxNode, operator: string): Span[] {
  if (condition.type !== "token_tree") {
    const [left, right] = [condition.field("left"), condition.field("right")];
    const isChain = left && right && condition.field("operator")?.type === operator;
    return isChain ? [...splitOperands(left, operator), right] : [condition];
  }
  const tokens = listConditionTokens(condition);
  if (tokens.some(({ type }) => type === "||")) return [];
  const cuts = [-1, ...tokens.flatMap(({ type }, at) => (type === operator ? at : [])), tokens.length];
  return cuts.slice(1).map((cut, at) => ({
    start: tokens[(cuts[at] as number) + 1]?.start ?? 0,
    end: tokens[cut - 1]?.end ?? 0,
  }));
}

export function loseOperands({ source }: FunctionBody, node: SyntaxNode, passesIf: boolean): DraftFault[] {
  const operands = splitOperands(node, passesIf ? "&&" : "||");
  if (operands.length < 2) return [];
  return operands.map((operand, at) => {
    const [previous, next] = [operands[at - 1], operands[at + 1] as Span];
    const lost = previous
      ? { start: previous.end, end: operand.end }
      : { start: operand.start, end: next.start };
    const summary = `does not check whether ${quote(source.text.slice(operand.start, operand.end))}`;
    return { node, edits: [remove(lost)], cause: node, summary };
  });
}

/** Where a pattern matches in it. */
export function matchCondition({ source }: FunctionBody, condition: SyntaxNode, pattern: RegExp): Span[] {
  const { start, end } = spanCondition(condition);
  return [...source.text.slice(start, end).matchAll(pattern)].map(({ index, 0: text }) => ({
    start: start + index,
    end: start + index + text.length,
  }));
}
