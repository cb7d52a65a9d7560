// Tokens as numbers. A token's word is its spelling, and its shape is what no renaming changes.
import { type Token, unraw } from "../../rust/index.ts";

/** The shapes of all names and of all literals. Any other token's shape is its word. */
export const [NAME, LITERAL] = [1, 2];

const FIXED_WORDS = new Set(
  `_ as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
   move mut pub ref return self Self static struct super trait true type union unsafe use where while 'static
   bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize`.split(/\s+/),
);

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashText(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

const INTEGER = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)(?:[iu](?:\d+|size))?$/i;

const ESCAPE = /\\(?:x([\da-f]{2})|u\{([\da-f]{1,5})\}|\r?\n\s*|(.))/gi;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/** One spelling for `0x10` and `1_6usize`, for `'\n'` and `'\x0a'`, and for a string on one line or two. */
function plainSpelling(literal: string): string {
  const digits = INTEGER.exec(literal.replaceAll("_", ""))?.[1];
  if (digits) return String(BigInt(digits));
  return literal.replace(ESCAPE, (_, byte, point, letter = "") =>
    byte || point ? String.fromCodePoint(Number.parseInt(byte ?? point, 16)) : (ESCAPED[letter] ?? letter),
  );
}

export function hashWord({ kind, text }: Token): number {
  return hashText(kind === "literal" ? plainSpelling(text) : unraw(text));
}

export function hashShape({ kind, text }: Token): number {
  if (kind === "literal") return LITERAL;
  return kind === "mark" || FIXED_WORDS.has(text) ? hashText(text) : NAME;
}

/** Adds a hash of each run of `length` symbols. Fewer symbols than that are one run. */
export function addRuns(found: number[], symbols: Int32Array, length: number): void {
  for (let start = 0; start <= Math.max(0, symbols.length - length); start++) {
    let hash = length;
    for (let at = start; at < start + length; at++) hash = mix(hash, symbols[at] ?? 0);
    found.push(hash);
  }
}

/** Sorted, and each once. */
export function toSortedSet(values: readonly number[]): Int32Array {
  return new Int32Array(values).sort().filter((value, at, all) => at === 0 || value !== all[at - 1]);
}

/** How many members two sorted lists share. */
export function sharedBy(one: ArrayLike<number>, other: ArrayLike<number>): number {
  let [at, to, shared] = [0, 0, 0];
  while (at < one.length && to < other.length) {
    const difference = (one[at] as number) - (other[to] as number);
    if (difference <= 0) at++;
    if (difference >= 0) to++;
    if (difference === 0) shared++;
  }
  return shared;
}
