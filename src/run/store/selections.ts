// Which samples a run holds, and whether a dataset still gives them as they were.
//
// A run keeps only what it showed, from which the source cannot be told. So it keeps the digests of each selection
// that brought it samples, and a dataset is held to all of them, even if the command selects others.
import { isDeepStrictEqual } from "node:util";
import { type Dataset, digestOfDataset, digestOfLabels, hasDigestWithClutter } from "../../dataset/index.ts";
import { isOfShippedCatalog, type Settings } from "../plan/settings.ts";
import { diffSettings, type SettingChange } from "../plan/settings-table.ts";
import type { RunStore, StoredSelection } from "./store.ts";

type Digests = Pick<Settings, "dataset_digest" | "labels_digest">;

export const listIds = ({ samples }: Dataset) => samples.map(({ id }) => id);

/** The settings that say which samples a run has. */
export async function digestSelection(dataset: Dataset): Promise<Digests> {
  return { dataset_digest: await digestOfDataset(dataset), labels_digest: digestOfLabels(dataset) };
}

/** With those that a mutated split had to leave out. */
export function listHeld(store: RunStore, splits = store.header.settings.splits): Set<string> {
  const leftOut = splits.some((split) => split !== "vanilla") ? Object.keys(store.header.not_mutated) : [];
  return new Set([...splits.flatMap((split) => listIds(store.split(split))), ...leftOut]);
}

export function listSelections(store: RunStore): StoredSelection[] {
  const { selections, settings } = store.header;
  const { filters, dataset_digest, labels_digest } = settings;
  return selections ?? [{ filters, dataset_digest, labels_digest, samples: [...listHeld(store)] }];
}

export function hasSameDigests(a: Digests, b: Digests): boolean {
  const hasSameLabels = (a.labels_digest ?? b.labels_digest) === (b.labels_digest ?? a.labels_digest);
  return a.dataset_digest === b.dataset_digest && hasSameLabels;
}

/** A run's settings describe the selection that has all its samples. If none has, they have no digest. */
export function joinSelections(all: readonly StoredSelection[]) {
  const selections = all.filter((one, at) => all.findIndex((other) => hasSameDigests(one, other)) === at);
  const count = new Set(selections.flatMap(({ samples }) => samples)).size;
  const whole = selections.find(({ samples }) => samples.length === count);
  const { filters = {}, dataset_digest = "", labels_digest } = whole ?? {};
  return { selections, described: { filters, dataset_digest, labels_digest } };
}

/** The digest of mizan's own catalog covers every sample, which spares a download of them all. */
export function isSameCatalog(a: Settings, b: Pick<Settings, "dataset" | "catalog">): boolean {
  return [a, b].every(isOfShippedCatalog) && isDeepStrictEqual(a.catalog, b.catalog);
}

/** `isChecked` is false if the dataset has none of the samples of some selection, as a colleague's half has not. */
export async function checkSelections(
  store: RunStore,
  wanted: Settings,
  openWhole: () => Promise<Dataset>,
): Promise<{ changes: SettingChange[]; isChecked: boolean }> {
  const stored = store.header.settings;
  let isChecked = true;
  for (const selection of isSameCatalog(stored, wanted) ? [] : listSelections(store)) {
    if (hasSameDigests(selection, wanted)) continue;
    const whole = await openWhole();
    const ids = new Set(selection.samples);
    const part = { ...whole, samples: whole.samples.filter(({ id }) => ids.has(id)) };
    if (part.samples.length === 0) {
      isChecked = false;
      continue;
    }
    const { dataset_digest, labels_digest } = selection;
    const now = await digestSelection(part);
    if (now.dataset_digest !== dataset_digest && (await hasDigestWithClutter(part, dataset_digest)))
      now.dataset_digest = dataset_digest;
    if (hasSameDigests(selection, now)) continue;
    const present = new Set(listIds(part));
    const gone = selection.samples.filter((id) => !present.has(id)).slice(0, 1);
    const changes = [
      ...diffSettings(
        { ...stored, dataset_digest, labels_digest },
        { ...stored, ...now, catalog: wanted.catalog },
      ),
      ...gone.map((id) => ({ name: id, was: "in the dataset", now: "not" })),
    ];
    return { changes, isChecked };
  }
  return { changes: [], isChecked };
}
