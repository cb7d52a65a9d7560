/** Reads the functions that safe code outside the library can call. */
import type { SourceFile } from "../../mutate/index.ts";
import { memoize, onceEach } from "../../platform/index.ts";
import { hasModifier, type SyntaxNode } from "../../rust/index.ts";
import { isActive, isHidden, isPublic, ModuleTree, nameOf, toSegments } from "./modules.ts";
import { findStdPath, type RustType, substitute, type TypeBindings, toType, UNIT, UNKNOWN } from "./types.ts";

export interface Generics {
  /** By `$name`, each with its default. A constant always has one. */
  readonly parameters: ReadonlyMap<string, RustType | undefined>;
  readonly bounds: readonly { readonly type: RustType; readonly bound: RustType }[];
}

export interface ApiImpl {
  readonly node: SyntaxNode;
  readonly generics: Generics;
  readonly owner: RustType;
  readonly trait?: RustType;
  /** By `::name`. */
  readonly associated: TypeBindings;
}

export interface ApiFunction {
  readonly node: SyntaxNode;
  /** For a free function, its path. */
  readonly name: string;
  readonly impl?: ApiImpl;
  /** Those of its `impl` too. */
  readonly generics: Generics;
  /** A receiver is the first, and is named `self`. */
  readonly parameters: readonly { readonly name: string; readonly type: RustType }[];
  readonly output: RustType;
}

const TYPE_ITEMS = ["struct_item", "enum_item", "union_item", "trait_item", "type_item"];
/** The value of every constant parameter: a capacity that a few calls exhaust. */
export const CAPACITY = toType("4");

const listParameters = (item: SyntaxNode) =>
  (item.field("type_parameters")?.named ?? []).filter(({ type }) => /^(type|const)_parameter$/.test(type));

const join = (outer: Generics, inner: Generics): Generics => ({
  parameters: new Map([...outer.parameters, ...inner.parameters]),
  bounds: [...outer.bounds, ...inner.bounds],
});

export class PublicApi {
  readonly impls: ApiImpl[] = [];
  readonly functions: ApiFunction[] = [];
  /** Types and traits, by their name as a `RustType`. */
  readonly declarations = new Map<string, SyntaxNode>();
  /** The path of the crate whose types are lengths, if the library uses it. */
  readonly typenum: string;
  readonly #tree: ModuleTree;

