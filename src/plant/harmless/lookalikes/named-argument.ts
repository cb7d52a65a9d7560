import { asCall, respell } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isFixed } from "../operands.ts";
import { asPointerCall, isRawPointer } from "../pointers.ts";
import { writeLines } from "../writing.ts";

const NAMES: Readonly<Record<string, readonly (readonly string[])[]>> = {
  copy: [
    ["src", "from"],
    ["dst", "to"],
    ["count", "amount"],
  ],
  write: [["slot", "dst"]],
  set: [["new_len", "length"]],
  reserve: [["additional", "extra"]],
};

export const namedArgument: HarmlessEdit = {
  name: "named-argument",
  summary: "Hoists a new length, a count or a pointer out of the call that takes it.",
  example: {
    before: `pub unsafe fn grow(bytes: &mut Vec<u8>, len: usize) {
    bytes.set_len(len + 1);
}
`,
    after: `pub unsafe fn grow(bytes: &mut Vec<u8>, len: usize) {
    let new_len = len + 1;
    bytes.set_len(new_len);
}
`,
  },
  *find(excerpt) {
    for (const node of excerpt.find("call_expression")) {
      const { name = "", receiver, args = [] } = asCall(node) ?? {};
      const takesLength = /^(set_len|reserve(_exact)?)$/.test(name) && /^\w+$/.test(receiver?.text ?? "");
      const statement = toOwnStatement(excerpt, node);
      const at = args.findIndex((argument) => !isFixed(argument));
      const argument = args[at];
      if (
        !(takesLength || asPointerCall(excerpt, node)) ||
        !statement ||
        !argument ||
        node.text.includes("\n")
      )
        continue;
      const variable = excerpt.chooseName(NAMES[name.split("_")[0] ?? ""]?.[at] ?? []);
      const isValue = argument.type === "binary_expression" || isRawPointer(excerpt, argument);
      // A pointer may lead into a temporary, which a `let` would drop before the call.
      const borrowsValue = /\)\.as_|&|[!\u01c3]/.test(argument.text);
      if (!variable || !isValue || borrowsValue || argument.type === "identifier") continue;
      const lines = [
        `let ${variable} = ${argument.text};`,
        excerpt.text.slice(node.start, argument.start) + variable,
      ];
      yield [respell({ start: node.start, end: argument.end }, writeLines(excerpt, statement, lines))];
    }
  },
};
