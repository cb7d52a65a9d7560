import { asCall } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import { asMacroCall } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { removeStatement } from "../writing.ts";

const ONLY_READS = /^(len|capacity|is_empty|is_null|is_some|is_none|is_power_of_two|(size|align)_of|as_ptr)$/;

export const droppedDebugAssert: HarmlessEdit = {
  name: "dropped-debug-assert",
  summary: "Removes a `debug_assert!`, which a release build lacks anyway.",
  example: {
    before: `pub fn room(len: usize, capacity: usize) -> usize {
    debug_assert!(len <= capacity);
    capacity - len
}
`,
    after: `pub fn room(len: usize, capacity: usize) -> usize {
    capacity - len
}
`,
  },
  *find(excerpt) {
    for (const node of excerpt.find("call_expression")) {
      const statement = asMacroCall(node)?.name.startsWith("debug_") && toOwnStatement(excerpt, node);
      const calls = node.find("call_expression", "macro_invocation", "unsafe_block").slice(1);
      if (statement && calls.every((call) => ONLY_READS.test(asCall(call)?.name ?? "")))
        yield* removeStatement(excerpt, statement);
    }
  },
};
