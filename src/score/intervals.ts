import { seededRandom } from "../platform/random.ts";
import { addTotals, FIGURES, type Figure, groupRows, type Row, type Totals, totalsOf } from "./totals.ts";

const RESAMPLES = 2000;

/** Resampling fewer crates than this gives an interval that is far too narrow. */
export const MIN_CRATES = 5;

export type Interval = readonly [low: number, high: number];
export type Intervals = Readonly<Record<Figure, Interval | null>>;

/** The totals of each crate, in an order that does not depend on the rows'. */
export function totalsByCrate(rows: readonly Row[]): Totals[] {
  return [...groupRows(rows, ({ crate }) => [crate])]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, own]) => totalsOf(own));
}

function middle95(values: number[]): Interval | null {
  values.sort((a, b) => a - b);
  const tail = Math.floor(values.length * 0.025);
  const [low, high] = [values[tail], values.at(-1 - tail)];
  return low === undefined || high === undefined ? null : [low, high];
}

/** 95% percentile intervals. Whole crates are resampled, because samples of one crate are not independent. */
export function intervalsOf(crates: readonly Totals[]): Intervals {
  const random = seededRandom("bootstrap");
  const length = crates.length < MIN_CRATES ? 0 : RESAMPLES;
  const resamples = Array.from({ length }, () => addTotals(crates.map(() => random.pick(crates))));
  const entries = Object.entries(FIGURES).map(([name, figure]) => {
    const informative = crates.filter((crate) => figure(crate) !== undefined).length;
    return [
      name,
      informative < MIN_CRATES ? null : middle95(resamples.flatMap((totals) => figure(totals) ?? [])),
    ];
  });
  return Object.fromEntries(entries);
}
