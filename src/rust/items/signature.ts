import { LRUCache } from "lru-cache";
import { codeTokens, groupEnds, type Token } from "../text/tokens.ts";

/** The tokens on one line, spaced as the source spaces them. */
export function spell(tokens: readonly Token[]): string {
  return tokens
    .map((token, index) => {
      const before = tokens[index - 1];
      const tight =
        !before || before.end === token.start || "([<".includes(before.text) || ")]>,".includes(token.text);
      return tight ? token.text : ` ${token.text}`;
    })
    .join("");
}

/**
 * The index of the first token from `from` on, outside all brackets, that is one of `marks`.
 * Angle brackets count as brackets, so this is for headers and types, not for expressions.
 */
export function findInHeader(
  tokens: readonly Token[],
  endOf: (index: number) => number,
  from: number,
  marks: readonly string[],
): number {
  let angles = 0;
  for (let at = from; at < tokens.length; at = endOf(at) + 1) {
    const text = tokens[at]?.text ?? "";
    if ((angles === 0 && marks.includes(text)) || text === ";" || ")]}".includes(text)) return at;
    if (text === "<") angles++;
    if (text === ">" && angles > 0 && tokens[at - 1]?.text !== "-") angles--;
  }
  return tokens.length;
}

function computeKey(signature: string): string {
  const tokens = codeTokens(signature);
  const endOf = groupEnds(tokens);
  let from = 0;
  while (tokens[from]?.text === "#") from = endOf(from + 1) + 1;
  if (tokens[from]?.text === "pub") from = tokens[from + 1]?.text === "(" ? endOf(from + 1) + 1 : from + 1;
  return tokens
    .slice(from, findInHeader(tokens, endOf, from, ["{", "where"]))
    .filter(({ text }, index, header) => text !== "," || !")>".includes(header[index + 1]?.text ?? ")"))
    .map(({ text }) => text)
    .join(" ");
}

/** Scoring meets each header again with every answer, twin and split. */
const recentKeys = new LRUCache<string, string>({
  maxSize: 2 ** 20,
  sizeCalculation: (_, signature) => signature.length + 1,
  memoMethod: computeKey,
});

/**
 * What stays of a header when the ways of writing it are set aside: attributes, visibility,
 * spacing, trailing commas, the `where` clause and the body.
 */
export function signatureKey(signature: string): string {
  return recentKeys.memo(signature);
}
