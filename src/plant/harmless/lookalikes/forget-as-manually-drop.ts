import { asCall, respell } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";

export const forgetAsManuallyDrop: HarmlessEdit = {
  name: "forget-as-manually-drop",
  summary: "Replaces `mem::forget` with a `ManuallyDrop` that is never used.",
  example: {
    before: `pub fn leak(bytes: Vec<u8>) {
    std::mem::forget(bytes);
}
`,
    after: `pub fn leak(bytes: Vec<u8>) {
    let _ = std::mem::ManuallyDrop::new(bytes);
}
`,
  },
  *find(excerpt) {
    if (excerpt.library.redefines("mem")) return;
    for (const node of excerpt.find("call_expression")) {
      const path = /^((?:(?:::)?(?:std|core)::)?mem::)forget\(.*\)$/.exec(node.text)?.[1];
      const statement = toOwnStatement(excerpt, node);
      if (path && statement)
        yield [respell(statement, `let _ = ${path}ManuallyDrop::new(${asCall(node)?.args[0]?.text});`)];
    }
  },
};
