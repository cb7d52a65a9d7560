// What their sources know of a study's cases. Most runs store no witness, and an older one no reason.
import { existsSync } from "node:fs";
import { listShippedRecipes } from "../../catalog/index.ts";
import { type Dataset, isPlanted, openDataset } from "../../dataset/index.ts";
import { InputError } from "../../platform/index.ts";
import { RunStore } from "../../run/index.ts";
import { readWitnesses } from "../../witness/index.ts";
import type { StudyCase, StudyRun } from "../study/entries.ts";
import type { ShownWitness } from "./data.ts";

/** A user's own catalog may use the same ids, so the crate must agree too. */
function findShipped({ id, crate }: StudyCase) {
  const entry = listShippedRecipes().find(
    ({ recipe }) => recipe.crate === crate && recipe.cases.some((one) => one.id === id),
  );
  const own = entry?.recipe.cases.find((one) => one.id === id);
  return (
    entry &&
    own && { folder: entry.folder, reason: own.reason, advisory: own.advisory ?? entry.recipe.advisory }
  );
}

export function completeCase(one: StudyCase): StudyCase {
  if (one.planted) return one;
  const shipped = findShipped(one);
  return { ...one, reason: one.reason ?? shipped?.reason, advisory: one.advisory ?? shipped?.advisory };
}

/** By case. A case's id comes from its twins' bytes, so whichever dataset has the id has the right witness. */
async function collectPlantedWitnesses(runs: readonly StudyRun[], wanted: ReadonlySet<string>) {
  const found = new Map<string, string>();
  const collect = async ({ samples, fixes }: Dataset) => {
    for (const sample of samples) {
      if (!sample.cases.some((id) => wanted.has(id) && !found.has(id)) || !fixes?.has(sample)) continue;
      for (const [id, source] of (await fixes.load(sample)).witnesses) found.set(id, source);
    }
  };
  for (const store of runs.map(({ folder }) => new RunStore(folder))) {
    const [shown, { dataset }] = [store.firstSplit(), store.header.settings];
    if (!isPlanted(shown)) continue;
    try {
      if (store.task.grading) await collect(shown);
      else if (dataset !== null && existsSync(dataset)) await collect(await openDataset(dataset));
    } catch (error) {
      // The case's page says that its witness was not found.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return found;
}

/** Never those of a user's own catalog, whose bugs may be undisclosed. */
export async function listWitnesses(
  cases: readonly StudyCase[],
  runs: readonly StudyRun[],
): Promise<ShownWitness[]> {
  const wanted = new Set(cases.flatMap(({ id, planted }) => (planted ? id : [])));
  const planted = wanted.size > 0 ? await collectPlantedWitnesses(runs, wanted) : new Map<string, string>();
  return cases.flatMap((one): ShownWitness | [] => {
    const own = one.planted && planted.get(one.id);
    if (own) return { dataset: one.dataset, id: one.id, oracle: "judge", source: own };
    const shipped = findShipped(one);
    if (!shipped) return [];
    const { witnesses, reasons } = readWitnesses(shipped.folder);
    const {
      oracle = "none",
      source,
      note = reasons.get(one.id),
    } = witnesses.find(({ id }) => id === one.id) ?? {};
    return { dataset: one.dataset, id: one.id, oracle, source, note };
  });
}
