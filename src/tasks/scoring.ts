// The half of a task that turns judged attempts into figures. The site's pages use it, so it must not need Node.
import type { Level, Protocol } from "../dataset/index.ts";
import type { Dominant, Measure, MetricEstimate } from "../score/index.ts";

/** How one submission did. A task adds its own counts. It is published, so it quotes nothing. */
export interface TaskJudgement {
  /** False if the submission is missing or of the wrong form. */
  readonly valid: boolean;
}

/** What groups a judgement with others. */
export interface GradeFacts {
  readonly sample: string;
  readonly crate: string;
  readonly cases: readonly string[];
  readonly level: Level;
  readonly vulnerable: boolean;
  /** In a run, each attempt is a row. */
  readonly epoch?: number;
}

/** A rate from 0 to 1, of which more is better. Every table, chart and export shows it, with its interval. */
export interface TaskMetric<Row extends GradeFacts, Id extends string> extends Measure<Row, Id> {
  readonly title: string;
  /** Whether a leaderboard may be ordered by it. */
  readonly ranks: boolean;
  /** What a reader must know of it, for under a table. */
  readonly note?: string;
  /** For a micro-F1, its key in a summary's `meanF1`. */
  readonly f1Of?: string;
  /** It counts bugs, not labels. */
  readonly isByBug?: boolean;
  /** Its title in a brief table, if that differs. */
  readonly short?: string;
  /** Under these protocols a brief table leaves it out. */
  readonly detailUnder?: readonly Protocol[];
}

/** The figures of a set of attempts. A task adds what its tallies show. */
export interface TaskSummary<Id extends string> {
  readonly attempts: number;
  readonly crates: number;
  /** Missing submissions too. */
  readonly invalid: number;
  readonly invalidRate: number | null;
  readonly figures: Readonly<Record<Id, MetricEstimate>>;
  /** For each micro-F1, the mean of the samples' own F1s. */
  readonly meanF1: Readonly<Record<string, number | null>>;
  readonly dominant: readonly Dominant[];
}

/** A column that is no rate, so it has no interval and never ranks. */
export interface TaskTally<Summary> {
  /** Its name in CSV. */
  readonly id: string;
  readonly title: string;
  /** For a narrow column. */
  readonly short: string;
  readonly note: string;
  readonly decimals: number;
  /** A brief table leaves it out. */
  readonly isDetail?: boolean;
  value(summary: Summary): number | null;
}

/** What `score --json` holds for every task. */
export interface TaskScore {
  readonly protocol: Protocol;
  readonly samples: number;
}

export interface TaskScoring<
  Judgement extends TaskJudgement,
  Id extends string,
  Summary extends TaskSummary<Id>,
  Score extends TaskScore,
> {
  /** Those that it can be shown and scored under. */
  readonly protocols: readonly Protocol[];
  /** Those under which judging reads the sample, which an imported run may lack. */
  readonly needsSource: readonly Protocol[];
  /** In the order of the tables. */
  listMetrics(protocol: Protocol): readonly TaskMetric<GradeFacts & Judgement, Id>[];
  /** It ranks, and is shown where there is room for one metric, unless the reader chooses another. */
  chooseHeadline(protocol: Protocol, summaries: readonly Summary[]): Id;
  readonly tallies: readonly TaskTally<Summary>[];
  /** What the table of cases marks, and what it says of an attempt with the mark and of one without. */
  readonly hit: {
    readonly title: string;
    readonly yes: string;
    readonly no: string;
    /** What earns the mark, where `yes` does not say it all. */
    readonly note?: string;
    test(judgement: Judgement): boolean;
    /** Whose bugs it showed. A task without this cannot tell, where a sample holds several. */
    listCases?(judgement: Judgement): readonly string[];
    /** Whether it is right about a patched sample. */
    clears?(judgement: Judgement): boolean;
  };
  summarize(rows: readonly (GradeFacts & Judgement)[], protocol: Protocol): Summary;
  /** From 0 to 1, of a judgement under `blind`: 1 for a right submission, and 0 for a missing, invalid or wrong one. */
  reward(judgement: Judgement): number;
  /** The shape of `score --json`. */
  toScore(rows: readonly (GradeFacts & Judgement)[], protocol: Protocol): Score;
  /** The fields of a judgement that may hold part of a whole. Its other numbers are whole. */
  readonly fractionalCounts?: readonly string[];
  /** What a terminal says of a score beyond its row of the table. */
  describeScore?(score: Score): string;
  /** Such an attempt may show a bug that nobody knows, so it is listed for a person, and not published unasked. */
  isUnexplained?(judgement: Judgement): boolean;
}
