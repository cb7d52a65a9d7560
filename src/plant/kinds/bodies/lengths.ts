import { asCall, type SyntaxNode, toExpression } from "../../../rust/index.ts";
import { findAllStatements, withWrappers } from "./statements.ts";

const LENGTH =
  /len|size|count|init|filled|used|\b(start|end|head|tail|front|back|left|right|index|idx|pos|cur\w*|top)\b/i;
const DROPS = /\b(drop_in_place|assume_init_drop|drop_\w+|drop)\(/;
const CALLS_BACK =
  /\.(clone|cloned|next|next_back|into_iter|for_each|read|read_exact|into|call|cmp|eq)\(|\b(default|clone)\(/;

/** A statement that says how many elements a container owns. */
export interface LengthUpdate {
  /** With the `unsafe` block that holds nothing else. */
  readonly statement: SyntaxNode;
  readonly update: SyntaxNode;
  /** As far as its text tells. */
  readonly direction: "grows" | "shrinks" | "unknown";
}

export function findLengthUpdates(item: SyntaxNode): LengthUpdate[] {
  return findAllStatements(item).flatMap((statement) => {
    const update = toExpression(statement);
    const target = /assignment/.test(update.type) ? update.field("left") : undefined;
    const isUpdate = target
      ? target.type !== "identifier" && target.type !== "index_expression" && LENGTH.test(target.text)
      : /^(set|inc|dec)\w*_(len|length|size)$/.test(asCall(update)?.name ?? "");
    if (!isUpdate) return [];
    const shrinks = / -=? |[( ]0\)?$|\bdec/.test(update.text);
    const direction = / \+=? |\binc/.test(update.text) ? "grows" : shrinks ? "shrinks" : "unknown";
    return { statement: withWrappers(statement, ["unsafe_block"]), update, direction };
  });
}

export const dropsElements = ({ text }: SyntaxNode) => DROPS.test(text);

/** Whether it may call a closure, an iterator or another trait's method that the caller wrote, which may panic. */
export function runsCallersCode(statement: SyntaxNode): boolean {
  const parameters = statement.ancestor("function_item")?.field("parameters")?.find("identifier") ?? [];
  const callsParameter = (call: SyntaxNode) =>
    parameters.some(({ text }) => text === call.field("function")?.text);
  return (
    CALLS_BACK.test(statement.text.replaceAll(".read()", "")) ||
    statement.find("for_expression").some((loop) => loop.field("value")?.type !== "range_expression") ||
    statement.find("call_expression").some(callsParameter)
  );
}
