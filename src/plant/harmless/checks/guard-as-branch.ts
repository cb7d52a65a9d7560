import {
  type Edit,
  findTail,
  isItemNode,
  rebuild,
  respell,
  type SyntaxNode,
  toExpression,
} from "../../../rust/index.ts";
import {
  findExit,
  findGuards,
  findOnlyExpression,
  isPlainCondition,
  negate,
  toOwnStatement,
} from "../conditions.ts";
import type { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { leavesNoTemporary } from "../operands.ts";
import { shiftLines, writeBlock, writeLines } from "../writing.ts";

/** Whether the function ends where the block does, and with its value. */
function endsFunction(excerpt: Excerpt, block: SyntaxNode | undefined): boolean {
  if (block?.parent === excerpt.node) return true;
  const outer = block?.parent?.type === "unsafe_block" ? toOwnStatement(excerpt, block.parent) : undefined;
  return (
    outer?.parent !== undefined &&
    findTail(outer.parent) === block?.parent &&
    endsFunction(excerpt, outer.parent)
  );
}

/** Items would change their scope, and the temporaries of the last expression the time at which they are dropped. */
function mayChangeDepth(excerpt: Excerpt, block: SyntaxNode, statements: readonly SyntaxNode[]): boolean {
  const tail = findTail(block);
  const isPlain = (node: SyntaxNode | undefined): boolean =>
    node?.type === "unsafe_block"
      ? isPlain(findTail(node.named[0] as SyntaxNode))
      : !node || leavesNoTemporary(excerpt, node);
  return statements.length > 0 && !statements.some(isItemNode) && isPlain(tail);
}

function* nestGuards(excerpt: Excerpt): Iterable<Edit[]> {
  for (const guard of findGuards(excerpt)) {
    const { statement, condition } = guard;
    const [exit, opposite, block] = [
      findExit(guard),
      negate(excerpt, condition),
      statement.parent as SyntaxNode,
    ];
    const rest = block.named.filter(({ start }) => start >= statement.end);
    const value = exit?.named[0];
    if (exit?.type !== "return_expression" || !opposite || !endsFunction(excerpt, block)) continue;
    if (!mayChangeDepth(excerpt, block, rest) || (value && !leavesNoTemporary(excerpt, value))) continue;
    const gap = /^\s*?(?=\r?\n[ \t]*\S)/.exec(excerpt.text.slice(statement.end))?.[0];
    const moved = { start: statement.end + (gap?.length ?? 0), end: rest.at(-1)?.end ?? 0 };
    if (gap === undefined || excerpt.text.slice(moved.end, block.end - 1).trim() !== "") continue;
    const close = value ? ["", ...writeBlock("} else", [value.text])] : ["", "}"];
    yield [
      respell({ start: statement.start, end: moved.start }, `if ${opposite} {`),
      rebuild(moved, [moved, writeLines(excerpt, statement, close)]),
      ...shiftLines(excerpt, moved, "in"),
    ];
  }
}

function* flattenBranches(excerpt: Excerpt): Iterable<Edit[]> {
  for (const node of excerpt.find("if_expression")) {
    const statement = toOwnStatement(excerpt, node);
    const [condition, body] = [
      node.field("condition") as SyntaxNode,
      node.field("consequence") as SyntaxNode,
    ];
    const other = node.field("alternative")?.child("block");
    const value = other && findTail(other);
    const isLast = statement?.parent && findTail(statement.parent) === toExpression(statement);
    if (!statement || !isLast || !endsFunction(excerpt, statement.parent) || !isPlainCondition(condition))
      continue;
    const isShort = value && value === findOnlyExpression(other) && !value.text.includes("\n");
    if (
      node.field("alternative") &&
      !(isShort && leavesNoTemporary(excerpt, value) && !/^panic/.test(value.text))
    )
      continue;
    const opposite = negate(excerpt, condition);
    const moved = { start: body.start + 1, end: body.named.at(-1)?.end ?? 0 };
    if (!opposite || !mayChangeDepth(excerpt, body, body.named) || !/^\r?\n/.test(body.text.slice(1)))
      continue;
    const guard = writeBlock(`if ${opposite}`, [value ? `return ${value.text};` : "return;"]);
    yield [
      respell({ start: node.start, end: moved.start }, writeLines(excerpt, statement, guard)),
      rebuild({ start: moved.end, end: node.end }, []),
      ...shiftLines(excerpt, moved, "out"),
    ];
  }
}

export const guardAsBranch: HarmlessEdit = {
  name: "guard-as-branch",
  summary: "Writes an early `return` as an `if` around the rest of the function, or the other way round.",
  group: "branches",
  example: {
    before: `pub fn last(len: usize) -> Option<usize> {
    if len == 0 {
        return None;
    }
    Some(len - 1)
}
`,
    after: `pub fn last(len: usize) -> Option<usize> {
    if len != 0 {
        Some(len - 1)
    } else {
        None
    }
}
`,
  },
  find: (excerpt) => [...nestGuards(excerpt), ...flattenBranches(excerpt)],
};
