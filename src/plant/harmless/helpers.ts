import { asCall, type Edit, hasModifier, insert, isVariable, type SyntaxNode } from "../../rust/index.ts";
import type { Excerpt } from "./excerpt.ts";
import { findBinding, findVariableType, isFixed, mentions, SOME_INTEGER } from "./operands.ts";
import { writeBlock, writeLines } from "./writing.ts";

/** Calls that are safe and need no bound, whatever they are called on. */
const PLAIN_CALLS = /^(len|capacity|is_empty|is_full|assert|panic)\W?$/;

/** Whether it may use `self` through a new borrow: no earlier variable can point into it. */
function mayReborrow(excerpt: Excerpt, code: SyntaxNode): boolean {
  const isInteger = (earlier: SyntaxNode) =>
    findVariableType(excerpt, earlier.next ?? earlier, earlier.field("pattern")?.text.replace(/\W/g, ""));
  const isOwnLine = !code.ancestor("closure_expression", "match_expression", "for_expression");
  return (
    isOwnLine &&
    excerpt.node
      .find("let_declaration", "let_condition")
      .every((earlier) => earlier.start > code.start || isInteger(earlier))
  );
}

/** The `self` and the integers that some code reads, as parameters. Nothing if it needs anything else. */
function listParameters(excerpt: Excerpt, code: SyntaxNode, onlyReads: boolean): string[] | undefined {
  const { node } = excerpt;
  const names = new Map(
    code
      .find("identifier")
      .filter(isVariable)
      .map((use) => [use.text, use]),
  );
  const parameters: string[] = [];
  for (const [name, use] of names) {
    const binding = findBinding(use);
    if (!binding || binding.start >= code.start) continue;
    const type = findVariableType(excerpt, use);
    if (!type || type === SOME_INTEGER || !isFixed(use)) return undefined;
    parameters.push(`${name}: ${type}`);
  }
  const generics = node.field("type_parameters")?.find("type_identifier", "identifier") ?? [];
  if (generics.some(({ text }) => mentions(code.text, text))) return undefined;
  if (!mentions(code.text, "self")) return parameters;
  const receiver = /^&('\w+ )?(mut )?self$/.exec(node.field("parameters")?.named[0]?.text ?? "");
  if (!receiver || !mayReborrow(excerpt, code)) return undefined;
  const isShared = (call: SyntaxNode) => excerpt.library.takesSharedSelf(asCall(call)?.name ?? "");
  const mayWrite = !onlyReads && (code.text.includes("{") || !code.find("call_expression").every(isShared));
  return [receiver[2] && mayWrite ? "&mut self" : "&self", ...parameters];
}

interface HelperPlan {
  /** What the helper takes over. It may not leave the function. */
  readonly code: SyntaxNode;
  readonly lines: readonly string[];
  /** Each goes before the function's own name. */
  readonly prefixes: readonly string[];
  readonly returns?: string;
}

/** A private function right after this one, and its call. */
export function writeHelper(
  excerpt: Excerpt,
  { code, lines, prefixes, returns }: HelperPlan,
): { call: string; definition: Edit } | undefined {
  const { node, around, owner, source } = excerpt;
  const { parent } = around.item;
  const hasRoom = parent?.kind === "impl" ? parent.trait === undefined : parent?.kind !== "trait";
  const callees = code.find("call_expression").map((call) => call.field("function")?.text.split(".").at(-1));
  const onlyReads =
    callees.every((callee) => PLAIN_CALLS.test(callee ?? "")) && !/[^=!<>]=[^=]/.test(code.text);
  const mayBeUnsafe = hasModifier(node, "unsafe") || code.ancestor("unsafe_block") !== undefined;
  const isSelfContained =
    !/\b(return|break|continue|await|unsafe)\b|\?|\{\w/.test(code.text) &&
    code.find("macro_invocation").length === 0 &&
    node.find("use_declaration", "const_item", "struct_item", "function_item").length === 1 &&
    !(mayBeUnsafe && /\*\w|\*\(/.test(code.text)) &&
    (onlyReads || !(mayBeUnsafe || node.child("where_clause")));
  if (!hasRoom || around.isConditional || !isSelfContained) return undefined;
  const parameters = listParameters(excerpt, code, onlyReads);
  const name = excerpt.chooseItemName(prefixes.map((prefix) => `${prefix}_${around.item.name}`));
  if (!parameters?.length || !name || !/^[a-z]+(_[a-z\d]+)+$/.test(name)) return undefined;
  const args = parameters.flatMap((parameter) => /^(\w+):/.exec(parameter)?.[1] ?? []);
  const path = args.length < parameters.length ? "self." : owner ? "Self::" : "";
  const head = `fn ${name}(${parameters.join(", ")})${returns ? ` -> ${returns}` : ""}`;
  const attributes = excerpt.choose([[], ["#[inline]"]]) ?? [];
  const text = writeLines(excerpt, node, ["", "", ...attributes, ...writeBlock(head, lines)]);
  return {
    call: `${path}${name}(${args.join(", ")})`,
    definition: insert(source.root.named.at(-1)?.end ?? 0, text),
  };
}
