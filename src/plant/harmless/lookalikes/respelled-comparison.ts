import { isLiteral, respell, withoutParentheses } from "../../../rust/index.ts";
import { findComparisons, type IntegerComparison, MIRRORS, writeComparison } from "../conditions.ts";
import type { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { findIntegerType, isFixed, isInert, SOME_INTEGER } from "../operands.ts";
import { toReceiver } from "../writing.ts";

/** Of an unsigned number. */
const NEAR_ZERO: Readonly<Record<string, readonly [string, string][]>> = {
  "!= 0": [
    [">", "0"],
    [">=", "1"],
  ],
  "> 0": [
    ["!=", "0"],
    [">=", "1"],
  ],
  ">= 1": [[">", "0"]],
  "> 1": [[">=", "2"]],
  "<= 1": [["<", "2"]],
  "< 2": [["<=", "1"]],
};

function listSpellings(excerpt: Excerpt, { left, operator, right, type }: IntegerComparison): string[] {
  if (!type.startsWith("u")) return [];
  if (isLiteral(right))
    return (NEAR_ZERO[`${operator} ${right.text}`] ?? []).map((rest) => writeComparison(left.text, ...rest));
  const sides = [left, right];
  const commutes = sides.some(isFixed) || sides.every((side) => isInert(excerpt, side));
  if (!(operator in MIRRORS) || !commutes || isLiteral(left)) return [];
  // As `low < high`, or its opposite.
  const [low, high] = operator === "<" || operator === ">=" ? [left, right] : [right, left];
  const holds = operator.length === 1;
  const takesMethods = (side: typeof left) =>
    toReceiver(side) === side.text && (findIntegerType(excerpt, side) ?? SOME_INTEGER) !== SOME_INTEGER;
  const [lowText, highText] = [low, high].map((side) => withoutParentheses(side).text);
  return [
    takesMethods(low) && `${low.text}.checked_sub(${highText}).${holds ? "is_none" : "is_some"}()`,
    takesMethods(high) && `${high.text}.saturating_sub(${lowText}) ${holds ? ">" : "=="} 0`,
    low === left &&
      /^(i|j|n|at|\w*(index|idx|pos|offset|bit))$/.test(low.text) &&
      `${holds ? "" : "!"}(0..${high.text}).contains(&${low.text})`,
  ].filter((spelling) => spelling !== false);
}

export const respelledComparison: HarmlessEdit = {
  name: "respelled-comparison",
  summary: "Writes a comparison of unsigned numbers with another bound, a subtraction or a range.",
  group: "comparison",
  example: {
    before: `pub fn fits(count: usize, room: usize) -> bool {
    count <= room
}
`,
    after: `pub fn fits(count: usize, room: usize) -> bool {
    room.checked_sub(count).is_some()
}
`,
  },
  find: (excerpt) =>
    findComparisons(excerpt).flatMap((comparison) =>
      listSpellings(excerpt, comparison).map((spelling) => [respell(comparison.node, spelling)]),
    ),
};
