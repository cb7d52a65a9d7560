// A run holds its splits, so one that began on an earlier version of mizan's catalog is finished and grown on those.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { openCatalog } from "../../catalog/index.ts";
import { type Dataset, type Edition, type Filters, readEdition } from "../../dataset/index.ts";
import { MizanError } from "../../platform/index.ts";
import { listHeld, listIds, listSelections } from "../store/selections.ts";
import { RUN_FILE, RunStore } from "../store/store.ts";
import { isOfShippedCatalog, type Settings } from "./settings.ts";
import { diffSettings, RUNS_FOLDER } from "./settings-table.ts";

const isOfEarlierCatalog = ({ header: { settings } }: RunStore, edition: Edition | undefined) =>
  isOfShippedCatalog(settings) && settings.catalog?.digest !== edition?.digest;

/**
 * The samples that a command means in a run of mizan's own catalog, if that was not yet `edition`: those that the
 * same filters gave then, or else `today`'s. Undefined unless the run holds all that is needed to show them.
 */
export function findEarlierSamples(
  store: RunStore,
  edition: Edition | undefined,
  wanted: Settings,
  today: Dataset | undefined,
): Dataset | undefined {
  if (!isOfEarlierCatalog(store, edition)) return undefined;
  const same = listSelections(store).find(
    ({ filters }) =>
      !filters.vulnerableOnly === !wanted.filters.vulnerableOnly &&
      diffSettings({ ...wanted, filters }, wanted).length === 0,
  );
  const ids = new Set(same?.samples ?? (today && listIds(today)));
  const { splits } = store.header.settings;
  const holdsAll = (split: string) =>
    splits.includes(split) &&
    new Set([...listHeld(store, [split]), ...ids]).size === listHeld(store, [split]).size;
  // Any other split can be made from vanilla.
  const source = holdsAll("vanilla") ? "vanilla" : wanted.splits.every(holdsAll) && wanted.splits[0];
  if (!source || ids.size === 0) return undefined;
  const { samples, fixes, ...shown } = store.split(source);
  return { ...shown, samples: samples.filter(({ id }) => ids.has(id)), fixes: store.task.grading && fixes };
}

/**
 * For filters that the catalog refuses, as it does a withdrawn case: the samples of some run that the command may
 * resume. Which run that is depends on the machine, so `locateRun` decides.
 */
export function findAnyEarlierSamples(folder: string | undefined, filters: Filters): Dataset | undefined {
  const listRuns = () =>
    existsSync(RUNS_FOLDER) ? readdirSync(RUNS_FOLDER).map((name) => path.join(RUNS_FOLDER, name)) : [];
  const runs = (folder === undefined ? listRuns() : [folder]).filter((one) =>
    existsSync(path.join(one, RUN_FILE)),
  );
  const edition = runs.length > 0 ? readEdition(openCatalog()) : undefined;
  for (const run of runs) {
    try {
      const store = new RunStore(run);
      const cases = `${filters.cases?.toSorted()}`;
      const isAlike =
        isOfEarlierCatalog(store, edition) &&
        listSelections(store).some((one) => `${one.filters.cases?.toSorted()}` === cases);
      if (isAlike) return store.firstSplit();
    } catch (error) {
      if (!(error instanceof MizanError)) throw error;
    }
  }
  return undefined;
}
