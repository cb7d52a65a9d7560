import { SourceFile } from "../../mutate/index.ts";
import { onceEach, seededRandom } from "../../platform/index.ts";
import { asCall, type Parse, type SyntaxNode } from "../../rust/index.ts";
import type { Library, LibraryItem } from "./library.ts";

/**
 * A letter that looks like `!`. With it in the mark's place, the parser reads a call of one of these macros as
 * that of a function, and so reads its arguments.
 */
const BANG = "\u01c3";
const MACROS = /(?<![\w:])((?:debug_)?assert(?:_eq|_ne)?|panic)!\(/g;

export const unmask = (text: string) => text.replaceAll(BANG, "!");

/** The name and the arguments of a call of `assert!` or one of its relatives, or of `panic!`. */
export function asMacroCall(node: SyntaxNode | undefined) {
  const call = node && asCall(node);
  return call?.name.endsWith(BANG) ? { name: call.name.slice(0, -1), args: call.args } : undefined;
}

const withMacroArguments = onceEach(
  (parse: Parse): Parse =>
    (text) =>
      parse(text.replace(MACROS, `$1${BANG}(`)),
);

/** What all the versions of an excerpt share. */
export interface Surroundings extends Pick<LibraryItem, "file" | "item"> {
  readonly library: Library;
  readonly parse: Parse;
  /** Whether an attribute may switch the item off, or hand it to a macro. */
  readonly isConditional: boolean;
  /** Decides between names. Twins share it. */
  readonly salt: number;
}

/** One function or `unsafe impl`, from the start of its first line. It is parsed alone, anew after each edit. */
export class Excerpt {
  readonly source: SourceFile;

  constructor(
    readonly text: string,
    readonly around: Surroundings,
  ) {
    this.source = new SourceFile(around.file, text, [], undefined, withMacroArguments(around.parse));
  }

  get library(): Library {
    return this.around.library;
  }

  /** Helpers that edits have made follow it. */
  get node(): SyntaxNode {
    return this.source.root.named[0] as SyntaxNode;
  }

  /** The type whose method it is. */
  get owner(): string {
    return this.around.item.parent?.kind === "impl" ? this.around.item.parent.name : "";
  }

  get isEditable(): boolean {
    const macros = [...this.text.matchAll(MACROS)].map(([, name = ""]) => name);
    return (
      this.source.tree.unparsed.length === 0 &&
      !this.text.includes(BANG) &&
      !["assert", "panic", ...macros].some((name) => this.library.redefines(name))
    );
  }

  /** Its nodes of some types that run with it: none of a constant, an inner item or a `debug_assert!`. */
  find(...types: readonly string[]): SyntaxNode[] {
    const isApart = (node: SyntaxNode | undefined): boolean =>
      node !== undefined &&
      node !== this.node &&
      (/_item$|^(const_block|type_arguments|array_type)$/.test(node.type) ||
        node.role === "length" ||
        /^(debug_|assert_|panic)/.test(asMacroCall(node)?.name ?? "") ||
        isApart(node.parent));
    return this.node.find(...types).filter((node) => !isApart(node.parent));
  }

  /** One of some choices, the same in both twins. */
  choose<Choice>(choices: readonly Choice[]): Choice | undefined {
    return seededRandom(this.around.salt).shuffled(choices)[0];
  }

  /** One of some names that it doesn't use yet. */
  chooseName(names: readonly string[]): string | undefined {
    const isFree = (name: string) => !new RegExp(String.raw`(?<![\w.])${name}\b`).test(this.text);
    return seededRandom(this.around.salt).shuffled(names).find(isFree);
  }

  /** The same for a function or a macro, which no other code may name either. */
  chooseItemName(names: readonly string[]): string | undefined {
    return this.chooseName(
      names.filter((name) => !this.library.mentions(new RegExp(String.raw`\b${name}\b`))),
    );
  }
}
