import { asCall, respell, type SyntaxNode } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findIntegerType, isFixed, isInert, mentions, SOME_INTEGER } from "../operands.ts";
import { CALL_WIDTH, writeBlock, writeLines, writeMacroCall } from "../writing.ts";

/** The `checked_` call in a value, and the lines that do what the value does on `None`. */
function splitFailure(value: SyntaxNode): { checked: SyntaxNode; failure: string[] } | undefined {
  const tried = value.type === "try_expression" ? value.named[0] : undefined;
  const { name = "", receiver, args = [] } = asCall(tried ?? value) ?? {};
  if (tried) return name.startsWith("checked_") ? { checked: tried, failure: ["return None;"] } : undefined;
  const message = name === "unwrap" ? '"overflow"' : name === "expect" ? args[0]?.text : undefined;
  return receiver && message && /^"[^{}\n]*"$/.test(message)
    ? { checked: receiver, failure: writeMacroCall("panic", [message]) }
    : undefined;
}

export const uncheckedArithmetic: HarmlessEdit = {
  name: "unchecked-arithmetic",
  summary: "Writes `checked_add` and its kin as arithmetic that may wrap, and a test of the result.",
  group: "comparison",
  example: {
    before: `pub fn total(len: usize, extra: usize) -> usize {
    let total = len.checked_add(extra).expect("too long");
    total
}
`,
    after: `pub fn total(len: usize, extra: usize) -> usize {
    let (total, carry) = len.overflowing_add(extra);
    if carry {
        panic!("too long");
    }
    total
}
`,
  },
  *find(excerpt) {
    const parse = (node: SyntaxNode) => {
      const { name = "", receiver, args: [other] = [] } = asCall(node) ?? {};
      const operation = /^checked_(add|sub|mul)$/.exec(name)?.[1];
      const type = receiver && findIntegerType(excerpt, receiver);
      if (!operation || !other || !type || type === SOME_INTEGER || /\n/.test(receiver.text + other.text))
        return undefined;
      return { operation, receiver, other, isUnsigned: type.startsWith("u") };
    };
    for (const statement of excerpt.find("let_declaration")) {
      const [pattern, value] = [statement.field("pattern"), statement.field("value")];
      const { checked, failure = [] } = (value && splitFailure(value)) ?? {};
      const call = checked && parse(checked);
      const flag = excerpt.chooseName(["overflowed", "wrapped", "carry"]);
      const isPlain = pattern?.type === "identifier" && statement.text.startsWith(`let ${pattern.text} =`);
      if (!call || !flag || !isPlain || !toOwnStatement(excerpt, statement)) continue;
      const { operation, receiver, other } = call;
      const write = (binding: string, method: string, test: string) => {
        const lines = [
          `let ${binding} = ${receiver.text}.${method}(${other.text});`,
          ...writeBlock(`if ${test}`, failure),
        ];
        return [respell(statement, writeLines(excerpt, statement, lines))];
      };
      yield write(`(${pattern.text}, ${flag})`, `overflowing_${operation}`, flag);
      const term = [receiver, other].find((side) => isFixed(side) && !mentions(side.text, pattern.text));
      if (operation === "add" && call.isUnsigned && term && findIntegerType(excerpt, term))
        yield write(pattern.text, "wrapping_add", `${pattern.text} < ${term.text}`);
    }
    for (const node of excerpt.find("call_expression")) {
      const call = parse(node);
      if (!call?.isUnsigned || call.operation === "mul" || node.text.includes("\n")) continue;
      if (![call.receiver, call.other].every((side) => isInert(excerpt, side) && !/ as /.test(side.text)))
        continue;
      const [first, second] = [call.receiver.text, call.other.text];
      const spelling =
        call.operation === "add"
          ? `Some(${first}.wrapping_add(${second})).filter(|&sum| sum >= ${first})`
          : `Some(${first}.wrapping_sub(${second})).filter(|_| ${first} >= ${second})`;
      const isShort = spelling.length <= CALL_WIDTH && node.parent?.type !== "field_expression";
      if (isShort && isFixed(call.receiver) && !mentions(first, "sum") && second !== "0")
        yield [respell(node, spelling)];
    }
  },
};
