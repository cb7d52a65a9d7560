import { asCall, respell, type SyntaxNode, withoutParentheses } from "../../../rust/index.ts";
import { asComparison, findGuards, writeComparison } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findIntegerType, isFixed } from "../operands.ts";
import { writeLines } from "../writing.ts";

const BY_OPERATOR: Readonly<Record<string, readonly string[]>> = {
  "+": ["total", "end", "needed"],
  "-": ["remaining", "rest", "left"],
  "*": ["total", "product"],
};

function listNames(node: SyntaxNode): readonly string[] {
  const word = asCall(node)?.name ?? node.field("field")?.text;
  if (word === undefined) return BY_OPERATOR[node.field("operator")?.type ?? ""] ?? [];
  return /^[a-z][a-z_]*[a-z]$/.test(word) && !asCall(node)?.args.length ? [word, `current_${word}`] : [];
}

export const namedOperand: HarmlessEdit = {
  name: "named-operand",
  summary: "Hoists one side of a check's comparison into a variable.",
  example: {
    before: `pub fn check(bytes: &[u8], index: usize) {
    assert!(index < bytes.len());
}
`,
    after: `pub fn check(bytes: &[u8], index: usize) {
    let len = bytes.len();
    assert!(index < len);
}
`,
  },
  *find(excerpt) {
    for (const { statement, condition } of findGuards(excerpt)) {
      const comparison = asComparison(excerpt, condition);
      const head = excerpt.text.slice(statement.start, condition.start);
      if (!comparison || head.includes("\n")) continue;
      const { left, operator, right } = comparison;
      for (const side of isFixed(left) ? [right] : [left]) {
        const value = withoutParentheses(side);
        const name = excerpt.chooseName(listNames(value));
        // A variable would borrow for longer, or move, what is no integer.
        if (!name || !findIntegerType(excerpt, value)) continue;
        const test = writeComparison(
          side === left ? name : left.text,
          operator,
          side === left ? right.text : name,
        );
        const lines = [`let ${name} = ${value.text};`, head + test];
        yield [
          respell({ start: statement.start, end: condition.end }, writeLines(excerpt, statement, lines)),
        ];
      }
    }
  },
};
