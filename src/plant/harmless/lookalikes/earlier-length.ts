import { asCall, isLiteral, rebuild, type SyntaxNode, toExpression } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import type { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findIntegerType, isFixed, mentions } from "../operands.ts";
import { isRawPointer } from "../pointers.ts";

/** Whether it computes a number or a pointer from variables that never change. */
function isLocal(excerpt: Excerpt, node: SyntaxNode): boolean {
  const { name = "", receiver, args = [] } = asCall(node) ?? {};
  if (!receiver) return isLiteral(node) || (isFixed(node) && findIntegerType(excerpt, node) !== undefined);
  return (
    /^(add|sub|offset)$/.test(name) &&
    isFixed(receiver) &&
    isRawPointer(excerpt, receiver) &&
    args.every(isFixed)
  );
}

function setsLength(excerpt: Excerpt, node: SyntaxNode): boolean {
  const place = node.field("left");
  if (place)
    return (
      /^self\.\w+$/.test(place.text) && findIntegerType(excerpt, place) !== undefined && !/\(/.test(node.text)
    );
  return /^\w+\.set_len\([^()]*\)$/.test(node.text);
}

export const earlierLength: HarmlessEdit = {
  name: "earlier-length",
  summary: "Sets a length one statement earlier, before a `let` that neither can affect.",
  example: {
    before: `pub unsafe fn take(bytes: &mut Vec<u8>, start: *mut u8, last: usize) -> u8 {
    let slot = start.add(last);
    bytes.set_len(last);
    slot.read()
}
`,
    after: `pub unsafe fn take(bytes: &mut Vec<u8>, start: *mut u8, last: usize) -> u8 {
    bytes.set_len(last);
    let slot = start.add(last);
    slot.read()
}
`,
  },
  *find(excerpt) {
    for (const first of excerpt.find("let_declaration")) {
      const [pattern, value, second] = [first.field("pattern"), first.field("value"), first.next];
      if (pattern?.type !== "identifier" || !value || !second?.text.endsWith(";")) continue;
      const gap = { start: first.end, end: second.start };
      const isFree = toOwnStatement(excerpt, first) && excerpt.text.slice(gap.start, gap.end).trim() === "";
      if (
        isFree &&
        isLocal(excerpt, value) &&
        setsLength(excerpt, toExpression(second)) &&
        !mentions(second.text, pattern.text)
      )
        yield [rebuild({ start: first.start, end: second.end }, [second, gap, first])];
    }
  },
};
