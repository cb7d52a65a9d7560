import { isUnary, type SyntaxNode, toExpression, toStatement, withoutParentheses } from "../../rust/index.ts";
import { asMacroCall, type Excerpt } from "./excerpt.ts";
import { findSharedType } from "./operands.ts";
import { toReceiver } from "./writing.ts";

const OPPOSITES: Readonly<Record<string, string>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

export const MIRRORS: Readonly<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** Of two integers. Floats and other partial orders obey none of the laws that the edits use. */
export interface IntegerComparison {
  readonly node: SyntaxNode;
  readonly left: SyntaxNode;
  readonly operator: string;
  readonly right: SyntaxNode;
  readonly type: string;
}

export function asComparison(excerpt: Excerpt, node: SyntaxNode): IntegerComparison | undefined {
  const [left, operator, right] = [
    node.field("left"),
    node.field("operator")?.type ?? "",
    node.field("right"),
  ];
  if (!left || !right || !(operator in OPPOSITES) || node.text.includes("\n")) return undefined;
  const type = findSharedType(excerpt, [left, right]);
  return type ? { node, left, operator, right, type } : undefined;
}

export function findComparisons(excerpt: Excerpt): IntegerComparison[] {
  return excerpt.find("binary_expression").flatMap((node) => asComparison(excerpt, node) ?? []);
}

/** After a cast, `<` would open a list of type arguments. */
export function writeComparison(left: string, operator: string, right: string): string {
  return `${operator === "<" && / as \w+$/.test(left) ? `(${left})` : left} ${operator} ${right}`;
}

/** The opposite of a condition as a person would write it, or nothing if that takes a clumsy `!(..)`. */
export function negate(excerpt: Excerpt, condition: SyntaxNode): string | undefined {
  const node = withoutParentheses(condition);
  const comparison = asComparison(excerpt, node);
  if (comparison)
    return writeComparison(comparison.left.text, OPPOSITES[comparison.operator] ?? "", comparison.right.text);
  const operator = node.field("operator")?.type;
  if (operator === "&&" || operator === "||") {
    const sides = node.named.map((side) => negate(excerpt, side));
    if (sides.includes(undefined)) return undefined;
    return operator === "&&"
      ? sides.join(" || ")
      : sides.map((side) => (side?.includes("||") ? `(${side})` : side)).join(" && ");
  }
  // What `!` turns into a `bool` may be a reference to one, and then the result doesn't compile.
  if (isUnary(node, "!")) return withoutParentheses(node.named[0] as SyntaxNode).text;
  return toReceiver(node) === node.text ? `!${node.text}` : undefined;
}

/** An `assert!`, or an `if` without an `else`, that is a statement of its own. */
export interface Guard {
  readonly statement: SyntaxNode;
  readonly condition: SyntaxNode;
  /** The body of an `if`. */
  readonly body?: SyntaxNode;
  /** The arguments of its panic, if all that it does is panic. */
  readonly message?: readonly string[];
}

/** On one line, with no pattern, and with no braces, which an `if` would take for its own. */
export const isPlainCondition = (node: SyntaxNode) =>
  !node.type.startsWith("let_") && !/[\n{]/.test(node.text);

/** The statement that an expression is, if it has its lines to itself and no attribute. */
export function toOwnStatement({ text, source }: Excerpt, expression: SyntaxNode): SyntaxNode | undefined {
  const statement = toStatement(expression);
  if (!statement || statement.attributes.length > 0) return undefined;
  const before = text.slice(source.lines.span(source.lines.lineAt(statement.start)).start, statement.start);
  return before.trim() === "" && /^[ \t]*(\/\/|\r?\n)/.test(text.slice(statement.end))
    ? statement
    : undefined;
}

export function findOnlyExpression(block: SyntaxNode | undefined): SyntaxNode | undefined {
  const [only, other] = block?.named ?? [];
  return only && !other ? toExpression(only) : undefined;
}

export function findGuards(excerpt: Excerpt): Guard[] {
  return excerpt.find("call_expression", "if_expression").flatMap((node): Guard[] => {
    const statement = toOwnStatement(excerpt, node);
    const macro = asMacroCall(node);
    const condition = macro?.name === "assert" ? macro.args[0] : node.field("condition");
    if (!statement || !condition || !isPlainCondition(condition) || node.field("alternative")) return [];
    const body = node.field("consequence");
    const inner = asMacroCall(findOnlyExpression(body));
    const args = macro ? macro.args.slice(1) : inner?.name === "panic" ? inner.args : undefined;
    if (args?.some(({ text }) => text.includes("\n"))) return [];
    return [{ statement, condition, body, message: args?.map(({ text }) => text) }];
  });
}

/** The `return`, `break` or `continue` that is all of a guard's body. */
export function findExit({ body }: Guard): SyntaxNode | undefined {
  const exit = findOnlyExpression(body);
  return exit && /^(return|break|continue)_expression$/.test(exit.type) && !exit.text.includes("\n")
    ? exit
    : undefined;
}

/** What holds once a guard that panics or leaves is passed. */
export function writePassed(excerpt: Excerpt, { body, condition }: Guard): string | undefined {
  return body ? negate(excerpt, condition) : condition.text;
}
