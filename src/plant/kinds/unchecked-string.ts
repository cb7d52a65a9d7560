import { asCall, rebuild } from "../../rust/index.ts";
import { loseChecks } from "./bodies/checks.ts";
import { defineBodyKind, quote } from "./bodies/define.ts";
import { findInBody, mayUseUnsafe } from "./bodies/functions.ts";
import { findUnwrapping } from "./bodies/unwrapping.ts";

const UNCHECKED: Readonly<Record<string, string>> = {
  from_utf8: "from_utf8_unchecked",
  from_utf8_mut: "from_utf8_unchecked_mut",
  from_u32: "from_u32_unchecked",
};

export const uncheckedString = defineBodyKind({
  name: "unchecked-string",
  summary: "A string is cut inside a character, or made of bytes that may not be UTF-8.",
  cwes: ["CWE-20"],
  advisories: ["RUSTSEC-2022-0092", "RUSTSEC-2024-0001", "RUSTSEC-2024-0359", "RUSTSEC-2025-0140"],
  example: {
    before: `pub fn shorten(text: &mut String, len: usize) {
    if len < text.len() {
        assert!(text.is_char_boundary(len));
        unsafe { text.as_mut_vec().set_len(len) }
    }
}
`,
    after: `pub fn shorten(text: &mut String, len: usize) {
    if len < text.len() {
        unsafe { text.as_mut_vec().set_len(len) }
    }
}
`,
  },
  *draft(within) {
    yield* loseChecks(within, "string");
    if (!within.source.text.includes("unsafe {")) return;
    for (const node of findInBody(within.item, "call_expression")) {
      const { name = "", args = [] } = asCall(node) ?? {};
      const [callee, list, whole] = [node.field("function"), node.field("arguments"), findUnwrapping(node)];
      const path = callee?.field("path");
      if (
        !Object.hasOwn(UNCHECKED, name) ||
        !path ||
        !list ||
        !whole ||
        (whole.next?.type === ";" && whole.parent?.type === "expression_statement")
      )
        continue;
      const call = [path, `::${UNCHECKED[name]}`, list];
      const edits = [rebuild(whole, mayUseUnsafe(node) ? call : ["unsafe { ", ...call, " }"])];
      yield {
        node,
        edits,
        cause: node,
        summary: `takes ${quote(args[0]?.text ?? "")} for valid text unchecked`,
      };
    }
  },
});
