import {
  eachFigure,
  type Figure,
  groupRows,
  type Row,
  SHARES,
  type Share,
  type Totals,
  totalsOf,
} from "./totals.ts";

/** Fewer crates than this say too little about how crates vary. */
export const MIN_CRATES = 5;

export type Interval = readonly [low: number, high: number];
export type Intervals = Readonly<Record<Figure, Interval | null>>;

/** The totals of each crate, in an order that does not depend on the rows'. */
export function totalsByCrate(rows: readonly Row[]): Map<string, Totals> {
  const groups = [...groupRows(rows, ({ crate }) => [crate])].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(groups.map(([crate, own]) => [crate, totalsOf(own)]));
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const t975 = (df: number) => 1.96 + 2.372 / df + 2.823 / df ** 2 + 2.556 / df ** 3;

function spread(crates: readonly Share[]) {
  const [part, whole] = [sum(crates.map(([own]) => own)), sum(crates.map(([, own]) => own))];
  const rate = part / whole;
  const shifts = crates.map(([a, b]) => rate - (part - a) / (whole - b));
  return { rate, shifts, effective: whole ** 2 / sum(crates.map(([, own]) => own ** 2)) };
}

const bearing = (crates: readonly Share[]) => crates.filter(([, whole]) => whole > 0).length;

/** The 95% interval of a figure, from each crate's share of it. */
export function shareInterval(crates: readonly Share[]): Interval | null {
  if (bearing(crates) < MIN_CRATES) return null;
  const { rate, shifts, effective } = spread(crates);
  const variance = sum(shifts.map((shift) => shift ** 2));
  const k = t975(bearing(crates) - 1) ** 2 / (variance > 1e-12 ? (rate * (1 - rate)) / variance : effective);
  const half = Math.sqrt(k * rate * (1 - rate) + k ** 2 / 4);
  return [Math.max(0, (rate + k / 2 - half) / (1 + k)), Math.min(1, (rate + k / 2 + half) / (1 + k))];
}

/** The 95% interval of `second` less `first`. The two lists hold the same crates in the same order. */
export function differenceInterval(first: readonly Share[], second: readonly Share[]): Interval | null {
  const count = Math.min(bearing(first), bearing(second));
  if (count < MIN_CRATES) return null;
  const [a, b] = [spread(first), spread(second)];
  const variance = sum(b.shifts.map((shift, at) => (shift - (a.shifts[at] ?? 0)) ** 2));
  const half = t975(count - 1) * Math.sqrt(variance + 1 / count ** 2);
  return [Math.max(-1, b.rate - a.rate - half), Math.min(1, b.rate - a.rate + half)];
}

export function intervalsOf(crates: ReadonlyMap<string, Totals>): Intervals {
  return eachFigure((figure) => shareInterval([...crates.values()].map(SHARES[figure])));
}
