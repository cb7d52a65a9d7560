import { respell } from "../../../rust/index.ts";
import { findGuards, negate } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { writeHelper } from "../helpers.ts";

export const checkInHelper: HarmlessEdit = {
  name: "check-in-helper",
  summary: "Moves a check, or the condition of a guard, into a private function.",
  group: "extraction",
  example: {
    before: `pub fn remove(index: usize, len: usize) -> usize {
    assert!(index < len);
    len - 1
}
`,
    after: `pub fn remove(index: usize, len: usize) -> usize {
    check_remove(index, len);
    len - 1
}

fn check_remove(index: usize, len: usize) {
    assert!(index < len);
}
`,
  },
  movesCodeOut: true,
  *find(excerpt) {
    for (const { statement, condition, body, message } of findGuards(excerpt)) {
      const indent = excerpt.source.indentAt(statement.start);
      const lines = statement.text.split(/\r?\n/).map((line) => line.replace(indent, ""));
      const prefixes = message ? ["check", "validate"] : ["prepare", "before"];
      const hasLongString = statement
        .find("string_literal", "raw_string_literal")
        .some(({ text }) => text.includes("\n"));
      const whole = !hasLongString && writeHelper(excerpt, { code: statement, lines, prefixes });
      if (whole) yield [respell(statement, `${whole.call};`), whole.definition];

      const leaves = /\b(return|break|continue)\b/.test(body?.text ?? "");
      const opposite = leaves && !whole ? negate(excerpt, condition) : undefined;
      const test =
        opposite &&
        writeHelper(excerpt, {
          code: condition,
          lines: [opposite],
          prefixes: ["can", "should"],
          returns: "bool",
        });
      if (test) yield [respell(condition, `!${test.call}`), test.definition];
    }
  },
};
