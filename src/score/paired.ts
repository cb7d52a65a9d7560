import { differenceInterval, type Interval, totalsByCrate } from "./intervals.ts";
import { eachFigure, type Figure, figureOf, type Row, SHARES, totalsOf } from "./totals.ts";

/** Of the second side against the first. "too few crates" has no interval, and "no figure" no difference. */
export type Verdict = "higher" | "lower" | "cannot tell apart" | "too few crates" | "no figure";

export interface Difference {
  readonly first: number | null;
  readonly second: number | null;
  /** The second less the first. */
  readonly difference: number | null;
  readonly interval: Interval | null;
  readonly verdict: Verdict;
}

export interface Paired {
  /** Those that both sides have. No other sample counts. */
  readonly samples: number;
  readonly crates: number;
  readonly onlyFirst: number;
  readonly onlySecond: number;
  readonly figures: Readonly<Record<Figure, Difference>>;
}

function verdictOf(difference: number | null, interval: Interval | null): Verdict {
  if (difference === null) return "no figure";
  if (!interval) return "too few crates";
  if (interval[0] > 0) return "higher";
  return interval[1] < 0 ? "lower" : "cannot tell apart";
}

const samplesIn = (rows: readonly Row[]) => new Set(rows.map(({ sample }) => sample));

/** Each side may have its own number of epochs. */
export function pairedDifferences(first: readonly Row[], second: readonly Row[]): Paired {
  const [inFirst, inSecond] = [samplesIn(first), samplesIn(second)];
  const [a, b] = [
    first.filter(({ sample }) => inSecond.has(sample)),
    second.filter(({ sample }) => inFirst.has(sample)),
  ];
  const [totalsA, totalsB] = [totalsOf(a), totalsOf(b)];
  const [cratesA, cratesB] = [[...totalsByCrate(a).values()], [...totalsByCrate(b).values()]];
  const samples = samplesIn(a).size;
  return {
    samples,
    crates: cratesA.length,
    onlyFirst: inFirst.size - samples,
    onlySecond: inSecond.size - samples,
    figures: eachFigure((figure) => {
      const [from, to] = [figureOf(totalsA, figure) ?? null, figureOf(totalsB, figure) ?? null];
      const difference = from === null || to === null ? null : to - from;
      const interval = differenceInterval(cratesA.map(SHARES[figure]), cratesB.map(SHARES[figure]));
      return { first: from, second: to, difference, interval, verdict: verdictOf(difference, interval) };
    }),
  };
}
