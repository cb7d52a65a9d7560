import { isLiteral, respell, type SyntaxNode, withoutParentheses } from "../../../rust/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findIntegerType, isFixed, isInert } from "../operands.ts";

const operatorOf = (node: SyntaxNode) => node.field("operator")?.type;

export const regroupedArithmetic: HarmlessEdit = {
  name: "regrouped-arithmetic",
  summary: "Reorders the terms of an unsigned sum or difference. It overflows exactly when it did before.",
  example: {
    before: `pub fn tail(len: usize, index: usize) -> usize {
    len - index - 1
}
`,
    after: `pub fn tail(len: usize, index: usize) -> usize {
    len - (index + 1)
}
`,
  },
  *find(excerpt) {
    for (const node of excerpt.find("binary_expression")) {
      const [left, right] = node.named as [SyntaxNode, SyntaxNode];
      if (node.text.includes("\n") || !findIntegerType(excerpt, node)?.startsWith("u")) continue;
      const operator = operatorOf(node);
      const inner = withoutParentheses(right);
      const areInert = (...terms: SyntaxNode[]) => terms.every((term) => isInert(excerpt, term));
      if (operator === "-" && operatorOf(left) === "-" && areInert(left.named[1] as SyntaxNode, right)) {
        const [first, second] = left.named.map(({ text }) => text);
        yield [respell(node, `${first} - (${second} + ${right.text})`)];
        yield [respell(node, `${first} - ${right.text} - ${second}`)];
      } else if (operator === "-" && operatorOf(inner) === "+" && areInert(...inner.named)) {
        yield [respell(node, [left, ...inner.named].map(({ text }) => text).join(" - "))];
      } else if (
        /^[+*]$/.test(operator ?? "") &&
        !operatorOf(left) &&
        !isLiteral(right) &&
        !/ as /.test(left.text)
      ) {
        if (isFixed(left) || isFixed(right)) yield [respell(node, `${right.text} ${operator} ${left.text}`)];
      }
    }
  },
};
