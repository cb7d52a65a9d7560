import { asCall, respell, type SyntaxNode } from "../../../rust/index.ts";
import { toOwnStatement } from "../conditions.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { isFixed } from "../operands.ts";
import { asPointerCall, isRawPointer } from "../pointers.ts";
import { deepen, writeLines } from "../writing.ts";

/** The `n` of `base.add(n)`. */
function findDistance(base: SyntaxNode, other: SyntaxNode): SyntaxNode | undefined {
  const { name, receiver, args } = asCall(other) ?? {};
  return isFixed(base) && name === "add" && receiver?.text === base.text ? args?.find(isFixed) : undefined;
}

export const disjointCopy: HarmlessEdit = {
  name: "disjoint-copy",
  summary:
    "Uses `copy_nonoverlapping` when a test shows that the ranges lie apart, and `copy` in its place anywhere.",
  example: {
    before: `pub unsafe fn shift(start: *mut u8, gap: usize, count: usize) {
    std::ptr::copy(start, start.add(gap), count);
}
`,
    after: `pub unsafe fn shift(start: *mut u8, gap: usize, count: usize) {
    if count <= gap {
        std::ptr::copy_nonoverlapping(start, start.add(gap), count);
    } else {
        std::ptr::copy(start, start.add(gap), count);
    }
}
`,
  },
  *find(excerpt) {
    for (const node of excerpt.find("call_expression")) {
      const { path, name, args: [from, to, count] = [] } = asPointerCall(excerpt, node) ?? {};
      if (!from || !to || !count || node.text.includes("\n")) continue;
      if (name === "copy_nonoverlapping")
        yield [respell(node.field("function") as SyntaxNode, `${path}copy`)];
      const distance = findDistance(from, to) ?? findDistance(to, from);
      const statement = toOwnStatement(excerpt, node);
      const own = isFixed(count) ? count.text : excerpt.chooseName(["count", "tail", "moved"]);
      if (name !== "copy" || !distance || !statement || !own || !isRawPointer(excerpt, from)) continue;
      const call = (callee: string) => deepen([`${path}${callee}(${from.text}, ${to.text}, ${own});`]);
      const lines = [
        ...(own === count.text ? [] : [`let ${own} = ${count.text};`]),
        `if ${own} <= ${distance.text} {`,
        ...call("copy_nonoverlapping"),
        "} else {",
        ...call("copy"),
        "}",
      ];
      yield [respell(statement, writeLines(excerpt, statement, lines))];
    }
  },
};
