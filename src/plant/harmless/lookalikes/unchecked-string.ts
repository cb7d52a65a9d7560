import { asCall, respell, type SyntaxNode } from "../../../rust/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isFixed } from "../operands.ts";

export const uncheckedString: HarmlessEdit = {
  name: "unchecked-string",
  summary: "Tests a boundary of a string by slicing it, or validates bytes and then converts them unchecked.",
  example: {
    before: `pub fn check(text: &str, at: usize) {
    assert!(text.is_char_boundary(at));
}
`,
    after: `pub fn check(text: &str, at: usize) {
    assert!(text.get(at..).is_some());
}
`,
  },
  *find(excerpt) {
    const { library } = excerpt;
    if (library.hasDependencies) return;
    for (const node of excerpt.find("call_expression")) {
      const { name, receiver, args: [argument] = [] } = asCall(node) ?? {};
      if (!argument || node.text.includes("\n")) continue;
      if (name === "is_char_boundary" && receiver && !library.redefines(name) && !library.redefines("get")) {
        yield [respell(node, `${receiver.text}.get(${argument.text}..).is_some()`)];
        yield [respell(node, `${receiver.text}.get(..${argument.text}).is_some()`)];
      }
      const path = (node.field("function") as SyntaxNode).text;
      const isStandard =
        /^((std|core)::)?str::from_utf8$/.test(path) && !library.mentions(/\bmod str\b|\(unsafe_code\)/);
      if (
        !isStandard ||
        !isFixed(argument) ||
        node.ancestor("unsafe_block") ||
        /\bunsafe fn\b/.test(excerpt.text)
      )
        continue;
      yield [respell(node, `${node.text}.map(|_| unsafe { ${path}_unchecked(${argument.text}) })`)];
    }
  },
};
