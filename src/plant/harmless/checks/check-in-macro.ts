import { insert, respell } from "../../../rust/index.ts";
import { findExit, findGuards, writePassed } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { CALL_WIDTH, deepen, writeBlock, writeLines, writeMacroCall, writeMessage } from "../writing.ts";

export const checkInMacro: HarmlessEdit = {
  name: "check-in-macro",
  summary: "Moves what a failed check does into a local macro.",
  group: "extraction",
  example: {
    before: `pub fn last(len: usize) -> Option<usize> {
    if len == 0 {
        return None;
    }
    Some(len - 1)
}
`,
    after: `pub fn last(len: usize) -> Option<usize> {
    macro_rules! verify {
        ($cond:expr) => {
            if !$cond {
                return None;
            }
        };
    }

    verify!(len != 0);
    Some(len - 1)
}
`,
  },
  *find(excerpt) {
    const first = excerpt.node.field("body")?.children[0];
    const name = excerpt.chooseItemName(["ensure", "require", "verify", "precondition"]);
    const start = first && /^\r?\n[ \t]*(?=[^#\s])/.exec(excerpt.text.slice(first.end))?.[0];
    if (!first || !start || !name || excerpt.text.includes("macro_rules")) return;
    const top = { start: first.end + start.length, end: first.end + start.length };
    for (const guard of findGuards(excerpt)) {
      const { statement, condition, message } = guard;
      const passed = writePassed(excerpt, guard);
      const [text = writeMessage(excerpt, condition), ...values] = message ?? [];
      // A macro's body sees none of the function's variables or labels.
      const exit = /^return (None|false|Err\(([A-Z][\w:]*|\(\))\))$/.exec(findExit(guard)?.text ?? "");
      const panics = message && values.length === 0 && /^"[^{}]*"$/.test(text);
      const failure = panics ? writeMacroCall("panic", [text]) : exit && [`${exit[0]};`];
      if (!passed || !failure || passed.length > CALL_WIDTH) continue;
      const rule = ["($cond:expr) => {", ...deepen(writeBlock("if !$cond", failure)), "};"];
      const definition = writeLines(excerpt, top, [...writeBlock(`macro_rules! ${name}`, rule), ""]);
      yield [
        respell(statement, `${name}!(${passed});`),
        insert(top.start, `${definition}\n${excerpt.source.indentAt(top.start)}`),
      ];
    }
  },
};
