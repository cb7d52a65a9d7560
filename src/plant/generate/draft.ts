/** The body of one function while it is written. */
import type { PublicApi } from "./api.ts";
import type { RustType } from "./types.ts";

interface Choice {
  readonly name: string;
  readonly type: string;
  /** The first is an ordinary value. The last are the first to go if there are too many. */
  readonly values: readonly string[];
}

/** A value of the library's, in a box, so that an overrun of inline storage meets a red zone. */
export interface BoxedValue {
  readonly name: string;
  readonly type: RustType;
  /** A statement that adds the element number `i`. */
  readonly add?: string;
  isMoved?: boolean;
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

export function block(head: string, lines: readonly string[], tail = ""): string[] {
  return [`${head} {`, ...indent(lines), `}${tail}`];
}

function trim(choices: readonly Choice[], maxRuns: number): Choice[] {
  const trimmed = choices.map((choice) => ({ ...choice, values: [...choice.values] }));
  while (trimmed.reduce((runs, { values }) => runs * values.length, 1) > maxRuns)
    trimmed
      .reduce((longest, one) => (one.values.length > longest.values.length ? one : longest))
      .values.pop();
  return trimmed;
}

export class FunctionDraft {
  readonly #choices: Choice[] = [];
  readonly #names = new Set(["i", "item", "list", "result", "results", "survive"]);
  /** What runs before the call under test. */
  readonly setup: string[] = [];
  readonly values: BoxedValue[] = [];

  constructor(readonly api: PublicApi) {}

  /** A variable's name that is still free. */
  name(wanted: string): string {
    const stem = /^_*([a-z]\w*)$/.exec(wanted)?.[1]?.replace(/^self$/, "value") ?? "argument";
    let name = stem;
    for (let number = 2; this.#names.has(name); number++) name = `${stem}_${number}`;
    this.#names.add(name);
    return name;
  }

  /** A new variable that takes each of `values` in some run. */
  choose(wanted: string, type: string, values: readonly string[]): string {
    const name = this.name(wanted);
    this.#choices.push({ name, type, values });
    return name;
  }

  /** The same, but one variable for all who ask. */
  share(name: string, type: string, values: readonly string[]): string {
    return this.#choices.some((choice) => choice.name === name) ? name : this.choose(name, type, values);
  }

  /** Takes back what `write` added if it gives nothing. */
  attempt<T>(write: () => T | undefined): T | undefined {
    const lists = [this.#choices, this.setup, this.values];
    const [lengths, names] = [lists.map(({ length }) => length), new Set(this.#names)];
    const written = write();
    if (written !== undefined) return written;
    for (const [at, list] of lists.entries()) list.length = lengths[at] ?? 0;
    for (const name of this.#names) if (!names.has(name)) this.#names.delete(name);
    return undefined;
  }

  /** The whole body. Its choices multiply to at most `maxRuns`. */
  finish(lines: readonly string[], maxRuns = 1): string[] {
    const rest = [...this.setup, ...lines];
    const used: Choice[] = [];
    for (const choice of this.#choices.toReversed()) {
      const text = [...rest, ...used.flatMap(({ values }) => values)].join("\n");
      // A method or a path may have the same name.
      if (new RegExp(`(?<!\\w\\.|\\)\\.|::)\\b${choice.name}\\b`).test(text)) used.unshift(choice);
    }
    const declarations = trim(used, maxRuns).map(({ name, type, values }) => {
      const value = values.length > 1 ? `one_of!(${values.join(", ")})` : values[0];
      return `let ${name}: ${type} = ${value};`;
    });
    return [...declarations, ...rest];
  }
}
