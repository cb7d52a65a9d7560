import type { Level } from "../dataset/sample.ts";
import type { Counts, Judgement } from "./judge.ts";

/** A judgement, with what is needed to group it. */
export interface Row extends Judgement {
  readonly sample: string;
  readonly crate: string;
  readonly cases: readonly string[];
  readonly level: Level;
  readonly vulnerable: boolean;
  /** In a run, each attempt is a row. Twins are paired within an epoch. */
  readonly epoch?: number;
}

const ZERO = {
  samples: 0,
  valid: 0,
  correct: 0,
  vulnerable: 0,
  pairs: 0,
  pairsCorrect: 0,
  linesNamed: 0,
  cweTp: 0,
  cweFp: 0,
  cweFn: 0,
  functionTp: 0,
  functionFp: 0,
  functionFn: 0,
  functionHits: 0,
  lineTp: 0,
  lineFp: 0,
  lineFn: 0,
  lineHits: 0,
};

/** Sums over rows. Every figure is a function of these, so the totals of groups can be added. */
export type Totals = Readonly<typeof ZERO>;

export const TASKS = ["cwe", "function", "line"] as const;
export type Task = (typeof TASKS)[number];

const KEYS = Object.keys(ZERO) as (keyof Totals)[];

export function addTotals(parts: readonly Totals[]): Totals {
  const sum = { ...ZERO };
  for (const key of KEYS) sum[key] = parts.reduce((total, part) => total + part[key], 0);
  return sum;
}

export function groupRows<T>(rows: readonly T[], keysOf: (row: T) => readonly string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const row of rows) {
    for (const key of keysOf(row)) groups.get(key)?.push(row) ?? groups.set(key, [row]);
  }
  return groups;
}

/**
 * Twins: two samples of one case and level with opposite verdicts, once however many cases they share.
 * A case may survive in a sample that was cut for another, so one that has a twin with the very same
 * cases has no other.
 */
export function twinsIn<T extends Pick<Row, "sample" | "cases" | "level" | "vulnerable" | "epoch">>(
  rows: readonly T[],
): [vulnerable: T, patched: T][] {
  const twins = new Map<string, [T, T]>();
  for (const group of groupRows(rows, ({ cases, level, epoch }) =>
    cases.map((id) => `${epoch} ${level} ${id}`),
  ).values()) {
    for (const vulnerable of group.filter((row) => row.vulnerable)) {
      for (const patched of group.filter((row) => !row.vulnerable)) {
        twins.set(`${vulnerable.epoch}\n${vulnerable.sample}\n${patched.sample}`, [vulnerable, patched]);
      }
    }
  }
  const isExact = ([a, b]: [T, T]) => a.cases.toSorted().join() === b.cases.toSorted().join();
  const matched = new Set([...twins.values()].filter(isExact).flat());
  return [...twins.values()].filter((pair) => isExact(pair) || !pair.some((row) => matched.has(row)));
}

export function totalsOf(rows: readonly Row[]): Totals {
  const sum = { ...ZERO, samples: rows.length };
  for (const row of rows) {
    sum.valid += Number(row.valid);
    sum.correct += Number(row.correct);
    sum.vulnerable += Number(row.vulnerable);
    sum.linesNamed += row.linesNamed;
    sum.functionHits += Number(row.vulnerable && row.function.tp > 0);
    sum.lineHits += Number(row.vulnerable && row.line.tp > 0);
    for (const task of TASKS) {
      sum[`${task}Tp`] += row[task].tp;
      sum[`${task}Fp`] += row[task].fp;
      sum[`${task}Fn`] += row[task].fn;
    }
  }
  const twins = twinsIn(rows);
  return {
    ...sum,
    pairs: twins.length,
    pairsCorrect: twins.filter(([a, b]) => a.correct && b.correct).length,
  };
}

export function countsOf(totals: Totals, task: Task): Counts {
  return { tp: totals[`${task}Tp`], fp: totals[`${task}Fp`], fn: totals[`${task}Fn`] };
}

export function ratio(part: number, whole: number): number | undefined {
  return whole > 0 ? part / whole : undefined;
}

const f1 = ({ tp, fp, fn }: Counts) => ratio(2 * tp, 2 * tp + fp + fn);

/** The headline figures. One with nothing to count is undefined. */
export const FIGURES = {
  cvc_accuracy: (totals: Totals) => ratio(totals.correct, totals.samples),
  pair_accuracy: (totals: Totals) => ratio(totals.pairsCorrect, totals.pairs),
  cwe_f1: (totals: Totals) => f1(countsOf(totals, "cwe")),
  function_f1: (totals: Totals) => f1(countsOf(totals, "function")),
  line_f1: (totals: Totals) => f1(countsOf(totals, "line")),
  function_success_at_1: (totals: Totals) => ratio(totals.functionHits, totals.vulnerable),
  line_success_at_1: (totals: Totals) => ratio(totals.lineHits, totals.vulnerable),
};
export type Figure = keyof typeof FIGURES;
