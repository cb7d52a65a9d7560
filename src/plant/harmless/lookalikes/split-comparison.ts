import { respell } from "../../../rust/index.ts";
import { asComparison, findGuards, writeComparison } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isInert } from "../operands.ts";
import { writeLines } from "../writing.ts";

const MOVED_BY_ONE: Readonly<Record<string, string>> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

export const splitComparison: HarmlessEdit = {
  name: "split-comparison",
  summary: "Moves a comparison by one, and tests for equality apart.",
  group: "comparison",
  example: {
    before: `pub fn check(index: usize, len: usize) {
    assert!(index < len);
}
`,
    after: `pub fn check(index: usize, len: usize) {
    assert!(index <= len);
    assert!(index != len);
}
`,
  },
  *find(excerpt) {
    for (const { statement, condition, body, message } of findGuards(excerpt)) {
      const { left, operator = "", right } = asComparison(excerpt, condition) ?? {};
      const moved = MOVED_BY_ONE[operator];
      // rustc warns of a comparison with the least or greatest value that is always true.
      const isUsable = (side: typeof condition) => isInert(excerpt, side) && !/^\d|MAX|MIN/.test(side.text);
      if (!moved || !left || !right || !isUsable(left) || !isUsable(right)) continue;
      const isStrict = operator.length === 1;
      const tests = [moved, isStrict ? "!=" : "=="].map((own) => writeComparison(left.text, own, right.text));
      // Two statements ask for both tests to be passed, and each must be the last if it fails.
      const stops = message !== undefined || /^\{\s*return\b[^;]*;\s*\}$/.test(body?.text ?? "");
      if (stops && isStrict === !body && statement.text.endsWith(body ? "}" : ";")) {
        const copies = tests.map((test) => statement.text.replace(condition.text, () => test));
        yield [respell(statement, writeLines(excerpt, statement, copies))];
      } else if (/\b(return|panic|reserve|grow)/.test(body?.text ?? ""))
        yield [respell(condition, tests.join(isStrict ? " && " : " || "))];
    }
  },
};
