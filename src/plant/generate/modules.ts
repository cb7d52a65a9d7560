/** The library's modules: what a path means in each, and by which path a user reaches an item. */
import path from "node:path";
import type { SourceFile } from "../../mutate/index.ts";
import type { SyntaxNode } from "../../rust/index.ts";

interface Import {
  readonly segments: readonly string[];
  /** `*` for a glob. */
  readonly name: string;
  readonly isPublic: boolean;
}

export interface LibraryModule {
  readonly parent?: LibraryModule;
  readonly items: SyntaxNode[];
  readonly imports: Import[];
}

export const nameOf = (item: SyntaxNode) => item.field("name")?.text ?? "";

/** What the docs hide is no part of the API, and need not be sound. */
export const isHidden = (item: SyntaxNode) => item.attributes.some(({ text }) => /doc\(hidden/.test(text));

export const isPublic = (item: SyntaxNode) =>
  item.child("visibility_modifier")?.text === "pub" && !isHidden(item);

/** A file without units has no `cfg` to go by, so all of it counts. */
export const isActive = (source: SourceFile, node: SyntaxNode) =>
  source.units.length === 0 || source.isCompiled(node);

export const toSegments = (node: SyntaxNode | undefined) => node?.text.match(/[\w#]+/g) ?? [];

function listImports(tree: SyntaxNode, prefix: readonly string[]): Omit<Import, "isPublic">[] {
  if (tree.type === "use_list") return tree.named.flatMap((part) => listImports(part, prefix));
  if (tree.type === "use_wildcard") return [{ segments: [...prefix, ...toSegments(tree)], name: "*" }];
  const list = tree.field("list");
  if (list) return listImports(list, [...prefix, ...toSegments(tree.field("path"))]);
  const alias = tree.field("alias");
  const segments = [...prefix, ...toSegments(alias ? tree.field("path") : tree)];
  if (segments.at(-1) === "self") segments.pop();
  return [{ segments, name: alias?.text ?? segments.at(-1) ?? "" }];
}

export class ModuleTree {
  /** Every item, with where it stands. */
  readonly homes = new Map<SyntaxNode, { readonly module: LibraryModule; readonly source: SourceFile }>();
  /** The shortest path of each item that users can name. */
  readonly publicPaths = new Map<SyntaxNode, string>();
  readonly #modules = new Map<SyntaxNode, LibraryModule>();
  readonly #root: SyntaxNode;

  /** The root file comes first. */
  constructor(private readonly library: readonly SourceFile[]) {
    const [root] = library;
    if (!root) throw new Error("a library has a root file");
    this.#root = root.root;
    this.#read(root.root, root.root, root, path.posix.dirname(root.path));
    const queue: [SyntaxNode, string][] = [[root.root, "sample"]];
    for (const [owner, prefix] of queue)
      for (const [name, item] of this.#listExports(owner, new Set())) {
        if (this.publicPaths.has(item)) continue;
        this.publicPaths.set(item, `${prefix}::${name}`);
        queue.push([item, `${prefix}::${name}`]);
      }
  }

  #read(owner: SyntaxNode, body: SyntaxNode, source: SourceFile, folder: string, parent?: LibraryModule) {
    const module: LibraryModule = { parent, items: [], imports: [] };
    this.#modules.set(owner, module);
    for (const item of body.named.filter((node) => isActive(source, node))) {
      const tree = item.type === "use_declaration" && item.field("argument");
      if (tree)
        module.imports.push(...listImports(tree, []).map((one) => ({ ...one, isPublic: isPublic(item) })));
      if (!item.type.endsWith("_item") || this.homes.has(item)) continue;
      module.items.push(item);
      this.homes.set(item, { module, source });
      if (item.type !== "mod_item") continue;
      const inner = path.posix.join(folder, nameOf(item));
      const given = item.attributes.flatMap(({ text }) => /^#\[path\s*=\s*"(.*)"/.exec(text)?.[1] ?? []);
      const places = given.map((file) => path.posix.join(path.posix.dirname(source.path), file));
      const file = this.library.find((one) =>
        [...places, `${inner}.rs`, `${inner}/mod.rs`].includes(one.path),
      );
      const inline = item.field("body");
      if (inline) this.#read(item, inline, source, inner, module);
      else if (file) this.#read(item, file.root, file, inner, module);
    }
  }

  #listExports(owner: SyntaxNode, seen: Set<SyntaxNode>): [string, SyntaxNode][] {
    const module = this.#modules.get(owner);
    if (!module || seen.has(owner)) return [];
    seen.add(owner);
    const imported = module.imports
      .filter((one) => one.isPublic)
      .flatMap(({ segments, name }) =>
        this.resolve(module, segments).flatMap((item): [string, SyntaxNode][] =>
          name === "*" ? this.#listExports(item, seen) : [[name, item]],
        ),
      );
    return [
      ...module.items.filter(isPublic).map((item): [string, SyntaxNode] => [nameOf(item), item]),
      ...imported,
    ];
  }

  /** The items of the library that a path names. A module and a function may share a name. */
  resolve(from: LibraryModule, segments: readonly string[], seen = new Set<Import>()): SyntaxNode[] {
    const [first = "", ...rest] = segments;
    if (first === "super") return from.parent ? this.resolve(from.parent, ["self", ...rest], seen) : [];
    if (first === "self" && rest.length > 0) return this.resolve(from, rest, seen);
    if (first === "self") return [...this.#modules].filter(([, one]) => one === from).map(([owner]) => owner);
    let found = first === "crate" ? [this.#root] : this.#lookUp(from, first, seen);
    // In edition 2015 a path starts at the root.
    if (found.length === 0 && rest.length > 0)
      found = this.#lookUp(this.#modules.get(this.#root), first, seen);
    for (const name of rest)
      found = found.flatMap((owner) => this.#lookUp(this.#modules.get(owner), name, seen));
    return found;
  }

  #lookUp(module: LibraryModule | undefined, name: string, seen: Set<Import>): SyntaxNode[] {
    if (!module) return [];
    const follow = (one: Import) => this.resolve(module, one.segments, new Set([...seen, one]));
    const imports = module.imports.filter((one) => !seen.has(one));
    const declared = module.items.filter((item) => nameOf(item) === name);
    const named = imports.filter((one) => one.name === name);
    if (declared.length + named.length > 0) return [...declared, ...named.flatMap(follow)];
    const globs = imports.filter((one) => one.name === "*");
    const further = new Set([...seen, ...globs]);
    return globs
      .flatMap(({ segments }) => this.resolve(module, segments, further))
      .flatMap((owner) => this.#lookUp(this.#modules.get(owner), name, further));
  }
}
