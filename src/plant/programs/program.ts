// A safe program on a crate's public API, in which some values may vary. With its values chosen, it is a witness.
import { applyEdits, codeTokens, type Edit, findWords, respell, type Span } from "../../rust/index.ts";

/** A place in a program's source. The first value is the one that it was written with. */
export interface VaryingValue extends Span {
  readonly values: readonly string[];
}

export interface SafeProgram {
  /** Of the function that `source` is. */
  readonly name: string;
  readonly source: string;
  readonly varying: readonly VaryingValue[];
  readonly shouldPanic: boolean;
}

/** An import, type, impl, helper or macro that programs may use. */
export interface SharedItem {
  readonly source: string;
  /** A witness has it if it uses any of these names, or if there are none. */
  readonly names: readonly string[];
}

/** Programs that share a scope. */
export interface ProgramModule {
  readonly items: readonly SharedItem[];
  readonly programs: readonly SafeProgram[];
}

/** `value` as it can stand at `place` of `source`. */
function fitValue(source: string, place: Span, value: string): string {
  const [before, after] = [source.slice(0, place.start).trimEnd(), source.slice(place.end).trimStart()];
  const isAlone = /[(,[=]$/.test(before) && /^[),;\]]/.test(after);
  return isAlone || codeTokens(value).length === 1 ? value : `(${value})`;
}

function withValues(
  { source, varying }: SafeProgram,
  spell: (place: VaryingValue, at: number) => string,
): string {
  const edits = varying.map((place, at): Edit => respell(place, fitValue(source, place, spell(place, at))));
  return applyEdits(source, edits).text;
}

/** Asks the runner for each value. */
export function withChoices(program: SafeProgram): string {
  return withValues(program, ({ values }, at) => {
    const arms = values.map((value, index) => `${index === values.length - 1 ? "_" : index} => ${value}`);
    return `(match crate::choice(${at}) { ${arms.join(", ")} })`;
  });
}

function listNeeded(items: readonly SharedItem[], source: string): SharedItem[] {
  const words = new Set(findWords(source));
  const needed = new Set<SharedItem>();
  for (let size = -1; size < needed.size; ) {
    size = needed.size;
    for (const item of items) {
      if (needed.has(item) || (item.names.length > 0 && !item.names.some((name) => words.has(name))))
        continue;
      needed.add(item);
      for (const word of findWords(item.source)) words.add(word);
    }
  }
  return items.filter((item) => needed.has(item));
}

/** The sound crate may panic where the fault is, so the witness catches that. */
export function toWitness(
  items: readonly SharedItem[],
  program: SafeProgram,
  choices: readonly number[],
): string {
  const source = withValues(program, ({ values }, at) => values[choices[at] ?? 0] ?? "");
  const needed = listNeeded(items, source).map((item) => item.source);
  const isImport = (item: string) => item.startsWith("use ");
  const parts = [
    "#![allow(unused, overflowing_literals)]",
    needed.filter(isImport).join("\n"),
    ...needed.filter((item) => !isImport(item)),
    source,
    `fn main() {\n    let _ = std::panic::catch_unwind(${program.name});\n}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
