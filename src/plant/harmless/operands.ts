// What is sure of an expression without a compiler. Where nothing is, an edit leaves it alone.
import { asCall, isLiteral, isUnary, type SyntaxNode, withoutParentheses } from "../../rust/index.ts";
import type { Excerpt } from "./excerpt.ts";
import { INTEGER } from "./library.ts";

const IS_INTEGER = new RegExp(`^${INTEGER}$`);
const SEQUENCE = /^(&('\w+ )?(mut )?)?(\[.*\]|str|String|Vec<.*>)$/;
/** An integer whose type only inference knows. No method can be called on it. */
export const SOME_INTEGER = "{integer}";

export const mentions = (text: string, word: string) =>
  new RegExp(String.raw`(?<!\w|[^.]\.)${word}\b`).test(text);

/** The pattern by which a node's parent gives it new variables. */
function findPattern(node: SyntaxNode): SyntaxNode | undefined {
  const { parent, role } = node;
  if (parent?.type === "closure_expression") return parent.field("parameters");
  if (parent?.type === "match_pattern" || parent?.type === "let_chain") return parent;
  if (parent?.type === "match_arm" || (parent?.type === "for_expression" && role === "body"))
    return parent.field("pattern");
  const condition = role === "consequence" || role === "body" ? parent?.field("condition") : undefined;
  return condition?.type.startsWith("let_") ? condition : undefined;
}

/** What declares `name` as seen from a node: a parameter, a `let`, a pattern, or a macro's call that may. */
export function findBinding(from: SyntaxNode, name = from.text): SyntaxNode | undefined {
  for (let node: SyntaxNode | undefined = from; node; node = node.parent) {
    if (node.type === "function_item")
      return node
        .field("parameters")
        ?.named.find((own) => mentions((own.field("pattern") ?? own).text, name));
    const pattern = findPattern(node);
    if (pattern && mentions(pattern.text, name)) return pattern;
    if (node.parent?.type !== "block") continue;
    for (let earlier = node.previous; earlier; earlier = earlier.previous) {
      const macro = earlier.type === "macro_invocation" ? earlier : earlier.child("macro_invocation");
      const declaring = earlier.type === "let_declaration" ? earlier.field("pattern") : macro;
      if (declaring && mentions(declaring.text, name)) return earlier;
    }
  }
  return undefined;
}

/** The parameter or `let` that declares this variable and no other. */
export function findDeclaration(from: SyntaxNode, name = from.text): SyntaxNode | undefined {
  const binding = findBinding(from, name);
  return binding?.field("pattern")?.text === name ? binding : undefined;
}

const isSequence = (node: SyntaxNode) =>
  node.type === "identifier" && SEQUENCE.test(findDeclaration(node)?.field("type")?.text ?? "");

function findCallType(excerpt: Excerpt, node: SyntaxNode): string | undefined {
  const { name = "", receiver, args = [] } = asCall(node) ?? {};
  const { library } = excerpt;
  const own = library.listReturnTypes(name);
  if (receiver && own.length === 0 && /^(min|max|(wrapping|saturating)_(add|sub|mul))$/.test(name))
    return findIntegerType(excerpt, receiver);
  const isSize = args.length === 0 && (receiver ? /^(len|capacity)$/ : /^(size|align)_of$/).test(name);
  const isOwn = own.length > 0 && (receiver?.type === "self" || node.text.startsWith("Self::"));
  const isKnown = isOwn || (isSize && (!library.hasDependencies || (receiver && isSequence(receiver))));
  const types = isSize ? ["usize", ...own] : own;
  return isKnown && types.every((type) => type === types[0]) ? types[0] : undefined;
}

export function findVariableType(excerpt: Excerpt, from: SyntaxNode, name = from.text): string | undefined {
  const declaration = findDeclaration(from, name);
  const value = declaration?.field("value");
  const type = declaration?.field("type")?.text ?? (value && findIntegerType(excerpt, value));
  return type === SOME_INTEGER || IS_INTEGER.test(type ?? "") ? type : undefined;
}

/** The type of two operands that must have the same one, if it is an integer's. */
export function findSharedType(excerpt: Excerpt, operands: readonly SyntaxNode[]): string | undefined {
  const types = operands.map((operand) => findIntegerType(excerpt, operand));
  const named = types.find((type) => type && type !== SOME_INTEGER);
  return types.every(Boolean) ? (named ?? SOME_INTEGER) : excerpt.library.mixesTypes ? undefined : named;
}

function findType(excerpt: Excerpt, node: SyntaxNode): string | undefined {
  switch (node.type) {
    case "integer_literal":
      return /^(?!0x).*f(32|64)$/.test(node.text)
        ? undefined
        : (new RegExp(`${INTEGER}$`).exec(node.text)?.[0] ?? SOME_INTEGER);
    case "identifier":
      return findVariableType(excerpt, node);
    case "type_cast_expression":
      return node.field("type")?.text;
    case "field_expression":
      return node.named[0]?.type === "self"
        ? excerpt.library.findFieldType(excerpt.owner, node.field("field")?.text ?? "")
        : undefined;
    case "call_expression":
      return findCallType(excerpt, node);
    case "binary_expression": {
      const operator = node.field("operator")?.type ?? "";
      const areKnown = () => node.named.every((operand) => findIntegerType(excerpt, operand));
      return /^[-+]$/.test(operator) || (/^[*/%&|^]$/.test(operator) && areKnown())
        ? findSharedType(excerpt, node.named)
        : undefined;
    }
    default:
      return undefined;
  }
}

/** Its type, if that is surely a primitive integer. */
export function findIntegerType(excerpt: Excerpt, node: SyntaxNode): string | undefined {
  const type = findType(excerpt, withoutParentheses(node));
  if (type === SOME_INTEGER) return type;
  return type && IS_INTEGER.test(type) && !excerpt.library.redefines(type) ? type : undefined;
}

/** Whether it has the same value whatever runs first: a literal, or a variable that is not `mut`. */
export function isFixed(node: SyntaxNode): boolean {
  const declaration = node.type === "identifier" ? findDeclaration(node) : undefined;
  return isLiteral(node) || (declaration !== undefined && !declaration.child("mutable_specifier"));
}

/** Whether it only reads and cannot panic, so that it may be evaluated twice or not at all. */
export function isInert(excerpt: Excerpt, expression: SyntaxNode): boolean {
  const node = withoutParentheses(expression);
  if (isLiteral(node) || /^(scoped_)?identifier$/.test(node.type)) return true;
  if (node.type === "type_cast_expression") return isInert(excerpt, node.named[0] as SyntaxNode);
  if (node.type === "field_expression") return findIntegerType(excerpt, node) !== undefined;
  const { name = "", receiver } = asCall(node) ?? {};
  if (receiver?.type === "self") return excerpt.library.isGetter(excerpt.owner, name);
  return receiver !== undefined && name === "len" && isSequence(receiver);
}

/** Whether it leaves no value to be dropped at the end of its statement, so that it may move to another block. */
export function leavesNoTemporary(excerpt: Excerpt, node: SyntaxNode): boolean {
  const isPlain = (inner: SyntaxNode) => leavesNoTemporary(excerpt, inner);
  const isNamed = (place: SyntaxNode): boolean =>
    /^(identifier|self)$/.test(place.type) ||
    ((place.type === "field_expression" || isUnary(place, "*")) && isNamed(place.named[0] as SyntaxNode));
  const call = asCall(node);
  if (call) return (!call.receiver || isNamed(call.receiver)) && call.args.every(isPlain);
  // A comparison borrows its operands.
  if (/^([=!<>]=|[<>])$/.test(node.field("operator")?.type ?? "") && !findSharedType(excerpt, node.named))
    return node.named.every((side) => isNamed(side) || isInert(excerpt, side));
  if (/^(parenthesized|tuple|unit|binary)_expression$/.test(node.type)) return node.named.every(isPlain);
  return isNamed(node) || isInert(excerpt, node);
}