  /** The root file comes first. */
  constructor(library: readonly SourceFile[]) {
    this.#tree = new ModuleTree(library);
    const root = library[0]?.text ?? "";
    const via = library.some(({ text }) => text.includes("generic_array::")) ? "generic_array::" : "";
    this.typenum = `${/pub (use|extern crate) [^;]*\btypenum\b(?!::)/.test(root) ? "sample::" : via}typenum`;
    const items = [...this.#tree.homes.keys()];
    for (const item of items.filter(({ type }) => TYPE_ITEMS.includes(type)))
      this.declarations.set(this.#identify(item), item);
    for (const item of items) {
      const path = this.#tree.publicPaths.get(item);
      if (item.type === "impl_item" && !item.child("!")) this.#addImpl(item);
      else if (path && item.type === "function_item") this.#addFunction(item, path);
      else if (path && /^(struct|enum)_item$/.test(item.type)) this.#addDerived(item, path);
    }
  }

  #identify(item: SyntaxNode): string {
    return this.#tree.publicPaths.get(item) ?? `private::${item.start}::${nameOf(item)}`;
  }

  #addImpl(node: SyntaxNode): void {
    const owner = this.#readType(node.field("type"));
    const self: TypeBindings = new Map([["$Self", owner]]);
    const trait = node.field("trait") && substitute(this.#readType(node.field("trait")), self);
    const source = this.#tree.homes.get(node)?.source;
    const members = (node.field("body")?.named ?? []).filter((member) => source && isActive(source, member));
    const associated: TypeBindings = new Map(
      members
        .filter(({ type }) => type === "type_item")
        .map((member) => [`::${nameOf(member)}`, substitute(this.#readType(member.field("type")), self)]),
    );
    const impl = { node, generics: this.#readGenerics(node, self), owner, trait, associated };
    this.impls.push(impl);
    const isKnown = !trait || trait.name.startsWith("sample::") || findStdPath(trait.name);
    if (!isKnown || owner.name.startsWith("private::")) return;
    for (const member of members.filter((one) => trait || isPublic(one)))
      this.#addFunction(member, nameOf(member), impl, self);

    const declaration = trait && this.declarations.get(trait.name);
    if (!declaration) return;
    for (const [at, parameter] of listParameters(declaration).entries())
      self.set(`$${nameOf(parameter)}`, trait.args[at] ?? UNKNOWN);
    for (const provided of declaration.field("body")?.named ?? [])
      if (!members.some((member) => nameOf(member) === nameOf(provided)))
        this.#addFunction(provided, nameOf(provided), impl, self);
  }

  #addDerived(node: SyntaxNode, path: string): void {
    const generics = this.#readGenerics(node, new Map());
    const owner = toType(path, ...[...generics.parameters.keys()].map((name) => toType(name)));
    const derived = node.attributes.flatMap((one) => (one.text.includes("derive") ? toSegments(one) : []));
    const add = (trait: string, parameters: ApiFunction["parameters"]) => {
      const impl = { node, generics, owner, trait: toType(trait), associated: new Map() };
      if (derived.includes(trait))
        this.functions.push({ node, name: trait.toLowerCase(), impl, generics, parameters, output: owner });
    };
    add("Default", []);
    add("Clone", [{ name: "self", type: toType("&", owner) }]);
  }

  #addFunction(node: SyntaxNode, name: string, impl?: ApiImpl, self: TypeBindings = new Map()): void {
    if (node.type !== "function_item" || isHidden(node)) return;
    if (hasModifier(node, "unsafe") || hasModifier(node, "async")) return;
    const read = (type: SyntaxNode | undefined) => substitute(this.#readType(type), self);
    const parameters = (node.field("parameters")?.named ?? []).flatMap((one) => {
      if (one.type === "parameter")
        return { name: toSegments(one.field("pattern")).at(-1) ?? "_", type: read(one.field("type")) };
      if (one.type !== "self_parameter" || !impl) return [];
      const reference = one.child("mutable_specifier") ? "&mut" : "&";
      return { name: "self", type: one.child("&") ? toType(reference, impl.owner) : impl.owner };
    });
    const own = this.#readGenerics(node, self);
    const output = node.field("return_type") ? read(node.field("return_type")) : UNIT;
    this.functions.push({
      node,
      name,
      impl,
      generics: impl ? join(impl.generics, own) : own,
      parameters,
      output,
    });
  }

  #readGenerics(item: SyntaxNode, self: TypeBindings): Generics {
    const read = (type: SyntaxNode | undefined) => substitute(this.#readType(type), self);
    const parameters = listParameters(item);
    const findDefault = (one: SyntaxNode) => {
      if (one.type === "const_parameter")
        return one.field("type")?.text === "bool" ? toType("true") : CAPACITY;
      return one.field("default_type") && read(one.field("default_type"));
    };
    const bounds = [...parameters, ...(item.child("where_clause")?.named ?? [])].flatMap((one) =>
      (one.field("bounds")?.named ?? [])
        .filter(({ type }) => type !== "lifetime" && type !== "removed_trait_bound")
        .map((bound) => ({ type: read(one.field("left") ?? one.field("name")), bound: read(bound) })),
    );
    return { parameters: new Map(parameters.map((one) => [`$${nameOf(one)}`, findDefault(one)])), bounds };
  }

  /** The generics with which a type of the library is declared. */
  readonly genericsOf = memoize((name: string): Generics | undefined => {
    const declaration = this.declarations.get(name);
    return declaration && this.#readGenerics(declaration, new Map());
  });

  #readType(node: SyntaxNode | undefined): RustType {
    if (!node) return UNKNOWN;
    const field = (role: string) => this.#readType(node.field(role));
    const all = (list: SyntaxNode | undefined) =>
      (list?.named ?? []).filter(({ type }) => type !== "lifetime").map((one) => this.#readType(one));
    switch (node.type) {
      case "reference_type":
        return toType(node.child("mutable_specifier") ? "&mut" : "&", field("type"));
      case "pointer_type":
        return toType("*");
      case "array_type":
        return node.field("length")
          ? toType("[;]", field("element"), field("length"))
          : toType("[]", field("element"));
      case "unit_type":
      case "tuple_type":
        return toType("()", ...all(node));
      case "abstract_type":
      case "dynamic_type":
      case "bounded_type":
        return toType("impl", ...all(node).flatMap((one) => (one.name === "impl" ? one.args : one)));
      case "function_type":
        return toType(
          "Fn",
          node.field("return_type") ? field("return_type") : UNIT,
          ...all(node.field("parameters")),
        );
      case "type_binding":
      case "qualified_type":
      case "higher_ranked_trait_bound":
        return field("type");
      case "bracketed_type":
        return all(node)[0] ?? UNKNOWN;
      case "generic_type":
        return this.#readPath(node.field("type") ?? node, all(node.field("type_arguments")));
      default:
        return this.#readPath(node, []);
    }
  }

  #readPath(node: SyntaxNode, args: RustType[]): RustType {
    const segments = toSegments(node);
    const name = segments.at(-1) ?? "_";
    const base = node.field("path") && this.#readType(node.field("path"));
    if (base && (base.name.startsWith("$") || node.text.startsWith("<"))) return toType(`::${name}`, base);
    let item = node;
    for (; item.parent && !this.#tree.homes.has(item); ) {
      item = item.parent;
      if (node.text === "Self" || listParameters(item).some((one) => nameOf(one) === node.text))
        return toType(`$${name}`);
    }
    const module = this.#tree.homes.get(item)?.module;
    const target =
      module && this.#tree.resolve(module, segments).find(({ type }) => TYPE_ITEMS.includes(type));
    if (!target || (target === item && target.type === "type_item")) {
      return toType(name, ...args);
    }
    if (target.type !== "type_item") return toType(this.#identify(target), ...args);
    const given = listParameters(target).map((one, at) => [`$${nameOf(one)}`, args[at] ?? UNKNOWN] as const);
    return substitute(this.#readType(target.field("type")), new Map(given));
  }
}

export const readApi = onceEach((library: readonly SourceFile[]) => new PublicApi(library));
