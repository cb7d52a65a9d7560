import { respell, withoutParentheses } from "../../../rust/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isFixed } from "../operands.ts";
import { asPointerCall, isRawPointer } from "../pointers.ts";
import { CALL_WIDTH, toReceiver } from "../writing.ts";

/** The method of the first argument, and that of the second. */
const METHODS: Readonly<Record<string, readonly string[]>> = {
  copy: ["copy_to", "copy_from"],
  copy_nonoverlapping: ["copy_to_nonoverlapping", "copy_from_nonoverlapping"],
  read: ["read"],
  write: ["write"],
  write_bytes: ["write_bytes"],
  drop_in_place: ["drop_in_place"],
};

export const pointerMethod: HarmlessEdit = {
  name: "pointer-method",
  summary: "Calls a raw pointer's method in place of the function in `ptr`.",
  example: {
    before: `pub unsafe fn shift(start: *mut u8, count: usize) {
    std::ptr::copy(start, start.add(1), count);
}
`,
    after: `pub unsafe fn shift(start: *mut u8, count: usize) {
    start.copy_to(start.add(1), count);
}
`,
  },
  *find(excerpt) {
    // The import of `ptr` must stay in use.
    const count = (code: string) => code.split("ptr::").length - 1;
    const isAbsolute = excerpt.text.includes("::ptr::");
    if (!isAbsolute && count(excerpt.text) < 2 && count(excerpt.library.codeOf(excerpt.around.file)) < 8)
      return;
    for (const node of excerpt.find("call_expression")) {
      const { name = "", args = [] } = asPointerCall(excerpt, node) ?? {};
      for (const [at, method] of (METHODS[name] ?? []).entries()) {
        const receiver = args[at];
        if (!receiver || !isRawPointer(excerpt, receiver) || (at > 0 && !args.slice(0, 2).some(isFixed)))
          continue;
        const others = args
          .filter((other) => other !== receiver)
          .map((other) => withoutParentheses(other).text);
        const call = `${toReceiver(receiver)}.${method}(${others.join(", ")})`;
        if (call.length <= CALL_WIDTH && !node.text.includes("\n")) yield [respell(node, call)];
      }
    }
  },
};
