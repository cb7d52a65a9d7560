/** Offsets are UTF-16 units, as JavaScript slices strings. The end is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Token extends Span {
  /** A keyword is a `word`. Each punctuation mark is a token of its own. */
  readonly kind: "word" | "lifetime" | "literal" | "mark" | "comment";
  readonly text: string;
}

const WORD = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;
const PLAIN_WORDS = new RegExp(`(?!r#)${WORD}`, "gu");
const TOKEN = new RegExp(
  [
    String.raw`(//[^\n]*?(?=\r?\n|$)|/\*)`,
    String.raw`([bc]?r(#*)"[^]*?(?:"\3|$)|[bc]?"[^"\\]*(?:\\[^][^"\\]*)*"?|b?'(?:[^'\\\n]|\\[^][^'\n]{0,9})'`,
    // In `1.max(2)`, `0..1` and `pair.0.1` the dot is no part of a number.
    String.raw`0[xob]\w*|(?<=(?<!\.)\.)\d+|\d[\d_]*(?:\.(?![._\p{XID_Start}])[\d_]*)?(?:[eE][+-]?[\d_]+)?\w*)`,
    `('(?:r#)?${WORD})`,
    `((?:r#)?${WORD})`,
    String.raw`[^\s\u0085\u200e\u200f]`,
  ].join("|"),
  "gu",
);

function endOfBlockComment(source: string, start: number): number {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = start;
  let depth = 0;
  for (let match = delimiter.exec(source); match; match = delimiter.exec(source)) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return delimiter.lastIndex;
  }
  return source.length;
}

/** Every token, comments too. Unlike a parser, it sees inside macros and accepts any text. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    const [text, comment, literal, , lifetime, word] = match;
    if (text === "/*") TOKEN.lastIndex = endOfBlockComment(source, match.index);
    const kind = comment ? "comment" : literal ? "literal" : lifetime ? "lifetime" : word ? "word" : "mark";
    const [start, end] = [match.index, TOKEN.lastIndex];
    tokens.push({ kind, start, end, text: source.slice(start, end) });
  }
  return tokens;
}

export function codeTokens(source: string): Token[] {
  return tokenize(source).filter(({ kind }) => kind !== "comment");
}

export function isDocComment({ kind, text }: Token): boolean {
  return kind === "comment" && /^(\/\/!|\/\/\/(?!\/)|\/\*!|\/\*\*(?![*/]))/.test(text);
}

export function opensGroup(token: Token | undefined): boolean {
  return token?.kind === "mark" && "([{".includes(token.text);
}

export function closesGroup(token: Token | undefined): boolean {
  return token?.kind === "mark" && ")]}".includes(token.text);
}

/** For the index of each opening bracket, that of its closing one. Other indexes map to themselves. */
export function groupEnds(tokens: readonly Token[]): (index: number) => number {
  const ends = Int32Array.from(tokens, (_, index) => index);
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (opensGroup(token)) open.push(index);
    const opening = closesGroup(token) ? open.pop() : undefined;
    if (opening !== undefined) ends[opening] = index;
  });
  return (index) => ends[index] ?? index;
}

/** `r#name` and `name` are one name. */
export function unraw(word: string): string {
  return word.startsWith("r#") ? word.slice(2) : word;
}

/** Everything in any text that could be a name, without `r#`. A format string's `0width$` holds `width`. */
export function wordsIn(text: string): string[] {
  return text.match(PLAIN_WORDS) ?? [];
}
