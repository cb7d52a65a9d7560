// What a library's tokens tell of its types. Tokens, because each case has its own text and a tree costs more.
import { type Files, getFileText, groupBy, memoize, rememberRecent } from "../../platform/index.ts";
import {
  findItemsCached,
  findTargetRoots,
  type Item,
  liesIn,
  listDependencies,
  mergeSpans,
  readManifest,
  type Span,
  sourceFiles,
  testCode,
  toCode,
  tokenize,
} from "../../rust/index.ts";

export const INTEGER = "[iu](?:8|16|32|64|128|size)";
const OPERATOR = "(?:PartialOrd|PartialEq|Add|Sub)";
const MIXED_OPERATOR = new RegExp(
  String.raw`\b${OPERATOR}<(?:&?${INTEGER}\b|[^{;]*>\s+for\s+&?(?:${INTEGER}\b|\$))`,
);

/** An item outside tests and macros. */
export interface LibraryItem {
  readonly file: string;
  readonly item: Item;
  readonly text: string;
}

const readFile = rememberRecent((text) => {
  const tests = testCode(text);
  const { tokens, macros } = toCode(tokenize(text));
  const inMacros = macros.map(
    ({ open, close }): Span => ({
      start: tokens[open]?.start ?? 0,
      end: tokens[close]?.end ?? text.length,
    }),
  );
  const apart = mergeSpans([...tests, ...inMacros]);
  const items = findItemsCached(text).filter((item) => !liesIn(tests, item));
  const kept = tokens.filter((token) => !liesIn(tests, token));
  return {
    items: items.filter((item) => !liesIn(apart, item)),
    functions: items.filter(({ kind }) => kind === "fn"),
    code: kept.map((token, at) => (kept[at - 1]?.end === token.start ? "" : " ") + token.text).join(""),
  };
});

export class Library {
  readonly items: readonly LibraryItem[];
  readonly #code: ReadonlyMap<string, string>;
  readonly #functions: ReadonlyMap<string, Item[]>;
  readonly #byName: ReadonlyMap<string, LibraryItem[]>;
  /** Whether it may meet types that neither it nor the standard library declares. */
  readonly hasDependencies: boolean;

  constructor(readonly files: Files) {
    const manifest = readManifest(files, "the crate");
    const { library } = findTargetRoots(manifest, files);
    const modules = sourceFiles(files, library ? [library] : []).filter(({ role }) => role === "module");
    const read = modules.map(({ file, from }) => {
      const text = getFileText(files, file) ?? "";
      return { file, from, text, ...readFile(text) };
    });
    const isForTests = ({ from }: (typeof read)[number]): boolean => {
      const parent = read.find(({ file }) => file === from?.file);
      if (!from || !parent) return false;
      return isForTests(parent) || !parent.items.some(({ keyword }) => keyword.start === from.offset);
    };
    const own = read.filter((module) => !isForTests(module));
    this.items = own.flatMap(({ file, text, items }) =>
      items.map((item) => ({ file, item, text: text.slice(item.start, item.end) })),
    );
    this.#code = new Map(read.map(({ file, code }) => [file, code]));
    this.#functions = groupBy(
      read.flatMap(({ functions }) => functions),
      ({ name }) => [name],
    );
    this.#byName = groupBy(this.items, ({ item }) => [item.name]);
    this.hasDependencies = listDependencies(manifest).some(
      ([, dependency]) => typeof dependency === "string" || !dependency.optional,
    );
  }

  /** A file without its comments and tests. */
  codeOf(file: string): string {
    return this.#code.get(file) ?? "";
  }

  readonly mentions = memoize(
    (pattern: RegExp) => [...this.#code.values()].some((code) => pattern.test(code)),
    String,
  );

  /** Whether a name of the standard library may mean something else here. */
  redefines(name: string): boolean {
    const declared = String.raw`\b(?:macro_rules ?!|mod|fn|type|struct|as) ${name}\b(?! *[^ ;,}<({=])`;
    const isType = new RegExp(`^${INTEGER}$`).test(name);
    return this.mentions(new RegExp(isType ? String.raw`\b(?:type|struct) ${name}\b` : declared));
  }

  /** Whether what is compared with an integer, or added to one, may be something else. */
  get mixesTypes(): boolean {
    return this.hasDependencies || this.mentions(MIXED_OPERATOR);
  }

  /** What each of its functions of some name returns. */
  listReturnTypes(name: string): string[] {
    return (this.#functions.get(name) ?? []).map(
      ({ signature }) => /\) -> (.+)$/.exec(signature)?.[1] ?? "()",
    );
  }

  /** Whether it has methods of some name, and all of them take `&self`. */
  takesSharedSelf(name: string): boolean {
    return this.#functions.get(name)?.every(({ signature }) => /\(&self[,)]/.test(signature)) ?? false;
  }

  /** The one type that a field has in all the structs of some name. */
  findFieldType(owner: string, field: string): string | undefined {
    const declared = new RegExp(String.raw`(?:^|[{,])\s*(?:pub(?:\([^)]*\))? )?${field}: ([^,\n}]+)`, "m");
    const types = (this.#byName.get(owner) ?? [])
      .filter(({ item }) => item.kind !== "impl")
      .map(({ text }) => declared.exec(text)?.[1]?.trim());
    return types.every((type) => type === types[0]) ? types[0] : undefined;
  }

  listMethods(owner: string, name: string): LibraryItem[] {
    return (this.#byName.get(name) ?? []).filter(
      ({ item }) => item.kind === "fn" && item.parent?.name === owner,
    );
  }

  /** Whether a type's own method only returns a field or a constant. */
  isGetter(owner: string, name: string): boolean {
    const methods = this.listMethods(owner, name);
    const getter = /\(&self\) -> \w+ \{\s*(self\.\w+|[A-Z_]+)( as \w+)?\s*\}$/;
    return methods.length > 0 && methods.every(({ item, text }) => !item.parent?.trait && getter.test(text));
  }
}
