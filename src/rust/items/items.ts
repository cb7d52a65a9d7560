// The items that labels and answers name: every one of a file, however deep in functions or macros.

import { rememberRecent } from "../../platform/index.ts";
import {
  closesGroup,
  codeTokens,
  opensGroup,
  type Span,
  spanTokens,
  type Token,
  type TokenTree,
  toTokenTree,
} from "../text/tokens.ts";
import {
  ITEM_KINDS,
  type ItemKind,
  type ParsedItem,
  parseImplHeader,
  parseItem,
  skipQualifiers,
} from "./parse-item.ts";
import { spell } from "./signature.ts";

/** An item that an answer can name. Its span runs from its visibility to its last brace or semicolon. */
export interface Item extends Span {
  readonly kind: ItemKind;
  /** For an impl, the name of its type. */
  readonly name: string;
  /** The trait that an impl implements. */
  readonly trait?: string;
  /** Its header on one line, without the `where` clause. */
  readonly signature: string;
  readonly keyword: Span;
  readonly parent?: Item;
}

/** Nothing for what has no name and is no impl, such as the type `fn(u8)`. `first` is the index of its visibility. */
export function toItem(tree: TokenTree, parsed: ParsedItem, first: number, parent?: Item): Item | undefined {
  const { tokens, text } = tree;
  const kind = ITEM_KINDS.find((candidate) => candidate === parsed.kind);
  const isVariable = text(parsed.name) === "$" && parsed.name + 1 < tokens.length;
  if (!kind || !(kind === "impl" || isVariable || tokens[parsed.name]?.kind === "word")) return undefined;
  const impl = kind === "impl" ? parseImplHeader(tree, parsed) : undefined;
  const { start, end } = spanTokens(tokens.slice(first, parsed.last + 1));
  return {
    kind,
    name: impl ? (impl.type?.text ?? "") : text(parsed.name) + (isVariable ? text(parsed.name + 1) : ""),
    trait: impl && impl.typeStart !== impl.start ? (impl.trait?.text ?? "") : undefined,
    signature: spell(tokens.slice(first, parsed.headerEnd)),
    keyword: spanTokens(tokens.slice(parsed.keyword, parsed.keyword + 1)),
    start,
    end,
    parent,
  };
}

/** `*const T` is a type, though `$(#[$meta])* fn` starts an item. */
function mayStartItem({ tokens, text }: TokenTree, at: number): boolean {
  if (text(at - 1) === "*") return text(at - 2) === ")";
  return at === 0 || text(at - 1) === ";" || opensGroup(tokens[at - 1]) || closesGroup(tokens[at - 1]);
}

/** The items of a file in order, those written inside macros included. */
export function findItems(source: string, tokens: readonly Token[] = codeTokens(source)): Item[] {
  const tree = toTokenTree(tokens);
  const items: Item[] = [];
  let headerEnd = 0;
  for (let at = 0; at < tokens.length; at = Math.max(at + 1, headerEnd)) {
    const { kind, start, text } = tokens[at] as Token;
    if ((kind !== "word" && text !== "$") || !mayStartItem(tree, at)) continue;
    const parsed = parseItem(tree, skipQualifiers(tree, at));
    if (!parsed) continue;
    let parent = items.at(-1);
    while (parent && parent.end <= start) parent = parent.parent;
    const item = toItem(tree, parsed, at, parent);
    if (!item) continue;
    items.push(item);
    // The value of a constant may hold items, and a `where` clause holds none.
    headerEnd = tree.text(parsed.headerEnd) === "=" ? parsed.headerEnd : parsed.body;
  }
  return items;
}

/** For scoring, which meets each file again with every answer and twin. Equal texts share their items. */
export const findItemsCached = rememberRecent<readonly Item[]>((source) => findItems(source));

/** What a finding at `offset` belongs to: the innermost function or else the innermost item, modules aside. */
export function itemAt(items: readonly Item[], offset: number): Item | undefined {
  const around = items.filter(({ kind, start, end }) => kind !== "mod" && start <= offset && offset < end);
  return around.findLast(({ kind }) => kind === "fn") ?? around.at(-1);
}
