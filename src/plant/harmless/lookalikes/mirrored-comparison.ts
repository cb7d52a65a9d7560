import { isLiteral, respell } from "../../../rust/index.ts";
import { findComparisons, MIRRORS, writeComparison } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isFixed, isInert } from "../operands.ts";

export const mirroredComparison: HarmlessEdit = {
  name: "mirrored-comparison",
  summary: "Swaps the sides of a comparison.",
  example: {
    before: `pub fn fits(index: usize, len: usize) -> bool {
    index < len
}
`,
    after: `pub fn fits(index: usize, len: usize) -> bool {
    len > index
}
`,
  },
  *find(excerpt) {
    for (const { node, left, operator, right } of findComparisons(excerpt)) {
      const sides = [left, right];
      const commutes = sides.some(isFixed) || sides.every((side) => isInert(excerpt, side));
      if (commutes && !isLiteral(right))
        yield [respell(node, writeComparison(right.text, MIRRORS[operator] ?? operator, left.text))];
    }
  },
};
