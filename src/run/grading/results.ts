import { type Filters, isPlanted, type Protocol } from "../../dataset/index.ts";
import { addSpending, NO_SPENDING, type Spending } from "../../models/index.ts";
import { InputError } from "../../platform/index.ts";
import {
  type AnyScore,
  type AnyTask,
  type LeftOutSample,
  requireProtocol,
  type TaskName,
} from "../../tasks/index.ts";
import type { AttemptOutcome } from "../execute/attempt.ts";
import type { Entrant } from "../plan/settings.ts";
import { GradeStore } from "../store/grades.ts";
import { readTotalSpending } from "../store/ledger.ts";
import { requireUnchangedSplits } from "../store/prepare.ts";
import { type AttemptKey, RunStore } from "../store/store.ts";
import { type GradedEntrant, gradeSplit } from "./grade-split.ts";
import { listGrades } from "./rows.ts";

/** One agent on one split. Its usage and cost include tries that ended in a harness fault. */
export interface EntrantResult extends Entrant, Spending {
  readonly split: string;
  /** Of the attempts that were made, each epoch's as a sample. Unless `complete`, it must not be ranked. */
  readonly score: AnyScore;
  readonly complete: boolean;
  readonly planned: number;
  readonly outcomes: Partial<Record<AttemptOutcome, number>>;
  /** Attempts left unfinished by a harness fault or a damaged record. They are in no score. */
  readonly faults: readonly { readonly sample: string; readonly epoch: number; readonly reason: string }[];
}

/** Its usage and cost are its results' and, unless filtered, those of attempts lost with a killed process. */
export interface RunResults extends Spending {
  readonly run: string;
  readonly task: TaskName;
  readonly hint?: string;
  /** Its bugs are planted. */
  readonly planted?: true;
  readonly epochs: number;
  /** The protocol that the samples were shown under. Each score names the one that it was scored under. */
  readonly shown_under: Protocol;
  readonly complete: boolean;
  readonly results: readonly EntrantResult[];
  /** Samples that were run although they don't build, each with the compiler's first complaint. */
  readonly not_building: Readonly<Record<string, string>>;
  /** Samples that are in no mutated split, because they don't compile. */
  readonly not_mutated: readonly string[];
  /** What the dataset had been through before the run, so that `vanilla` here means "as stored". */
  readonly dataset_mutations: readonly string[];
  /** In a run that shows the `fresh` split. */
  readonly fresh_seed?: number;
  /** Under `reproduce`: the selected samples that it cannot use. */
  readonly left_out?: readonly LeftOutSample[];
  /** Under `reproduce`: the attempts for a person to read, each with the files of its record and its grade. */
  readonly unexplained?: readonly (AttemptKey & { readonly attempt: string; readonly grade: string })[];
}

/** A run's results, with the rows that they were made from, in the same order. */
export interface GradedRun {
  readonly store: RunStore;
  readonly filters: Filters;
  readonly entrants: readonly GradedEntrant[];
  readonly results: RunResults;
}

interface GradeRunOptions {
  /** By default, the one that the run was shown under. */
  readonly protocol?: Protocol;
  /** The rows are judged under this one too. */
  readonly alsoUnder?: Protocol;
  readonly filters?: Filters;
}

/** Results list attempts in the order in which a run makes them. */
const sortByEpoch = <T extends { epoch: number }>(items: readonly T[]) =>
  items.toSorted((a, b) => a.epoch - b.epoch);

function toEntrantResult({ scoring }: AnyTask, graded: GradedEntrant, protocol: Protocol): EntrantResult {
  const { agent, model, split, rows, gaps, spent } = graded;
  const faults = sortByEpoch(gaps).flatMap(({ sample, epoch, reason }) =>
    reason ? { sample, epoch, reason } : [],
  );
  const outcomes: Partial<Record<AttemptOutcome, number>> = {};
  for (const { outcome } of sortByEpoch(rows)) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  if (faults.length > 0) outcomes["harness-fault"] = faults.length;
  return {
    agent,
    model,
    split,
    score: scoring.toScore(listGrades(graded, protocol), protocol),
    complete: gaps.length === 0,
    planned: rows.length + gaps.length,
    outcomes,
    ...spent,
    faults,
  };
}

function listUnexplained(store: RunStore, entrants: readonly GradedEntrant[], protocol: Protocol) {
  const grades = new GradeStore(store);
  return entrants.flatMap(({ agent, model, split, rows }) =>
    listGrades({ rows }, protocol).flatMap((row) => {
      const key = { agent, model, split, sample: row.sample, epoch: row.epoch };
      const attempt = store.task.scoring.isUnexplained?.(row) ? store.read(key) : undefined;
      if (!attempt || attempt instanceof InputError) return [];
      return { ...key, attempt: store.fileOf("attempts", key), grade: grades.fileOf(attempt) };
    }),
  );
}

export async function gradeRun(store: RunStore, options: GradeRunOptions = {}): Promise<GradedRun> {
  const { settings, not_mutated } = store.header;
  const { protocol = settings.protocol, alsoUnder = protocol, filters = {} } = options;
  requireProtocol(store.task, protocol);
  const protocols = [...new Set([protocol, alsoUnder])].filter((one) =>
    store.task.scoring.protocols.includes(one),
  );
  const bySplit: GradedEntrant[][] = [];
  for (const split of settings.splits) bySplit.push(await gradeSplit(store, split, { protocols, filters }));
  const entrants = settings.entrants.flatMap((_, at) => bySplit.flatMap((own) => own[at] ?? []));
  const each = entrants.map((graded) => toEntrantResult(store.task, graded, protocol));
  const buildErrors = entrants.flatMap((graded) => sortByEpoch(graded.buildErrors));
  const recorded = each.reduce(addSpending, NO_SPENDING);
  const isFiltered = Object.values(filters).some((filter) => filter !== undefined);
  const results = {
    run: store.folder,
    task: store.task.name,
    hint: settings.hint,
    ...(isPlanted(store.firstSplit()) && { planted: true as const }),
    epochs: settings.epochs,
    shown_under: settings.protocol,
    complete: each.every(({ complete }) => complete),
    results: each,
    ...(isFiltered ? recorded : readTotalSpending(store.folder, recorded)),
    not_building: Object.fromEntries(buildErrors.map(({ sample, error }) => [sample, error])),
    not_mutated: Object.keys(not_mutated),
    dataset_mutations: settings.dataset_mutations,
    fresh_seed: settings.fresh_seed,
    left_out: settings.left_out,
    unexplained: store.task.scoring.isUnexplained && listUnexplained(store, entrants, protocol),
  };
  return { store, filters, entrants, results };
}

/** Refuses a folder whose splits have been edited since they were shown. */
export async function gradeRunFolder(folder: string, options?: GradeRunOptions): Promise<GradedRun> {
  const store = new RunStore(folder);
  await requireUnchangedSplits(store);
  return gradeRun(store, options);
}

/** Scores a run folder again, by default under the protocol that it was shown under. */
export async function scoreRun(folder: string, protocol?: Protocol, filters?: Filters): Promise<RunResults> {
  return (await gradeRunFolder(folder, { protocol, filters })).results;
}
