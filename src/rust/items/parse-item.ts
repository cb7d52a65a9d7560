/**
 * The one parser of items. It reads tokens, so it works inside macros, and no syntax is too new or too old.
 * Labels, reduction, cues, renames and concealment differ only in where they ask it. It answers in indexes:
 *
 *   pub(crate) unsafe fn get<T>(at: usize) -> T where T: Copy { .. }
 *                     |  name                   headerEnd     |    last
 *                     keyword                                 body
 */
import { closesGroup, opensGroup, type Token, type TokenTree, unraw } from "../text/tokens.ts";
import { findInHeader } from "./signature.ts";

const WITH_BODY = ["fn", "impl", "trait", "struct", "enum", "union", "mod", "macro_rules"] as const;
const WITH_VALUE = ["const", "static", "type"] as const;
/** `{` is an `extern` block or a plain one. It and `let` are here because they take attributes as items do. */
const KEYWORDS = [...WITH_BODY, ...WITH_VALUE, "use", "crate", "macro", "let", "{"] as const;
const KINDS_BY_WORD = new Map(KEYWORDS.map((kind) => [kind as string, kind]));
const ENDS_AT_SEMICOLON: readonly string[] = [...WITH_VALUE, "use", "crate", "let"];
const QUALIFIERS = new Set(["pub", "default", "const", "async", "unsafe", "safe", "extern", "auto"]);

/** The items that declare something, and impls. */
export const ITEM_KINDS = [...WITH_BODY, ...WITH_VALUE];
export type ItemKind = (typeof ITEM_KINDS)[number];

export interface ParsedItem {
  readonly kind: (typeof KEYWORDS)[number] | "call";
  /** For a macro call, the start of its path. */
  readonly keyword: number;
  /** Where its name belongs. In a macro, anything may stand there. */
  readonly name: number;
  readonly headerEnd: number;
  /** Its opening bracket or its semicolon. If it is cut short, the end of the group around it. */
  readonly body: number;
  readonly last: number;
}

/** The index of the keyword, if an item's visibility and qualifiers start at `from`. */
export function skipQualifiers({ tokens, endOf, text }: TokenTree, from: number): number {
  let at = from;
  for (;;) {
    const word = text(at);
    const isItemItself = word === "const" && !(text(at + 1) === "fn" || QUALIFIERS.has(text(at + 1)));
    if (word === "$" && /vis/i.test(text(at + 1))) at += 2;
    else if (!QUALIFIERS.has(word) || isItemItself) return at;
    else if (word === "pub" && text(at + 1) === "(") at = endOf(at + 1) + 1;
    else at += word === "extern" && tokens[at + 1]?.kind === "literal" ? 2 : 1;
  }
}

function parseMacroCall({ tokens, endOf, text }: TokenTree, keyword: number): ParsedItem | undefined {
  let bang = tokens[keyword]?.kind === "word" ? keyword + 1 : keyword;
  while (text(bang) === ":") bang += tokens[bang + 1]?.kind === "word" ? 2 : 1;
  const body = bang + 1;
  if (text(bang) !== "!" || !opensGroup(tokens[body]) || text(keyword) === "impl") return undefined;
  return { kind: "call", keyword, name: bang - 1, headerEnd: body, body, last: endOf(body) };
}

/** The item or macro call that has its keyword at this index, if there is one. */
export function parseItem(tree: TokenTree, keyword: number): ParsedItem | undefined {
  const { tokens, endOf, text } = tree;
  const call = parseMacroCall(tree, keyword);
  const kind = KINDS_BY_WORD.get(text(keyword));
  if (call || !kind) return call;
  const endsAtSemicolon = ENDS_AT_SEMICOLON.includes(kind);
  // A macro's rules may stand in any kind of bracket.
  const brackets = kind === "macro_rules" ? ["{", "(", "["] : ["{"];
  const headerEnd = findInHeader(tokens, endOf, keyword, endsAtSemicolon ? ["="] : [...brackets, "where"]);
  const body = findInHeader(tokens, endOf, headerEnd, endsAtSemicolon ? [] : brackets);
  const name = keyword + (["!", "mut", "ref"].includes(text(keyword + 1)) ? 2 : 1);
  return { kind, keyword, name, headerEnd, body, last: closesGroup(tokens[body]) ? body - 1 : endOf(body) };
}

/** The indexes of the generic parameters' names, if a list of them opens at `open`. */
export function findGenericParameters({ tokens, endOf, text }: TokenTree, open: number): number[] {
  const names: number[] = [];
  for (let at = open; text(at) === (at === open ? "<" : ","); ) {
    let name = at + 1;
    while (text(name) === "#") name = endOf(name + 1) + 1;
    names.push(text(name) === "const" ? name + 1 : name);
    at = findInHeader(tokens, endOf, at + 1, [",", ">"]);
  }
  return names;
}

/** The parts of `impl<T: Bound> path::Trait<A> for &Type<T> where ..`. */
export interface ImplHeader {
  /** The indexes of `path` and of `&`. They are equal if it implements no trait. */
  readonly start: number;
  readonly typeStart: number;
  /** From `path` up to `where`. */
  readonly tokens: readonly Token[];
  /** The last names of the two paths: `Trait` and `Type`. */
  readonly trait: Token | undefined;
  readonly type: Token | undefined;
  readonly parameters: ReadonlySet<string>;
}

export function parseImplHeader(tree: TokenTree, { keyword, headerEnd }: ParsedItem): ImplHeader {
  const { tokens, endOf, text } = tree;
  const findLastName = (from: number, past: number) => {
    const path = tokens.slice(from, past);
    const generics = path.findIndex((token) => token.text === "<");
    return path.slice(0, generics < 0 ? undefined : generics).findLast(({ kind }) => kind === "word");
  };
  const start = (text(keyword + 1) === "<" ? findInHeader(tokens, endOf, keyword + 2, [">"]) : keyword) + 1;
  const divider = findInHeader(tokens, endOf, keyword, ["for", "where", "{"]);
  const typeStart = divider < headerEnd ? divider + 1 : start;
  return {
    start,
    typeStart,
    tokens: tokens.slice(start, headerEnd),
    trait: findLastName(start, typeStart - 1),
    type: findLastName(typeStart, headerEnd),
    parameters: new Set(findGenericParameters(tree, keyword + 1).map((at) => unraw(text(at)))),
  };
}
