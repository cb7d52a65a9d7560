// The one reader of a run's results. `run`, `score`, `report` and `export eval` all show what it gives.
// For example, a model with 16 samples and 2 epochs, one attempt of which hit a provider's outage, gives 31 rows
// and one gap whose `why` is "harness fault". What the failed tries cost is in both the gap and `spent`.

import {
  type Filters,
  listSampleFacts,
  type Protocol,
  type SampleFacts,
  select,
} from "../../dataset/index.ts";
import { addSpending, NO_SPENDING, type Spending } from "../../models/index.ts";
import { groupBy, InputError, type Memo, NO_MEMO } from "../../platform/index.ts";
import type { Crate } from "../../rust/index.ts";
import { toSubmission } from "../execute/attempt.ts";
import type { Entrant } from "../plan/settings.ts";
import { GradeStore } from "../store/grades.ts";
import { countEpochs, type RunStore } from "../store/store.ts";
import { judgeBaselines } from "./baselines.ts";
import type { AttemptRow, MissingAttempt, PlannedAttempt } from "./rows.ts";
import { judgeUnderEach } from "./submissions.ts";

/** One entrant on one split. Each planned attempt is a row or a gap. It holds no answer, since those can be large. */
export interface GradedEntrant extends Entrant {
  readonly split: string;
  readonly isBaseline: boolean;
  readonly rows: AttemptRow[];
  readonly gaps: MissingAttempt[];
  readonly buildErrors: { readonly sample: string; readonly epoch: number; readonly error: string }[];
  spent: Spending;
}

interface GradingOptions {
  readonly protocols: readonly Protocol[];
  readonly filters?: Filters;
  /** By default, all of the run's. */
  readonly entrants?: readonly Entrant[];
  /** Some of the task's. */
  readonly baselines?: readonly string[];
  /** Spares judging again what an earlier call has judged. */
  readonly memo?: Memo;
}

function startEntrant<T extends Entrant>(entrant: T, split: string, isBaseline: boolean): T & GradedEntrant {
  return { ...entrant, split, isBaseline, rows: [], gaps: [], buildErrors: [], spent: NO_SPENDING };
}

function toPlanned(facts: SampleFacts, epoch: number, { usage, cost }: Spending): PlannedAttempt {
  const { input: tokensIn, output: tokensOut, ...tokenKinds } = usage;
  return {
    ...facts,
    epoch,
    tokensIn,
    tokensOut,
    cost,
    ...(Object.values(tokenKinds).some(Boolean) && { tokenKinds }),
  };
}

/** Gives the entrants, then the baselines. Each sample's source is loaded at most once, and let go. */
export async function gradeSplit(
  store: RunStore,
  split: string,
  options: GradingOptions,
): Promise<GradedEntrant[]> {
  const { settings } = store.header;
  const { protocols, filters, entrants = settings.entrants, baselines = [], memo = NO_MEMO } = options;
  const { task } = store;
  const grades = new GradeStore(store);
  const stored = store.split(split);
  const selected = new Set((filters ? select(stored, filters) : stored).samples);
  const made = entrants.map((entrant) => ({
    graded: startEntrant(entrant, split, false),
    faults: groupBy(store.faults(entrant, split), ({ sample, epoch }) => [`${epoch} ${sample}`]),
  }));
  const computed = baselines.map((agent) => startEntrant({ agent, model: null }, split, true));
  for (const facts of listSampleFacts(stored)) {
    const sample = stored.samples[facts.position];
    if (!sample || !selected.has(sample)) continue;
    let loading: Promise<Crate> | undefined;
    const dataset = { ...stored, load: () => (loading ??= stored.load(sample)) };
    const shown = [task.name, store.header.splits[split], store.header.labels?.[split], protocols, sample.id];
    for (const { graded, faults } of made) {
      const { agent, model } = graded;
      for (let epoch = 1; epoch <= countEpochs(store.header, graded, split); epoch++) {
        const attempt = store.read({ agent, model, split, sample: sample.id, epoch });
        const failed = faults.get(`${epoch} ${sample.id}`) ?? [];
        const tries = !attempt || attempt instanceof InputError ? failed : [...failed, attempt];
        const spent = tries.reduce(addSpending, NO_SPENDING);
        const planned = toPlanned(facts, epoch, spent);
        graded.spent = addSpending(graded.spent, spent);
        const grade = !attempt || attempt instanceof InputError ? undefined : grades.read(attempt);
        if (attempt instanceof InputError) {
          graded.gaps.push({ ...planned, why: "damaged", reason: attempt.message });
        } else if (!attempt) {
          const why = failed.length > 0 ? "harness fault" : "not made";
          graded.gaps.push({ ...planned, why, reason: failed.at(-1)?.detail ?? null });
        } else if (grade instanceof InputError) {
          graded.gaps.push({ ...planned, why: "damaged", reason: grade.message });
        } else if (!grade || grade.fault !== undefined) {
          graded.gaps.push({
            ...planned,
            why: grade ? "harness fault" : "not graded",
            reason: grade?.fault ?? null,
          });
        } else {
          const own = { ...toSubmission(attempt), evidence: grade.evidence };
          const judged = await memo([shown, own], () =>
            judgeUnderEach(task, dataset, sample, own, protocols),
          );
          const { outcome, duration_ms: durationMs, build_error: error, origin } = attempt;
          graded.rows.push({
            ...planned,
            outcome,
            durationMs,
            judged,
            ...(origin && { origin: origin.run }),
          });
          if (error) graded.buildErrors.push({ sample: sample.id, epoch, error });
        }
      }
    }
    if (baselines.length === 0) continue;
    const judgements = await memo([shown, baselines, settings.protocol], async () => {
      const all = await judgeBaselines(task, dataset, sample, settings.protocol);
      return baselines.map((agent) => Object.fromEntries(protocols.map((one) => [one, all[agent]?.[one]])));
    });
    const planned = toPlanned(facts, 1, NO_SPENDING);
    for (const [at, judged] of judgements.entries())
      computed[at]?.rows.push({ ...planned, outcome: "answered", durationMs: 0, judged });
  }
  return [...made.map(({ graded }) => graded), ...computed];
}
