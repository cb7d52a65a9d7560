import type { SyntaxNode } from "../../../rust/index.ts";
import { asComparison, findExit, findGuards, type Guard, MIRRORS, writePassed } from "../conditions.ts";
import type { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findBinding, isFixed } from "../operands.ts";
import { removeStatement } from "../writing.ts";

/** What else holds of two integers, given each operator. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  "<": ["<=", "!="],
  ">": [">=", "!="],
  "==": ["<=", ">="],
};

/** What a guard makes sure of, with each variable named by its declaration. */
function describe(excerpt: Excerpt, guard: Guard): [string, string, string] | undefined {
  const comparison = asComparison(excerpt, guard.condition);
  const operator = writePassed(excerpt, guard)?.split(" ")[1];
  if (!comparison || !operator || !(guard.message || findExit(guard))) return undefined;
  const { left, right } = comparison;
  const identify = (node: SyntaxNode) => `${node.text}@${findBinding(node)?.start}`;
  return isFixed(left) && isFixed(right) ? [identify(left), operator, identify(right)] : undefined;
}

export const droppedRepeatedCheck: HarmlessEdit = {
  name: "dropped-repeated-check",
  summary: "Removes a check that follows from an earlier one.",
  example: {
    before: `pub fn rest(index: usize, len: usize) -> usize {
    assert!(index < len);
    assert!(len >= index);
    len - index
}
`,
    after: `pub fn rest(index: usize, len: usize) -> usize {
    assert!(index < len);
    len - index
}
`,
  },
  *find(excerpt) {
    const known: { fact: string; statement: SyntaxNode }[] = [];
    for (const guard of findGuards(excerpt)) {
      const [left, operator, right] = describe(excerpt, guard) ?? [];
      const { statement } = guard;
      if (!operator) continue;
      const isSure = known.some(
        (earlier) =>
          earlier.fact === `${left} ${operator} ${right}` &&
          earlier.statement.end <= statement.start &&
          statement.end <= (earlier.statement.parent?.end ?? 0),
      );
      if (isSure) yield* removeStatement(excerpt, statement);
      for (const own of [operator, ...(IMPLIED[operator] ?? [])])
        for (const fact of [`${left} ${own} ${right}`, `${right} ${MIRRORS[own] ?? own} ${left}`])
          known.push({ fact, statement });
    }
  },
};
