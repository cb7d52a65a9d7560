// Where a program's values vary. A test seldom tries the edge that a check guards, but it often comes near it.
import {
  closesGroup,
  codeTokens,
  listArguments,
  spanTokens,
  type Token,
  toTokenTree,
} from "../../rust/index.ts";
import type { VaryingValue } from "./program.ts";

const MAX_PLACES = 12;
/** These take an element, and any element is as good as another. */
const TAKES_ELEMENT = /^(try_)?push|^(contains|eq|new|from|into|take|step_by|map|drop)$/;

function listEdges(literal: string): string[] {
  const [, digits = "", suffix = ""] = /^(\d[\d_]*)(\w*)$/.exec(literal) ?? [];
  const value = BigInt(digits.replaceAll("_", ""));
  const near = [value, value + 1n, value + 2n, value > 0n ? value - 1n : 0n, 0n, value + 100n];
  return [...new Set(near.map((one) => `${one}${suffix}`)), `!0${suffix}`, `!0${suffix} / 2 + 1`];
}

/** Whether the group that opens at `at` holds a call's arguments or an index. */
function isArgumentList(tokens: readonly Token[], at: number): boolean {
  const [before, open] = [tokens[at - 1], tokens[at]?.text];
  if (open === "[") return before?.kind === "word" && !["in", "mut"].includes(before.text);
  return (
    open === "(" && before?.kind === "word" && /^[a-z]/.test(before.text) && !TAKES_ELEMENT.test(before.text)
  );
}

/** The whole numbers that a test passes to a call or uses as an index, each with its neighbours and the extremes. */
export function findNumbers(source: string): VaryingValue[] {
  const tokens = codeTokens(source);
  const open: number[] = [];
  const found: VaryingValue[] = [];
  for (const [at, token] of tokens.entries()) {
    if ("([{".includes(token.text)) open.push(at);
    else if (closesGroup(token)) open.pop();
    const text = (offset: number) => tokens[at + offset]?.text ?? "";
    const isWhole = /^[(,[=]$|^\.\.$/.test(text(-1) === "." ? text(-2) + text(-1) : text(-1));
    const isNumber = /^\d[\d_]*([ui](size|\d+))?$/.test(token.text);
    if (isNumber && isWhole && isArgumentList(tokens, open.at(-1) ?? 0))
      found.push({ start: token.start, end: token.end, values: listEdges(token.text) });
  }
  return found.slice(0, MAX_PLACES);
}

/** Each `one_of!(..)` of a generated test. */
export function findOneOf(source: string): VaryingValue[] {
  const { tokens, text, endOf } = toTokenTree(codeTokens(source));
  return tokens.flatMap((_, at) => {
    if (text(at) !== "one_of" || text(at + 1) !== "!") return [];
    const values = listArguments(tokens.slice(at + 1, endOf(at + 2) + 1)).map(spanTokens);
    return {
      ...spanTokens(tokens.slice(at, endOf(at + 2) + 1)),
      values: values.map(({ start, end }) => source.slice(start, end)).filter(Boolean),
    };
  });
}
