import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Case, Dataset, Sample } from "../dataset/sample.ts";
import { unknownName } from "../platform/choices.ts";
import { FailureError, InputError, messageOf } from "../platform/errors.ts";
import { type Crate, digestOfCrate } from "../rust/crate.ts";
import { CATALOG_FOLDER, editionFrom, readAbout } from "./about.ts";
import { CATALOG_LOCK_FILE, type Lock, type LockedSample, readLock } from "./lock.ts";
import { digestOfRecipe, type LabelSource, RECIPE_FILE, type Recipe, readRecipe } from "./recipe.ts";
import { replay, sourceOf } from "./replay.ts";
import { witnessOf } from "./witness.ts";

export { missingLibraries } from "./system-libraries.ts";

export { CATALOG_FOLDER };

const AUTHORS: Record<LabelSource, string> = {
  "rustmizan-authors": "RustMizan authors",
  "derived-from-fix": "derived from the fix",
  "derived-from-line": "derived from a labelled line",
  "model-labelled": "model-labelled",
};

/** One advisory's folder. */
export interface Entry {
  readonly folder: string;
  readonly recipe: Recipe;
  readonly lock: Lock;
}

export function recipeFolders(catalog: string = CATALOG_FOLDER): string[] {
  return readdirSync(catalog, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => path.join(catalog, name))
    .sort();
}

function relock({ advisory }: Recipe): string {
  return `Restore the folder, or run: npm run catalog:lock -- ${advisory}`;
}

/** Refuses a lock that is older than its recipe, since its labels would be quietly wrong. */
export function readEntries(catalog: string = CATALOG_FOLDER): Entry[] {
  const holders = new Map<string, string>();
  return recipeFolders(catalog).map((folder) => {
    const recipe = readRecipe(path.join(folder, RECIPE_FILE));
    for (const { id } of recipe.cases) {
      if (holders.has(id))
        throw new InputError(`${folder}: ${id} is taken in ${holders.get(id)}. Choose another id.`);
      holders.set(id, folder);
    }
    const lock = readLock(path.join(folder, CATALOG_LOCK_FILE));
    if (lock.recipe !== digestOfRecipe(recipe)) {
      throw new InputError(`${folder}: ${RECIPE_FILE} changed after it was locked. ${relock(recipe)}`);
    }
    return { folder, recipe, lock };
  });
}

function casesOfEntry({ folder, recipe }: Entry): Case[] {
  const { advisory, crate, date, cases } = recipe;
  return cases.map(({ id, cves, cwes, source }) => ({
    id,
    crate,
    cwes,
    year: Number(date.slice(0, 4)),
    date,
    author: AUTHORS[source],
    link: `https://rustsec.org/advisories/${advisory}.html`,
    extra: { advisory, cves, witness: witnessOf(folder, id)?.oracle ?? null },
  }));
}

function sampleOf({ build }: Recipe, { id, cases, level, side, cwes, labels }: LockedSample): Sample {
  const { system_libraries } = build;
  return {
    id,
    path: `${cases[0]}/${id}`,
    cases,
    level,
    vulnerable: side === "vulnerable",
    cwes,
    ...labels,
    extra: system_libraries.length > 0 ? { system_libraries } : {},
  };
}

async function loadSample({ folder, recipe, lock }: Entry, locked: LockedSample): Promise<Crate> {
  const cargoLock = readFileSync(path.join(folder, locked.cargo_lock));
  const release = await sourceOf(recipe, locked.side, lock.source, cargoLock);
  try {
    const crate = replay(locked, release, cargoLock);
    const digest = digestOfCrate(crate);
    if (digest !== locked.digest) throw new RangeError(`its digest is ${digest}, not ${locked.digest}`);
    return crate;
  } catch (error) {
    throw new FailureError(
      `${locked.id} does not match its lock in ${folder}: ${messageOf(error)}. ${relock(recipe)}`,
    );
  }
}

/** Reads only recipes and locks. A release is downloaded when one of its samples is first loaded. */
export function openCatalog(catalog: string = CATALOG_FOLDER): Dataset {
  const about = readAbout(catalog);
  const entries = readEntries(catalog);
  const cases = entries.flatMap(casesOfEntry).sort((a, b) => (a.id < b.id ? -1 : 1));
  const listed = entries
    .flatMap((entry) =>
      entry.lock.samples.map((locked) => ({ entry, locked, sample: sampleOf(entry.recipe, locked) })),
    )
    .sort((a, b) => (a.sample.path < b.sample.path ? -1 : 1));
  return {
    information: {
      benchmark_name: about.name,
      dataset_version: about.version,
      credit: about.credit,
      catalog: editionFrom(
        about,
        cases,
        listed.map(({ locked }) => locked),
      ),
    },
    cases: new Map(cases.map((one) => [one.id, one])),
    samples: listed.map(({ sample }) => sample),
    async load({ id }) {
      const found = listed.find(({ sample }) => sample.id === id);
      if (!found)
        throw unknownName(
          "sample",
          id,
          listed.map(({ sample }) => sample.id),
        );
      return loadSample(found.entry, found.locked);
    },
  };
}

let shipped: Set<string> | undefined;

/** Whether a crate is, byte for byte, a sample of the catalog that comes with mizan. */
export function isCatalogCrate(crate: Crate): boolean {
  shipped ??= new Set(readEntries().flatMap(({ lock }) => lock.samples.map(({ digest }) => digest)));
  return shipped.has(digestOfCrate(crate));
}
