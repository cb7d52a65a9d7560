import { mix } from "../memorizer/symbols.ts";
import { type Compound, hashValues, NONE, type TrialValue, toNumber, WORD, wrap } from "./values.ts";

/** Something that a function does and that others could see: a call, a store, a panic or its result. */
export interface Effect {
  readonly name: string;
  /** Of the name and the operands. */
  readonly hash: number;
  /** Where it happens, and where the last condition before it was tested. */
  readonly offset: number;
  readonly tested: number | undefined;
}

/** Thrown to leave a function or a loop. It is no `Error`, which would cost a stack trace. */
export class Jump {
  constructor(
    readonly kind: "return" | "break" | "continue" | "panic",
    readonly value: TrialValue = 0,
    readonly label?: string,
  ) {}
}

/** One run of a function in a made-up world. With one seed, the same question always gets the same answer. */
export class TrialRun {
  readonly effects: Effect[] = [];
  /** The first value of each, where it got it, and after how many effects. */
  readonly variables = new Map<string, { value: number; offset: number; effects: number }>();
  offset = 0;
  tested: number | undefined;
  readonly #numbers: readonly number[];

  /** Few and small numbers make equal operands likely. Some trials add the code's own literals, or the largest. */
  constructor(
    private readonly seed: number,
    literals: readonly number[],
  ) {
    const small = Array.from({ length: [2, 3, 4, 6, 9][seed % 5] ?? 0 }, (_, number) => number);
    const others = [[], literals, [WORD - 1, WORD - 2, WORD / 2]][seed % 3] ?? [];
    this.#numbers = [...small, ...others];
  }

  #draw(name: string, operands: readonly TrialValue[]): number {
    return mix(mix(hashValues(name, operands), this.seed), 1) >>> 4;
  }

  /** What some function that is not modelled gives. */
  invent(name: string, ...operands: readonly TrialValue[]): number {
    return this.#numbers[this.#draw(name, operands) % this.#numbers.length] ?? 0;
  }

  /** The same for one that reads memory, which any effect may have changed. */
  read(name: string, ...operands: readonly TrialValue[]): number {
    return this.invent(name, ...operands, this.effects.length);
  }

  /** True three times in four, so that a trial gets past a row of checks. */
  isLikely(name: string, ...operands: readonly TrialValue[]): boolean {
    return this.#draw(name, operands) % 4 > 0;
  }

  record(name: string, ...operands: readonly TrialValue[]): number {
    this.effects.push({ name, hash: hashValues(name, operands), offset: this.offset, tested: this.tested });
    return this.read(name, ...operands);
  }

  noteVariable(name: string, value: TrialValue): void {
    if (!this.variables.has(name))
      this.variables.set(name, { value: toNumber(value), offset: this.offset, effects: this.effects.length });
  }

  panic(): never {
    throw new Jump("panic");
  }

  /** A value as an `Option` or a `Result`. An unknown one fails as `None`, whichever it is. */
  open(value: TrialValue): Compound {
    if (typeof value !== "number" && "tag" in value) return value;
    const number = wrap(toNumber(value));
    return this.isLikely("succeeds", number, this.effects.length) ? { tag: "Some", items: [number] } : NONE;
  }
}
