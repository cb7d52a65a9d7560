// The values of a trial. No type is known, so a plain number stands for whatever the code doesn't build itself.
import type { SyntaxNode } from "../../rust/index.ts";
import { hashText, mix } from "../memorizer/symbols.ts";

/** Integers wrap here, so that a product of two is still exact. */
export const WORD = 2 ** 24;

/** An enum's variant, a struct, a tuple (whose tag is empty) or a range. */
export interface Compound {
  readonly tag: string;
  readonly items: readonly TrialValue[];
}

export interface Closure {
  readonly node: SyntaxNode;
  call(args: readonly TrialValue[]): TrialValue;
}

export type TrialValue = number | Compound | Closure;

export const UNIT: Compound = { tag: "", items: [] };
export const NONE: Compound = { tag: "None", items: [] };
export const some = (value: TrialValue): Compound => ({ tag: "Some", items: [value] });

export const wrap = (value: number) => ((value % WORD) + WORD) % WORD;

export function hashValues(name: string, values: readonly TrialValue[]): number {
  return values.reduce<number>((hash, value) => mix(hash, toNumber(value)), hashText(name));
}

export function toNumber(value: TrialValue): number {
  if (typeof value === "number") return value;
  return "tag" in value ? wrap(hashValues(value.tag, value.items)) : 0;
}

export const isTrue = (value: TrialValue) => toNumber(value) % 2 === 1;

/** The exact result, which may lie outside a word. */
export const OPERATORS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.floor(a / (b || 1)),
  "%": (a, b) => a % (b || 1),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a * 2 ** (b % 24),
  ">>": (a, b) => a >>> (b % 24),
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function operate(operator: string, a: TrialValue, b: TrialValue): number {
  return wrap(Number(OPERATORS[operator]?.(toNumber(a), toNumber(b)) ?? 0));
}
