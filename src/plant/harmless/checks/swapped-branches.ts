import { rebuild, respell, type SyntaxNode } from "../../../rust/index.ts";
import { isPlainCondition, negate } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";

const inside = ({ start, end }: SyntaxNode) => ({ start: start + 1, end: end - 1 });

export const swappedBranches: HarmlessEdit = {
  name: "swapped-branches",
  summary: "Tests the opposite of a condition, and swaps the branches.",
  group: "branches",
  example: {
    before: `pub fn clamp(index: usize, len: usize) -> usize {
    if index < len {
        index
    } else {
        len
    }
}
`,
    after: `pub fn clamp(index: usize, len: usize) -> usize {
    if index >= len {
        len
    } else {
        index
    }
}
`,
  },
  *find(excerpt) {
    for (const node of excerpt.find("if_expression")) {
      const [condition, first] = [node.field("condition"), node.field("consequence")];
      const second = node.field("alternative")?.child("block");
      const opposite = condition && isPlainCondition(condition) && negate(excerpt, condition);
      if (!opposite || !first || !second) continue;
      const middle = { start: first.end - 1, end: second.start + 1 };
      const both = { start: first.start + 1, end: second.end - 1 };
      yield [respell(condition, opposite), rebuild(both, [inside(second), middle, inside(first)])];
    }
  },
};
