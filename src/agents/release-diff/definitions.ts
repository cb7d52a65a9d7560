import { type Files, getFileText, onceEach, rememberRecent } from "../../platform/index.ts";
import {
  codeTokens,
  findItemsCached,
  firstWhere,
  type Item,
  liesIn,
  type Parse,
  rustFiles,
  type SyntaxNode,
  testCode,
} from "../../rust/index.ts";

/** A function with its body, or the header of an impl, or a type. */
export interface ComparedItem {
  readonly file: string;
  readonly item: Item;
  readonly text: string;
  /** Its tokens, without comments and trailing commas. */
  readonly words: readonly string[];
}

const readItems = rememberRecent((source) => {
  const [tokens, tests] = [codeTokens(source), testCode(source)];
  const indexOf = (offset: number) => firstWhere(tokens, ({ start }) => start >= offset);
  return findItemsCached(source)
    .filter((item) => /^(fn|impl|struct|enum|union)$/.test(item.kind) && !liesIn(tests, item))
    .map((item) => {
      const own = tokens.slice(indexOf(item.start), indexOf(item.end));
      const body = item.kind === "impl" ? own.findIndex(({ text }) => text === "{") : -1;
      const kept = body < 0 ? own : own.slice(0, body);
      const words = kept.filter(
        ({ text }, at) => text !== "," || !/^[)\]}>]?$/.test(kept[at + 1]?.text ?? ""),
      );
      const text = source.slice(item.start, kept.at(-1)?.end) + (body < 0 ? "" : " {}");
      return { item, text, words: words.map((token) => token.text) };
    });
}, 2 ** 23);

export const listComparedItems = onceEach((files: Files): ComparedItem[] =>
  rustFiles(files)
    .filter((file) => !/^(tests|benches|examples)\//.test(file))
    .flatMap((file) => readItems(getFileText(files, file) ?? "").map((found) => ({ ...found, file }))),
);

/** Nothing for what only a macro can read. Offsets count from the item's start. */
export const parseComparedItem = onceEach((parse: Parse) =>
  onceEach(({ text }: ComparedItem): SyntaxNode | undefined => {
    const { root, unparsed } = parse(text);
    return unparsed.length === 0 ? root.named[0] : undefined;
  }),
);
