import { isUnary, respell, type SyntaxNode } from "../../../rust/index.ts";
import { asComparison, findGuards, isPlainCondition, negate, toOwnStatement } from "../conditions.ts";
import type { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { writeLines } from "../writing.ts";

const BY_OPERATOR: Readonly<Record<string, readonly string[]>> = {
  "<": ["is_below", "is_less"],
  "<=": ["is_within", "fits"],
  ">": ["is_above", "exceeds"],
  ">=": ["has_reached"],
  "==": ["is_same", "is_equal"],
  "!=": ["differs"],
};

/** Where a fault is a changed operator, twins may get different names. Each is true of its own code. */
function listNames(excerpt: Excerpt, condition: SyntaxNode): readonly string[] {
  const { operator = "", right } = asComparison(excerpt, condition) ?? {};
  if (right?.text === "0")
    return operator === "==" ? ["is_zero"] : /^(>|!=)$/.test(operator) ? ["is_nonzero"] : [];
  const method = /^[\w.]+\.((?:is|has)_\w+)\([^()]*\)$/.exec(condition.text)?.[1];
  return method ? [method] : (BY_OPERATOR[operator] ?? []);
}

export const namedCondition: HarmlessEdit = {
  name: "named-condition",
  summary: "Hoists a condition into a named boolean.",
  group: "extraction",
  example: {
    before: `pub fn check(index: usize, len: usize) {
    assert!(index < len);
}
`,
    after: `pub fn check(index: usize, len: usize) {
    let valid = index < len;
    assert!(valid);
}
`,
  },
  *find(excerpt) {
    const branches = excerpt.find("if_expression").flatMap((node) => {
      const [statement, condition] = [toOwnStatement(excerpt, node), node.field("condition")];
      return statement && condition && node.field("alternative") ? { statement, condition } : [];
    });
    for (const { statement, condition, ...guard } of [...findGuards(excerpt), ...branches]) {
      const head = excerpt.text.slice(statement.start, condition.start);
      if (!isPlainCondition(condition) || head.includes("\n") || condition.type === "identifier") continue;
      const panics = "message" in guard && guard.message !== undefined;
      const isTurned = (panics && head.startsWith("if")) || isUnary(condition, "!");
      const value = isTurned ? negate(excerpt, condition) : condition.text;
      const tested = (isUnary(condition, "!") && condition.named[0]) || condition;
      const forPassing = /[<>]/.test(condition.text) ? ["in_range", "fits", "valid"] : ["ok", "valid"];
      const isPassing = panics && isTurned === head.startsWith("if");
      const name = excerpt.chooseName(isPassing ? forPassing : listNames(excerpt, tested));
      if (!name || !value) continue;
      const lines = [`let ${name} = ${value};`, `${head}${isTurned ? "!" : ""}${name}`];
      yield [respell({ start: statement.start, end: condition.end }, writeLines(excerpt, statement, lines))];
    }
  },
};
