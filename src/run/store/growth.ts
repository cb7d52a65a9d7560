// Gives a stored run more entrants, splits, epochs or samples. No attempt is touched.
//
// The new header and the splits that change are made in a draft. One rename turns that into the folder `grown`,
// whose entries every reader prefers, and they are then moved into place one by one. So a kill at any moment
// leaves the run as it was or as it will be.
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { type Dataset, openFolder } from "../../dataset/index.ts";
import { withoutKeys } from "../../models/index.ts";
import { counted, createFolder, DRAFT_PREFIX, withScratchFolder } from "../../platform/index.ts";
import { hasEntrant, joinSettings } from "../plan/join-settings.ts";
import { drawFreshSeed, type Entrant, type Settings } from "../plan/settings.ts";
import { diffSettings, diffShown } from "../plan/settings-table.ts";
import { diffDatasetNames, diffSplits, joinSplits, withSplit } from "./join-splits.ts";
import { requireNoChanges } from "./refusal.ts";
import { checkSelections, joinSelections, listHeld, listIds, listSelections } from "./selections.ts";
import { findSplitVersion, type SplitMaker, writeSplit } from "./split-maker.ts";
import {
  type AttemptKey,
  countEpochs,
  findStoredVersion,
  GROWN_FOLDER,
  nameRow,
  RUN_FILE,
  type RunHeader,
  type RunStore,
  splitFolder,
  writeDocument,
} from "./store.ts";

export interface Growth {
  /** With the digests that the splits have before they grow. */
  readonly header: RunHeader;
  /** For each split that is new or grows, the samples that it lacks. */
  readonly lacking: ReadonlyMap<string, Dataset>;
  /** What is added, such as "2 samples". Empty if the command only resumes the run. */
  readonly additions: readonly string[];
}

type Rows = Pick<RunHeader, "settings" | "fewer_epochs">;

/** 0 for a row that is not among them. */
export function countPlannedEpochs(rows: Rows, entrant: Entrant, split: string): number {
  const isPlanned = hasEntrant(rows.settings, entrant) && rows.settings.splits.includes(split);
  return isPlanned ? countEpochs(rows, entrant, split) : 0;
}

/** Every entrant has a row on every split, so one that has not met a split is seen to be unfinished. */
export function withEpochs(settings: Settings, count: (entrant: Entrant, split: string) => number): Rows {
  const rows = settings.entrants.flatMap((entrant) =>
    settings.splits.map((split) => [nameRow(entrant, split), Math.max(1, count(entrant, split))] as const),
  );
  const epochs = Math.max(...rows.map(([, own]) => own));
  const fewer = rows.filter(([, own]) => own < epochs);
  return {
    settings: { ...settings, epochs },
    fewer_epochs: fewer.length > 0 ? Object.fromEntries(fewer) : undefined,
  };
}

function listLacking(store: RunStore, { splits }: Settings, dataset: Dataset): Map<string, Dataset> {
  return new Map(
    splits.flatMap((split) => {
      const held = listHeld(store, store.header.settings.splits.includes(split) ? [split] : []);
      const samples = dataset.samples.filter(({ id }) => !held.has(id));
      return samples.length > 0 ? [[split, { ...dataset, samples }] as const] : [];
    }),
  );
}

function listAdditions({ header }: RunStore, grown: Rows, lacking: Growth["lacking"]): string[] {
  const { entrants, splits } = header.settings;
  const samples = new Set(
    [...lacking].flatMap(([split, part]) => (splits.includes(split) ? listIds(part) : [])),
  );
  const epochs = entrants.flatMap((entrant) =>
    splits.map((split) => countEpochs(grown, entrant, split) - countEpochs(header, entrant, split)),
  );
  return Object.entries({
    entrant: grown.settings.entrants.length - entrants.length,
    split: grown.settings.splits.length - splits.length,
    sample: samples.size,
    epoch: Math.max(...epochs),
  }).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
}

