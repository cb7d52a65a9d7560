import { groupBy, onceEach } from "../../platform/index.ts";
import { codeTokens } from "../text/tokens.ts";
import { findItems, type Item } from "./items.ts";
import { signatureKey } from "./signature.ts";

/** The names that may stand before an item's own in a path. */
function listScopes({ parent }: Item): string[] {
  return parent ? [parent.name, ...(parent.trait ? [parent.trait] : []), ...listScopes(parent)] : [];
}

/** The names in `a::B<T>::c(..)` or `<B as Trait>::c`, generic arguments and what follows the path aside. */
function parsePath(text: string): string[] {
  const tokens = codeTokens(text);
  const names: string[] = [];
  // Only the angle bracket that opens the path holds names of the path.
  let angles = tokens[0]?.text === "<" ? -1 : 0;
  for (const { kind, text: word } of tokens) {
    if (word === "<") angles++;
    else if (word === ">") angles = Math.max(0, angles - 1);
    else if (angles > 0) continue;
    else if (word === "(" || word === "{") break;
    else if (kind === "word" && !["as", "crate", "self", "super", "Self"].includes(word)) names.push(word);
  }
  return names;
}

const HEADER_WORDS = new Set(["pub", "const", "async", "unsafe", "extern", "fn", "impl", "for"]);

const bySignature = onceEach((items: readonly Item[]) =>
  groupBy(items, ({ signature }) => [signatureKey(signature)]),
);

const groupByName = onceEach((items: readonly Item[]) => groupBy(items, ({ name }) => [name]));

/**
 * Finds the items of one file that a text names: all that have its signature, or else the only one
 * that fits its path or name.
 */
export function itemFinder(file: string, items: readonly Item[]): (text: string) => Item[] {
  const byKey = bySignature(items);
  const fileScopes = file.replace(/\.rs$/, "").split("/");
  const byName = groupByName(items);
  const scopesAround = (item: Item) => [...listScopes(item), ...fileScopes];
  // Many types can each have a method of one name.
  const byScope = onceEach((named: Item[]) => groupBy(named, (item) => new Set(scopesAround(item))));

  const byPath = (text: string, kind: Item["kind"] | undefined): Item[] => {
    const scopes = parsePath(text).filter((word) => !HEADER_WORDS.has(word));
    const name = scopes.pop();
    const named = (name !== undefined && byName.get(name)) || [];
    const findUnder = (path: string[]) => {
      const innermost = path.at(-1);
      return (innermost === undefined ? named : (byScope(named).get(innermost) ?? [])).filter(
        (item) =>
          item.kind !== "impl" &&
          (!kind || item.kind === kind) &&
          path.every((scope) => scopesAround(item).includes(scope)),
      );
    };
    let fitting = findUnder(scopes);
    // A full path starts with the crate's name, which no file states.
    const [first = ""] = scopes;
    if (fitting.length === 0 && /^[a-z]/.test(first) && !byName.has(first))
      fitting = findUnder(scopes.slice(1));
    const functions = fitting.filter((item) => item.kind === "fn");
    return functions.length > 0 ? functions : fitting;
  };

  return (text) => {
    const key = signatureKey(text);
    const exact = byKey.get(key);
    if (exact) return exact;
    const [header] = findItems(text);
    let fitting: Item[];
    if (header?.kind === "impl") {
      fitting = (byName.get(header.name) ?? []).filter(
        ({ kind, trait }) => kind === "impl" && trait === header.trait,
      );
    } else if (header) {
      // `fn Type::name(..)` is a path; in any other header only the name is one.
      const path = /\bfn (\S+ (?:< .*? > )?(?:: : \S+ ?)+)/.exec(key.split("(")[0] ?? "")?.[1];
      fitting = byPath(path ?? header.name, header.kind);
    } else {
      fitting = byPath(key, undefined);
    }
    return fitting.length === 1 ? fitting : [];
  };
}
