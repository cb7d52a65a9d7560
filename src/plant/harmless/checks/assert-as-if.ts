import { respell } from "../../../rust/index.ts";
import { findGuards, negate } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { writeBlock, writeLines, writeMacroCall, writeMessage } from "../writing.ts";

export const assertAsIf: HarmlessEdit = {
  name: "assert-as-if",
  summary: "Writes an `assert!` as an `if` that panics, or the other way round.",
  example: {
    before: `pub fn check(index: usize, len: usize) {
    assert!(index < len, "no such element");
}
`,
    after: `pub fn check(index: usize, len: usize) {
    if index >= len {
        panic!("no such element");
    }
}
`,
  },
  *find(excerpt) {
    for (const { statement, condition, body, message } of findGuards(excerpt)) {
      const opposite = negate(excerpt, condition);
      if (!message || !opposite) continue;
      const args = message.length > 0 ? message : [writeMessage(excerpt, condition)];
      const lines = body
        ? writeMacroCall("assert", [opposite, ...message])
        : writeBlock(`if ${opposite}`, writeMacroCall("panic", args));
      yield [respell(statement, writeLines(excerpt, statement, lines))];
    }
  },
};