/** Refuses, by name, whatever would make the new attempts unlike the stored ones. It writes nothing. */
export async function planGrowth(
  store: RunStore,
  wanted: Settings,
  dataset: Dataset,
  openWhole: () => Promise<Dataset>,
): Promise<Growth> {
  const { header } = store;
  const stored = header.settings;
  const lacking = listLacking(store, wanted, dataset);
  const compiles = wanted.sandbox !== null || [...lacking.keys()].some((split) => split !== "vanilla");
  const { joined, changes } = joinSettings(stored, {
    ...wanted,
    command: wanted.command && withoutKeys(wanted.command),
    prompt: withoutKeys(wanted.prompt),
    toolchain: compiles ? wanted.toolchain : null,
    // A later catalog in which the run's samples are as they were holds the same run.
    catalog: stored.catalog,
  });
  const checked = await checkSelections(store, wanted, openWhole);
  changes.push(...checked.changes);
  if (!checked.isChecked) {
    changes.push(...diffSettings(stored, { ...stored, catalog: wanted.catalog }));
    changes.push(...diffDatasetNames(store.firstSplit(), dataset));
  }
  for (const split of stored.splits.filter((name) => lacking.has(name))) {
    const name = `the version of the ${split} split`;
    changes.push(
      ...diffShown({ [name]: findStoredVersion(header, split) }, { [name]: findSplitVersion(split) }),
    );
  }
  requireNoChanges(store, changes);

  const held = listHeld(store);
  const { filters, dataset_digest, labels_digest } = wanted;
  const isLarger = dataset.samples.some(({ id }) => !held.has(id));
  const { selections, described } = joinSelections([
    ...listSelections(store),
    ...(isLarger ? [{ filters, dataset_digest, labels_digest, samples: listIds(dataset) }] : []),
  ]);
  const source = isLarger && checked.isChecked ? wanted : stored;
  const rows = withEpochs(
    {
      ...drawFreshSeed(joined),
      ...described,
      dataset: source.dataset ?? (isLarger ? wanted.dataset : null),
      catalog: source.catalog,
    },
    (entrant, split) =>
      Math.max(
        countPlannedEpochs(header, entrant, split),
        countPlannedEpochs({ settings: wanted }, entrant, split),
      ),
  );
  return {
    header: { ...header, ...rows, selections },
    lacking,
    additions: listAdditions(store, rows, lacking),
  };
}

/** The attempts that a command names. It makes no others, so that nothing is paid for that was not typed. */
export function listAsked(
  { entrants, splits, epochs }: Settings,
  dataset: Dataset,
  store: RunStore,
): AttemptKey[] {
  const ids = new Set(listIds(dataset));
  return store
    .allPlanned(store.header.settings.entrants.filter((entrant) => hasEntrant({ entrants }, entrant)))
    .filter(({ split, sample, epoch }) => splits.includes(split) && ids.has(sample) && epoch <= epochs);
}

/** Takes up whatever a killed growth left. The caller holds the run's lock. */
export function finishGrowth(run: string): void {
  const grown = path.join(run, GROWN_FOLDER);
  const splits = splitFolder(grown, "");
  for (const split of existsSync(splits) ? readdirSync(splits) : []) {
    rmSync(splitFolder(run, split), { recursive: true, force: true });
    renameSync(splitFolder(grown, split), splitFolder(run, split));
  }
  if (existsSync(path.join(grown, RUN_FILE)))
    renameSync(path.join(grown, RUN_FILE), path.join(run, RUN_FILE));
  for (const name of readdirSync(run).filter((own) => own === GROWN_FOLDER || own.startsWith(DRAFT_PREFIX)))
    rmSync(path.join(run, name), { recursive: true });
}

export async function growRun(store: RunStore, growth: Growth, makeSplit: SplitMaker): Promise<void> {
  const withFixes = store.task.grading !== undefined;
  let { header } = growth;
  await createFolder(path.join(store.folder, GROWN_FOLDER), async (draft) => {
    for (const [split, dataset] of growth.lacking) {
      const home = splitFolder(draft, split);
      const old = store.header.settings.splits.includes(split) ? store.split(split) : undefined;
      await withScratchFolder(async (scratch) => {
        const leftOut = await writeSplit(old ? scratch : home, split, header.settings, dataset, makeSplit);
        header = { ...header, not_mutated: { ...header.not_mutated, ...leftOut } };
        if (!old) return;
        const part = openFolder(scratch);
        requireNoChanges(store, await diffSplits(split, old, part, withFixes));
        await joinSplits(home, [old, part], withFixes);
        const arrived = [...(header.arrivals?.[split] ?? listIds(old)), ...listIds(part)];
        header = { ...header, arrivals: { ...header.arrivals, [split]: arrived } };
      });
      header = await withSplit(header, split, home, findSplitVersion(split));
    }
    await writeDocument(path.join(draft, RUN_FILE), header);
  });
  finishGrowth(store.folder);
}
