import { asCall, respell } from "../../rust/index.ts";
import { defineBodyKind } from "./bodies/define.ts";

export const overlappingCopy = defineBodyKind({
  name: "overlapping-copy",
  summary: "Elements are shifted with a copy that forbids overlap.",
  cwes: ["CWE-119", "CWE-475"],
  advisories: [],
  example: {
    before: `pub fn shift_left(bytes: &mut [u8; 8]) {
    let first = bytes.as_mut_ptr();
    unsafe { std::ptr::copy(first.add(1), first, 7) }
}
`,
    after: `pub fn shift_left(bytes: &mut [u8; 8]) {
    let first = bytes.as_mut_ptr();
    unsafe { std::ptr::copy_nonoverlapping(first.add(1), first, 7) }
}
`,
  },
  *draft({ unsafeOperations }) {
    for (const node of unsafeOperations) {
      const [call, callee] = [asCall(node), node.field("function")];
      const isCopy = call?.receiver
        ? /^copy_(to|from)$/.test(call.name)
        : /\bptr::copy$/.test(callee?.text ?? "");
      if (!isCopy || !callee || call?.hasTypeArguments) continue;
      const word = callee.field("field") ?? callee.field("name") ?? callee;
      const edits = [respell(word, `${word.text}_nonoverlapping`)];
      yield {
        node,
        edits,
        cause: callee.field("field") ?? callee,
        summary: "copies between ranges that may overlap as if they could not",
      };
    }
  },
});
