import { onceEach } from "../../platform/remember.ts";
import type { Group } from "../../rust/names/groups.ts";
import type { Declaration, Outline, Position } from "../../rust/names/outline.ts";
import { PRIMITIVES } from "../../rust/names/resolver.ts";
import { STD_MACROS } from "../../rust/names/std-words.ts";
import { isDebugText, nameReaders } from "./name-readers.ts";
import type { Occurrence } from "./occurrences.ts";
import type { OutsideWords } from "./outside-words.ts";
import { isOurs, type Role } from "./roles.ts";
import { exportedMacros, hasAttribute, macrosAround } from "./sight.ts";
import type { Survey } from "./survey.ts";

const LINKED = /^(no_mangle|export_name|proc_macro\w*)$/;

const outermost = (declaration: Declaration): Declaration =>
  declaration.owner && declaration.kind !== "generic" ? outermost(declaration.owner) : declaration;

/** The pieces of a name in `paste!`, such as `[<get_ $field:snake>]`, as a pattern. */
function pastedIn(outline: Outline): RegExp[] {
  return [...outline.tokens.keys()].flatMap((at) => {
    const close = outline.endOf(at);
    if (outline.text(at) !== "[" || outline.text(at + 1) !== "<" || outline.text(close - 1) !== ">")
      return [];
    const pieces = outline.tokens.slice(at + 2, close - 1).map(({ text }) => text);
    const pattern = pieces
      .join(" ")
      .replace(/ : \w+/g, "")
      .replace(/\$\w+/g, ".*")
      .replace(/[ "_]/g, "");
    return /^(\w|\.\*)+$/.test(pattern) && /[a-z]/i.test(pattern) ? new RegExp(`^${pattern}$`, "i") : [];
  });
}

/** Why a name of the crate's must keep its spelling. */
export class KeptNames {
  readonly #readerOf: (position: Position) => string | undefined;
  readonly #pasted: RegExp[];
  /** The names that `type_name` or `module_path!` may give the program. */
  readonly #reflected = new Set<string>();
  #reflectsAll: RegExp | undefined;
  /** The types whose `Display` is their `Debug`. */
  readonly #displayed = new Set<string>();
  readonly #importsMacros: boolean;

  constructor(
    private readonly survey: Survey,
    private readonly outside: OutsideWords,
  ) {
    const { outlines } = survey;
    this.#readerOf = nameReaders(survey, ({ outline, at }) => outside.expected.has(outline.name(at)));
    this.#pasted = outlines.flatMap(pastedIn);
    this.#importsMacros = outlines.some((outline) =>
      outline.declarations.some(
        ({ kind, attributes }) => kind === "crate" && hasAttribute(outline, attributes, /^macro_use$/),
      ),
    );
    for (const outline of outlines) {
      for (const [at, { text }] of outline.tokens.entries()) {
        if (!/^(type_name(_of_val)?|module_path|file)$/.test(text) || outline.declaredAt(at)?.kind === "fn")
          continue;
        const isCalled =
          outline.text(at + 1) === (text.startsWith("type") ? (text === "type_name" ? "::" : "(") : "!");
        if (isCalled && !isDebugText({ outline, at })) this.#readReflection({ outline, at });
      }
      for (const { at, target = -1, first, last } of outline.declarations) {
        if (outline.text(target) !== "Display") continue;
        const body = outline.tokens
          .slice(first, last)
          .map(({ text }) => text)
          .join(" ");
        if (/Debug( >)? :: fmt \( (& )?self ,|\{:#?\?\}[^"]*" , [*&]? ?self [,)]|\{self:#?\?\}/.test(body))
          this.#displayed.add(outline.name(at));
      }
    }
  }

  /** The modules and functions around a token, as far as its file and its path show. */
  #reflectPath({ outline, at }: Position): void {
    for (const name of outline.path.split(/\/|\.rs$/)) this.#reflected.add(name);
    for (let group: Group | undefined = outline.around(at); group; group = group.parent) {
      const owner = outline.ownerOf(group);
      if (owner) this.#reflected.add(outline.name(owner.at));
    }
    const from = this.survey.tree.find(({ file }) => file === outline.path)?.from;
    const parent = this.survey.outlines.find(({ path }) => path === from?.file);
    const keyword = parent?.tokens.findIndex(({ start }) => start === from?.offset) ?? -1;
    if (parent && keyword >= 0) this.#reflected.add(parent.name(keyword + 1));
    if (parent && keyword >= 0) this.#reflectPath({ outline: parent, at: keyword });
  }

  #readReflection(position: Position): void {
    const { outline, at } = position;
    const { resolver } = this.survey;
    if (outline.text(at + 1) === "!") {
      if (macrosAround(position).length > 0) this.#reflectsAll ??= /^module$/;
      this.#reflectPath(position);
      return;
    }
    const past = outline.text(at + 1) === "(" ? outline.endOf(at + 1) : outline.seek(at + 3, ">");
    for (let word = at + 2; word < past; word++) {
      if (outline.tokens[word]?.kind !== "word" || /^(crate|super|dyn|mut|const)$/.test(outline.text(word)))
        continue;
      const meanings = outline.isName(word) ? resolver.ends(resolver.meanings({ outline, at: word })) : [];
      const isPlain = (kind: string) => /^(struct|enum|union|trait|mod|fn)$/.test(kind);
      const isKnown =
        meanings.length > 0 &&
        meanings.every((one) => (isOurs(one) ? isPlain(one.declaration.kind) : one !== "member"));
      if (!isKnown) this.#reflectsAll = /^(module|type|trait)$/;
      for (const { named } of meanings.filter(isOurs)) {
        this.#reflected.add(named.outline.name(named.at));
        this.#reflectPath(named);
      }
    }
  }

  readonly #literals = onceEach(
    ({ name = "" }: Group) => new Set(this.survey.flow.family(name).flatMap(({ literals }) => literals)),
  );

  #ofDefinition(
    occurrence: Occurrence,
    { defines, declaration, landing, container }: Role,
  ): string | undefined {
    const { name } = occurrence;
    const { outline, at } = landing;
    const [isInMacro, isExported] = [
      occurrence.outline !== outline || occurrence.at !== at,
      exportedMacros(this.survey).has(name),
    ];
    const attributes = [occurrence, landing].flatMap((place) => {
      const own = place.outline.declaredAt(place.at);
      return own ? [(words: RegExp) => hasAttribute(place.outline, own.attributes, words)] : [];
    });
    const isLinked =
      attributes.some((has) => has(LINKED)) ||
      (outline.around(at).kind === "extern" && defines !== "generic" && defines !== "type");
    if (declaration && (isLinked || (name === "main" && !container)))
      return "the name is a symbol for the linker";
    if (
      attributes.some((has) => has(/^(test|bench)$/)) &&
      /^(function|module)$/.test(defines ?? "") &&
      name.startsWith("test")
    )
      return "names a test";
    if (
      defines === "macro" &&
      (STD_MACROS.has(name) || (this.#importsMacros && this.survey.isInDependency(name)))
    )
      return "another crate has a macro of its name";
    const isPublic =
      defines === "macro"
        ? isExported
        : declaration?.isPublic || isInMacro || container?.declaration.kind === "struct";
    if (isPublic && this.outside.inClients.has(name)) return "named in a test, an example or a doc test";
    if (declaration && (this.#reflected.has(name) || this.#reflectsAll?.test(defines ?? "")))
      return "the program may read the name";
    if (!declaration || !/^(struct|union|variant|field|const)$/.test(declaration.kind)) return undefined;
    const type = container?.declaration ?? outermost(declaration);
    if (this.#displayed.has(outline.name(type.at))) return "`Display` prints it through `Debug`";
    const isDerived =
      hasAttribute(outline, type.attributes, /^Debug$/) ||
      outline.within(at, ({ kind }) => kind === "call" || kind === "rules");
    return isDerived && this.outside.expected.has(name) ? "a test expects it in text" : undefined;
  }

  /** For an occurrence that is the crate's own. */
  reasonFor(occurrence: Occurrence): string | undefined {
    const { outline, at, name, roles } = occurrence;
    if (roles[0]?.defines === "metavariable") return undefined;
    if (PRIMITIVES.has(name)) return "also the name of a primitive type";
    const isLifetime = name.startsWith("'");
    const call = this.survey.flow.callAround(occurrence);
    if (call && this.#literals(call).has(name)) return "a macro matches on the name";
    const isInAssertion =
      outline.within(at, (group) => /^(debug_)?assert$/.test(group.name ?? "")) !== undefined;
    if (isInAssertion && this.outside.quoted.has(name)) return "a test expects it in text";
    const isOpenToCallers = macrosAround(occurrence).some((macro) => exportedMacros(this.survey).has(macro));
    if (
      isOpenToCallers &&
      this.outside.inClients.has(name) &&
      (isLifetime ||
        roles.some(({ binding, defines }) => defines === "generic" || (!binding && /^\p{Lu}/u.test(name))))
    )
      return "named in a test, an example or a doc test";
    for (const role of roles) {
      const reason = role.defines && this.#ofDefinition(occurrence, role);
      if (reason) return reason;
    }
    if (this.#pasted.some((pattern) => pattern.test(name.replaceAll("_", ""))))
      return "a macro may build the name";
    return this.outside.fixed.get(name) ?? this.#readerOf(occurrence);
  }
}
