import {
  asCall,
  type Part,
  rebuild,
  type Span,
  type SyntaxNode,
  withoutParentheses,
} from "../../rust/index.ts";
import { isRefusal } from "./bodies/branches.ts";
import { findChecks, loseChecks } from "./bodies/checks.ts";
import { type DraftFault, defineBodyKind, quote } from "./bodies/define.ts";
import { findInBody } from "./bodies/functions.ts";
import { findNextCall, findUnwrapping } from "./bodies/unwrapping.ts";

const OPERATORS: Readonly<Record<string, string>> = { add: "+", sub: "-", mul: "*" };

/** Arithmetic without its check, and its outermost operator. */
interface PlainArithmetic {
  readonly parts: readonly Part[];
  readonly operator?: string | undefined;
}

const bracket = (parts: readonly Part[], isNeeded: boolean) => (isNeeded ? ["(", ...parts, ")"] : parts);

function toPlain(node: SyntaxNode): PlainArithmetic {
  const bare = withoutParentheses(node);
  return {
    parts: [bare],
    operator: bare.type === "binary_expression" ? bare.field("operator")?.type : undefined,
  };
}

function applyPlainly(left: PlainArithmetic, call: SyntaxNode): PlainArithmetic | undefined {
  const { name = "", args = [] } = asCall(call) ?? {};
  const operator = OPERATORS[/^(?:checked|saturating)_(\w+)$/.exec(name)?.[1] ?? ""];
  if ((name || call.field("name")?.text) === "checked_next_power_of_two")
    return { parts: [...bracket(left.parts, !!left.operator), ".next_power_of_two()"] };
  if (!operator || !args[0]) return undefined;
  const right = toPlain(args[0]);
  const isLoose = ({ operator: inner }: PlainArithmetic) =>
    !!inner && inner !== "*" && (operator === "*" || !"+-".includes(inner));
  const isRightLoose = isLoose(right) || (operator === "-" && !!right.operator && right.operator !== "*");
  return {
    parts: [...bracket(left.parts, isLoose(left)), ` ${operator} `, ...bracket(right.parts, isRightLoose)],
    operator,
  };
}

/** The code that handles an overflow, from the checked value on: `?`, `unwrap`, `match` or `let else`. */
function findHandling(value: SyntaxNode): (Span & { readonly parent?: SyntaxNode | undefined }) | undefined {
  const { parent } = value;
  const fallback = parent?.type === "let_declaration" && parent.field("alternative");
  if (fallback) return { start: value.start, end: fallback.end };
  if (parent?.type !== "match_expression") return findUnwrapping(value);
  const arms = parent.field("body")?.named ?? [];
  const passesOn = arms.some(({ text }) => /^Some\((\w+)\) => \1,?$/.test(text));
  return arms.length === 2 && passesOn && arms.some((arm) => isRefusal(arm.field("value") ?? arm))
    ? parent
    : undefined;
}

function uncheck(first: SyntaxNode): DraftFault | undefined {
  const { name = "", receiver } = asCall(first) ?? {};
  let plain = receiver && applyPlainly(toPlain(receiver), first);
  let last = first;
  for (
    let next = findNextCall(last);
    plain && next && asCall(next)?.name === "and_then";
    next = findNextCall(last)
  ) {
    const step = asCall(next)?.args[0] ?? next;
    plain = applyPlainly(plain, step.field("body") ?? step);
    last = next;
  }
  const whole = name.startsWith("saturating") ? last : findHandling(last);
  if (!plain || !whole || !receiver || receiver.text.includes("\n")) return undefined;
  const { parent } = whole;
  const outer = parent?.type === "binary_expression" ? parent.field("operator") : undefined;
  const isLoose =
    outer &&
    (/^([<>]=?|[=!]=)$/.test(outer.type) || ("+-".includes(outer.type) && outer.start > whole.start));
  const isOperand = !isLoose && /^(binary|field|unary|type_cast|reference)_/.test(parent?.type ?? "");
  const edits = [rebuild(whole, bracket(plain.parts, isOperand && !!plain.operator))];
  const pattern = !parent && last.parent?.field("pattern");
  if (pattern) edits.push(rebuild(pattern, pattern.named.slice(1)));
  return {
    node: first,
    edits,
    cause: withoutParentheses(receiver),
    summary: `lets ${quote(first.text)} wrap around`,
  };
}

/** `more > capacity - len` cannot overflow, but `len + more > capacity` can. */
function rearrange(node: SyntaxNode): DraftFault | undefined {
  const [left, operator, right] = node.children;
  if (!left || !right || !/^[<>]=?$/.test(operator?.type ?? "")) return undefined;
  const [difference, more] = right.field("operator")?.type === "-" ? [right, left] : [left, right];
  const [limit, minus, used] = difference.children;
  if (!limit || !used || minus?.type !== "-" || /literal|binary/.test(more.type + used.type))
    return undefined;
  const [sum, comparison] = [[used, " + ", more], ` ${operator?.type} `];
  const parts = difference === right ? [...sum, comparison, limit] : [limit, comparison, ...sum];
  return {
    node,
    edits: [rebuild(node, parts)],
    cause: node,
    summary: `lets ${quote(`${used.text} + ${more.text}`)} wrap around`,
  };
}

export const wrappingSize = defineBodyKind({
  name: "wrapping-size",
  summary: "The arithmetic on a size wraps around in a release build.",
  cwes: ["CWE-190", "CWE-131"],
  advisories: ["RUSTSEC-2017-0004", "RUSTSEC-2023-0080", "RUSTSEC-2026-0007", "RUSTSEC-2026-0151"],
  example: {
    before: `pub fn part(bytes: &[u8], start: usize, len: usize) -> &[u8] {
    let end = start.checked_add(len).expect("overflow");
    assert!(end <= bytes.len());
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().add(start), len) }
}
`,
    after: `pub fn part(bytes: &[u8], start: usize, len: usize) -> &[u8] {
    let end = start + len;
    assert!(end <= bytes.len());
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().add(start), len) }
}
`,
  },
  *draft(within) {
    yield* findInBody(within.item, "call_expression").flatMap((call) => uncheck(call) ?? []);
    yield* findChecks(within).flatMap(({ condition }) => (condition && rearrange(condition.node)) ?? []);
    yield* loseChecks(within, "overflow");
  },
});
