import { asCall, insert, respell, type SyntaxNode } from "../../rust/index.ts";
import { findChecks } from "./bodies/checks.ts";
import { listOperators } from "./bodies/conditions.ts";
import { type DraftFault, defineBodyKind, quote } from "./bodies/define.ts";
import { type FunctionBody, findInBody } from "./bodies/functions.ts";
import { keepOnly } from "./bodies/statements.ts";

const TRUE_MORE_OFTEN: Readonly<Record<string, string>> = { "<": "<=", ">": ">=" };
const TRUE_LESS_OFTEN: Readonly<Record<string, string>> = { "<=": "<", ">=": ">" };

function* shiftComparisons(
  { source }: FunctionBody,
  condition: SyntaxNode,
  toward: boolean,
): Iterable<DraftFault> {
  for (const node of listOperators(condition)) {
    const { previous, next, text } = node;
    const isFull = text === "==" && !toward && /cap|CAP|\bN\b/.test(next?.text ?? "");
    const wrong = isFull ? ">" : (toward ? TRUE_MORE_OFTEN : TRUE_LESS_OFTEN)[text];
    // Among a macro's tokens, only the blank tells a comparison from a type's brackets.
    if (!wrong || source.text[node.start - 1] !== " " || [previous?.text, next?.text].includes("0")) continue;
    const summary = `compares with ${quote(wrong)} where it needs ${quote(text)}`;
    yield { node, edits: [respell(node, wrong)], cause: node, summary };
  }
}

function* loseOne({ source }: FunctionBody, node: SyntaxNode): Iterable<DraftFault> {
  const [left, operator, right] = node.children;
  if (!left || right?.text !== "1" || !["+", "-"].includes(operator?.type ?? "")) return;
  const isBracketed =
    node.parent?.type === "parenthesized_expression" && !/^(binary|type_cast)_/.test(left.type);
  const whole = (isBracketed && node.parent) || node;
  // Without it a length or a counter would never change, which the first use shows.
  const isStep =
    /assignment/.test(whole.parent?.type ?? "") ||
    /^set_\w*len/.test(asCall(node.parent?.parent ?? node)?.name ?? "");
  if (isStep) return;
  const summary = `uses ${quote(left.text)} where it needs ${quote(node.text)}`;
  yield { node, edits: keepOnly(source, whole, left), cause: left, summary };
}

export const offByOne = defineBodyKind({
  name: "off-by-one",
  summary: "A comparison, a range or a count is wrong by one.",
  cwes: ["CWE-193"],
  advisories: ["RUSTSEC-2020-0039", "RUSTSEC-2025-0062"],
  example: {
    before: `pub fn byte_at(bytes: &[u8], index: usize) -> Option<u8> {
    if index >= bytes.len() {
        return None;
    }
    Some(unsafe { *bytes.as_ptr().add(index) })
}
`,
    after: `pub fn byte_at(bytes: &[u8], index: usize) -> Option<u8> {
    if index > bytes.len() {
        return None;
    }
    Some(unsafe { *bytes.as_ptr().add(index) })
}
`,
  },
  *draft(within) {
    const { item, body, unsafeOperations } = within;
    const checks = findChecks(within);
    for (const { condition, topic } of checks)
      if (condition && topic !== "other") yield* shiftComparisons(within, condition.node, condition.passesIf);
    for (const node of findInBody(item, "binary_expression")) yield* loseOne(within, node);
    // A predicate, or the wrapping of a ring's index, may be wrong either way.
    const others = findInBody(item, "if_expression")
      .filter((choice) => !checks.some(({ node }) => node === choice))
      .flatMap((choice) => choice.field("condition") ?? []);
    for (const condition of [...others, ...body.named.slice(-1)])
      for (const toward of [true, false]) yield* shiftComparisons(within, condition, toward);
    if (unsafeOperations.length === 0) return;
    for (const loop of findInBody(item, "while_expression", "for_expression")) {
      const [condition, dots] = [loop.field("condition"), loop.field("value")?.child("..")];
      if (condition) yield* shiftComparisons(within, condition, true);
      if (dots?.next)
        yield { node: dots, edits: [respell(dots, "..=")], cause: dots, summary: "loops once too often" };
    }
    for (const { name, args } of unsafeOperations.flatMap((node) => asCall(node) ?? [])) {
      const count = args.at(-1);
      if (
        name.startsWith("copy") &&
        count?.field("operator")?.type === "-" &&
        count.field("right")?.text !== "1"
      )
        yield {
          node: count,
          edits: [insert(count.end, " + 1")],
          cause: count,
          summary: "copies one element too many",
        };
    }
  },
});
