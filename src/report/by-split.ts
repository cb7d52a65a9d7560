import { type Paired, pairedDifferences } from "../score/paired.ts";
import { eachFigure, type Figure, groupRows, ratio } from "../score/totals.ts";
import { canScore, type Entry, type EntryHead, headOf, type Study, scoredRows } from "./entries.ts";
import { type Setting, settingOf } from "./groups.ts";
import { type Summary, summaryOf, sumOf } from "./summary.ts";
import { entriesIn, type View } from "./view.ts";

/** `first` is vanilla and `second` the split, both on the samples that the two have. */
export interface Change extends Paired {
  readonly split: string;
  readonly finished: boolean;
}

export interface SplitRow {
  /** The entrant on vanilla. */
  readonly entry: EntryHead;
  readonly finished: boolean;
  readonly vanilla: Summary;
  readonly changes: readonly Change[];
}

export interface SplitTable extends Setting {
  /** Without vanilla. */
  readonly splits: readonly string[];
  readonly rows: readonly SplitRow[];
  /** For each split, the mean change of the finished entrants, without the baselines. */
  readonly means: readonly {
    readonly split: string;
    readonly entrants: number;
    readonly figures: Readonly<Record<Figure, number | null>>;
  }[];
}

export function changeFrom(vanilla: Entry, mutated: Entry, view: View): Change {
  const { scoredUnder } = settingOf(vanilla, view);
  return {
    split: mutated.split,
    finished: vanilla.gaps.length + mutated.gaps.length === 0,
    ...pairedDifferences(scoredRows(vanilla, scoredUnder), scoredRows(mutated, scoredUnder)),
  };
}

function rowOf(own: readonly Entry[], splits: readonly string[], view: View): SplitRow[] {
  // Only a baseline can have several entries on one split, one for each set of samples.
  const on = (split: string) =>
    own.filter((entry) => entry.split === split).sort((a, b) => b.rows.length - a.rows.length)[0];
  const vanilla = on("vanilla");
  if (!vanilla) return [];
  const changes = splits.flatMap((split) => on(split) ?? []).map((entry) => changeFrom(vanilla, entry, view));
  const summary = summaryOf(scoredRows(vanilla, settingOf(vanilla, view).scoredUnder));
  return changes.length > 0
    ? [{ entry: headOf(vanilla), finished: vanilla.gaps.length === 0, vanilla: summary, changes }]
    : [];
}

function meanChange(rows: readonly SplitRow[], split: string): SplitTable["means"][number] {
  const changes = rows
    .filter(({ entry }) => !entry.isBaseline)
    .flatMap((row) => row.changes.filter((change) => change.split === split && change.finished));
  const figures = eachFigure((figure) => {
    const differences = changes.flatMap((change) => change.figures[figure].difference ?? []);
    return differences.length < changes.length
      ? null
      : (ratio(sumOf(differences, Number), changes.length) ?? null);
  });
  return { split, entrants: changes.length, figures };
}

/** The paper's Table 4. Vanilla is used even when the view leaves it out. */
export function bySplit(study: Study, view: View = {}): SplitTable[] {
  const wanted = view.splits?.some((split) => split !== "vanilla") ? ["vanilla", ...view.splits] : undefined;
  const entries = entriesIn(study, { ...view, splits: wanted }).filter((entry) =>
    canScore(entry, settingOf(entry, view).scoredUnder),
  );
  const alike = groupRows(entries, ({ dataset, shownUnder }) => [`${shownUnder} ${dataset}`]);
  return [...alike.values()].flatMap((own) => {
    const entrants = own.filter(({ isBaseline }) => !isBaseline);
    const baselines = own.filter(
      ({ isBaseline, agent }) => isBaseline && !entrants.some((other) => other.agent === agent),
    );
    const splits = [...new Set(entrants.map(({ split }) => split))].filter((split) => split !== "vanilla");
    const rows = [...groupRows([...entrants, ...baselines], ({ name }) => [name]).values()].flatMap((same) =>
      rowOf(same, splits, view),
    );
    const first = rows.find(({ entry }) => !entry.isBaseline);
    if (!first) return [];
    return {
      ...settingOf(first.entry, view),
      splits,
      rows,
      means: splits.map((split) => meanChange(rows, split)),
    };
  });
}
