import { hasSource, isPlanted, PROTOCOLS } from "../../dataset/index.ts";
import { addSpending, NO_SPENDING, NO_USAGE, subtractSpending, sumTokens } from "../../models/index.ts";
import { groupBy, type Memo, NO_MEMO } from "../../platform/index.ts";
import {
  countEpochs,
  findSplitSeed,
  findStoredVersion,
  formatEntrantName,
  GradeStore,
  gradeSplit,
  openRuns,
  readTotalSpending,
  requireUnchangedSplits,
  toSlug,
} from "../../run/index.ts";
import { asksForCwes } from "../../tasks/locate/index.ts";
import { listStudyCases } from "./cases.ts";
import { listOwnConditions, listSharedConditions } from "./conditions.ts";
import {
  type ConditionDigests,
  canScore,
  differingConditions,
  type Entry,
  listPlanned,
  type Study,
  type StudyCase,
  type StudyRun,
} from "./entries.ts";
import { findOtherMutants } from "./mutants.ts";
import { computeFingerprint, nameDatasets } from "./same-dataset.ts";

/** What `openStudy` adds to the runs. */
export interface StudyOptions {
  /** False spares working them out. */
  readonly baselines?: boolean;
  /** For opening the same runs again and again: only what is new is then checked and judged. */
  readonly memo?: Memo;
}

/** The ledger has every reply, and the records only those of attempts that ended. */
function findUnrecorded(folder: string, entries: readonly Entry[]): StudyRun["unrecorded"] {
  const recorded = entries
    .flatMap(listPlanned)
    .map(({ tokensIn, tokensOut, cost }) => ({
      usage: { ...NO_USAGE, input: tokensIn, output: tokensOut },
      cost,
    }))
    .reduce(addSpending, NO_SPENDING);
  const { usage, cost } = subtractSpending(readTotalSpending(folder, recorded), recorded);
  return { tokens: sumTokens(usage), cost: recorded.cost === null ? null : cost };
}

/** Runs of one entrant on different splits, or on real and on planted bugs, share its name. Otherwise each is told by its run. */
function withDistinctNames(entries: readonly Entry[], setups: ReadonlyMap<Entry, ConditionDigests>): Entry[] {
  const namesakes = groupBy(setups, ([{ task, name }]) => [`${task} ${name}`]);
  return entries.map((entry) => {
    const same = namesakes.get(`${entry.task} ${entry.name}`) ?? [];
    const isAmbiguous =
      new Set(same.map(([{ split, planted }]) => `${split} ${planted}`)).size < same.length ||
      differingConditions(same.map(([, setup]) => setup)).length > 0;
    return isAmbiguous && !entry.isBaseline ? { ...entry, name: `${entry.name} (${entry.run})` } : entry;
  });
}

/** Opens run folders as one study. A damaged attempt becomes a gap in its entry. */
export async function openStudy(folders: readonly string[], options: StudyOptions = {}): Promise<Study> {
  const runs = openRuns(folders);
  const { memo = NO_MEMO } = options;
  const prints = [];
  for (const { store } of runs) {
    const check = () =>
      requireUnchangedSplits(store).then(() => computeFingerprint(store, runs.length === 1));
    prints.push(await memo(["fingerprint", store.folder, store.header, runs.length], check));
  }
  const datasets = nameDatasets(prints);
  const stores = runs.map(({ store }) => store);
  const otherMutants = await memo(["mutants", stores.map(({ header }) => header.splits)], () =>
    findOtherMutants(stores),
  );
  const entries: Entry[] = [];
  const cases = new Map<string, StudyCase>();
  const setups = new Map<Entry, ConditionDigests>();
  for (const [at, { name: run, store }] of runs.entries()) {
    const { settings } = store.header;
    const { splits, protocol: shownUnder } = settings;
    const { grader } = new GradeStore(store);
    for (const split of splits) {
      const shown = {
        task: store.task.name,
        hint: settings.hint,
        dataset: datasets[at] ?? "",
        ...(isPlanted(store.split(split)) && { planted: true as const }),
        split,
        splitDigest: store.header.splits[split] ?? "",
        shownUnder,
      };
      // Where runs of one dataset differ, the one that describes the bug is the newer.
      for (const one of listStudyCases(store.split(split), shown.dataset)) {
        const key = `${one.dataset} ${one.id}`;
        if (!cases.get(key)?.reason) cases.set(key, one);
      }
      const withSource = hasSource(store.split(split));
      const isKnown = entries.some(
        (entry) =>
          entry.isBaseline &&
          Object.entries(shown).every(([key, value]) => entry[key as keyof typeof shown] === value),
      );
      const baselines = withSource && !isKnown && options.baselines !== false ? store.task.baselines : [];
      const protocols = PROTOCOLS.filter((one) => canScore({ ...shown, hasSource: withSource }, one));
      for (const { spent, buildErrors, ...graded } of await gradeSplit(store, split, {
        protocols,
        baselines,
        memo,
      })) {
        const name = formatEntrantName(graded);
        const id = toSlug(`${name} ${split}`, [run, name, split, graded.isBaseline]);
        const entry = {
          id,
          name,
          run,
          ...shown,
          seed: findSplitSeed(settings, split),
          epochs: graded.isBaseline ? 1 : countEpochs(store.header, graded, split),
          hasSource: withSource,
          conditions: listSharedConditions(settings, graded, grader),
          splitVersion: findStoredVersion(store.header, split),
          otherMutants: otherMutants.get(shown.splitDigest) ?? [],
          ...graded,
        };
        entries.push(entry);
        if (!graded.isBaseline)
          setups.set(entry, {
            ...entry.conditions,
            hint: settings.hint ?? "none",
            ...listOwnConditions(settings, graded),
          });
      }
    }
  }
  return {
    runs: runs.map(({ name, store: { folder, header } }) => ({
      name,
      folder,
      created: header.created,
      promptName: header.settings.prompt_name,
      asksForCwes: asksForCwes(header.settings.prompt),
      leftOut: header.settings.left_out,
      unrecorded: findUnrecorded(
        folder,
        entries.filter(({ run }) => run === name),
      ),
    })),
    entries: withDistinctNames(entries, setups),
    cases: [...cases.values()],
  };
}
