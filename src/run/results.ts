import { addUsage, NO_USAGE, type Usage } from "../agents/trajectory.ts";
import { readAnswer } from "../dataset/answer.ts";
import { type Filters, select } from "../dataset/filters.ts";
import type { Protocol } from "../dataset/sample.ts";
import { InputError } from "../platform/errors.ts";
import { type Score, scoreRows } from "../score/score.ts";
import type { Row } from "../score/totals.ts";
import type { Outcome } from "./attempt.ts";
import { grade } from "./grade.ts";
import { requireUnchangedSplits } from "./prepare.ts";
import type { Entrant } from "./settings.ts";
import { RunStore } from "./store.ts";

/** One agent on one split. */
export interface EntrantResult extends Entrant {
  readonly split: string;
  /** Of the attempts that were made. Unless `complete`, it must not be ranked. */
  readonly score: Score;
  readonly complete: boolean;
  readonly planned: number;
  readonly outcomes: Partial<Record<Outcome, number>>;
  /** Tries that ended in a harness fault are included, since they were paid for. */
  readonly usage: Usage;
  /** Attempts left unfinished by a harness fault or a damaged record. They are in no score. */
  readonly faults: readonly { readonly sample: string; readonly reason: string }[];
}

export interface RunResults {
  readonly run: string;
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
}

async function resultOf(
  store: RunStore,
  entrant: Entrant,
  split: string,
  protocol: Protocol,
  filters: Filters,
  notBuilding: Map<string, string>,
): Promise<EntrantResult> {
  const dataset = select(store.split(split), filters);
  const samples = new Map(dataset.samples.map((sample) => [sample.id, sample]));
  const planned = store.planned(entrant, split).filter((key) => samples.has(key.sample));
  const faulted = store.faults(entrant, split).filter((fault) => samples.has(fault.sample));
  const rows: Row[] = [];
  const outcomes: Partial<Record<Outcome, number>> = {};
  const faults: { sample: string; reason: string }[] = [];
  let usage = faulted.map((fault) => fault.usage).reduce(addUsage, NO_USAGE);
  for (const key of planned) {
    const [attempt, sample] = [store.read(key), samples.get(key.sample)];
    if (!attempt || attempt instanceof InputError || !sample) {
      const reason =
        attempt instanceof InputError
          ? attempt.message
          : faulted.findLast((fault) => fault.sample === key.sample)?.detail;
      if (reason) faults.push({ sample: key.sample, reason });
      continue;
    }
    outcomes[attempt.outcome] = (outcomes[attempt.outcome] ?? 0) + 1;
    usage = addUsage(usage, attempt.usage);
    if (attempt.build_error) notBuilding.set(key.sample, attempt.build_error);
    const answer = attempt.answer === null ? undefined : readAnswer(attempt.answer, protocol).answer;
    rows.push(await grade(dataset, sample, answer, protocol));
  }
  if (faults.length > 0) outcomes["harness-fault"] = faults.length;
  return {
    ...entrant,
    split,
    score: scoreRows(rows, protocol),
    complete: rows.length === planned.length,
    planned: planned.length,
    outcomes,
    usage,
    faults,
  };
}

export async function resultsOf(
  store: RunStore,
  protocol = store.header.settings.protocol,
  filters: Filters = {},
): Promise<RunResults> {
  const { entrants, splits, protocol: shown } = store.header.settings;
  const notBuilding = new Map<string, string>();
  const results: EntrantResult[] = [];
  for (const entrant of entrants) {
    for (const split of splits)
      results.push(await resultOf(store, entrant, split, protocol, filters, notBuilding));
  }
  return {
    run: store.folder,
    shown_under: shown,
    complete: results.every(({ complete }) => complete),
    results,
    not_building: Object.fromEntries(notBuilding),
    not_mutated: Object.keys(store.header.not_mutated),
    dataset_mutations: store.header.settings.dataset_mutations,
  };
}

/** Scores a run folder again, by default under the protocol that it was shown under. */
export async function scoreRun(folder: string, protocol?: Protocol, filters?: Filters): Promise<RunResults> {
  const store = new RunStore(folder);
  await requireUnchangedSplits(store);
  return resultsOf(store, protocol, filters);
}
