import { readFileSync } from "node:fs";
import path from "node:path";
import { type Case, type Dataset, type Fixes, findFixesAmongTwins, type Sample } from "../dataset/index.ts";
import { describeError, FailureError, memoize, unknownName } from "../platform/index.ts";
import { type Crate, digestOfCrate } from "../rust/index.ts";
import { readWitnesses } from "../witness/index.ts";
import { type About, CATALOG_FOLDER, editionFrom } from "./catalog-file.ts";
import { type LockedRecipe, readEntries, scanCatalog, verifyCommand } from "./entries.ts";
import { type CatalogChoice, readCatalogs } from "./join.ts";
import { CATALOG_LOCK_FILE, type LockedSample, listAllSamples } from "./recipe/lock-schema.ts";
import { isPrivate, type LabelSource, type Recipe } from "./recipe/schema.ts";
import { loadRelease, replay } from "./replay.ts";

export { CATALOG_FOLDER, type LockedRecipe, readEntries };

const AUTHORS: Record<LabelSource, string> = {
  "rustmizan-authors": "RustMizan authors",
  "derived-from-fix": "derived from the fix",
  "derived-from-line": "derived from a labelled line",
  "hand-labelled": "hand-labelled",
  "model-labelled": "model-labelled",
};

function casesOfEntry({ folder, recipe }: LockedRecipe): Case[] {
  const { witnesses, reasons } = readWitnesses(folder);
  const describeWitness = (id: string) => {
    const { oracle = null, format, shows, note } = witnesses.find((one) => one.id === id) ?? {};
    // Format 1 does not say what the judge would make of a bug.
    const unreproducible = format === 1 || oracle === "judge" ? undefined : (note ?? reasons.get(id));
    return {
      witness: oracle,
      ...(shows && { witness_shows: shows }),
      ...(unreproducible && { unreproducible }),
    };
  };
  return recipe.cases.map(
    ({ id, cves, cwes, source, reason, advisory = recipe.advisory, date = recipe.date }) => ({
      id,
      crate: recipe.crate,
      cwes,
      year: Number(date.slice(0, 4)),
      date,
      author: AUTHORS[source],
      link:
        advisory.startsWith("RUSTSEC-") && !isPrivate(recipe)
          ? `https://rustsec.org/advisories/${advisory}.html`
          : "",
      extra: {
        advisory,
        cves,
        license: recipe.license,
        reason,
        ...describeWitness(id),
      },
    }),
  );
}

function toSample({ build }: Recipe, { id, cases, level, side, cwes, labels }: LockedSample): Sample {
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

export async function loadSample(
  { folder, recipe, lock }: LockedRecipe,
  locked: LockedSample,
): Promise<Crate> {
  const cargoLock = readFileSync(path.join(folder, locked.cargo_lock));
  const release = await loadRelease({ folder, recipe }, locked.side, lock.source, cargoLock);
  try {
    const crate = replay(locked, release, cargoLock);
    const digest = digestOfCrate(crate);
    if (digest !== locked.digest) throw new RangeError(`its digest is ${digest}, not ${locked.digest}`);
    return crate;
  } catch (error) {
    throw new FailureError(
      `${locked.id} does not match its lock in ${folder}: ${describeError(error)}. Restore the folder, or delete its ${CATALOG_LOCK_FILE} and run: ${verifyCommand(folder)}`,
    );
  }
}

interface IndexedSample {
  readonly entry: LockedRecipe;
  readonly locked: LockedSample;
}

/** A patched sample that is left out of the catalog still shows that its own cases were fixed. */
function openFixes(index: () => ReadonlyMap<string, IndexedSample>): Fixes {
  const find = ({ id }: Sample) => index().get(id) as IndexedSample;
  const twins = memoize(() =>
    findFixesAmongTwins({
      information: {},
      samples: [...index().values()]
        .filter(({ locked }) => locked.side === "patched")
        .map(({ entry, locked }) => toSample(entry.recipe, locked)),
      load: (twin) => loadSample(find(twin).entry, find(twin).locked),
    }),
  );
  return {
    has: (sample) => twins().has(sample),
    async load(sample) {
      const { witnesses } = readWitnesses(find(sample).entry.folder);
      const judged = witnesses.filter(({ id, oracle }) => oracle === "judge" && sample.cases.includes(id));
      return {
        ...(await twins().load(sample)),
        witnesses: new Map(judged.map(({ id, source }) => [id, source])),
      };
    },
  };
}

export function toDataset(about: About, entries: readonly LockedRecipe[]): Dataset {
  const cases = entries.flatMap(casesOfEntry).sort((a, b) => (a.id < b.id ? -1 : 1));
  const listed = entries
    .flatMap(({ recipe, lock }) =>
      lock.samples.map((locked) => ({ locked, sample: toSample(recipe, locked) })),
    )
    .sort((a, b) => (a.sample.path < b.sample.path ? -1 : 1));
  const samples = listed.map(({ sample }) => sample);
  // It holds the twins that are left out too, which only `fixes` may load.
  const index = memoize(
    () =>
      new Map(
        entries.flatMap((entry) =>
          listAllSamples(entry.lock).map((locked) => [locked.id, { entry, locked }]),
        ),
      ),
  );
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
    samples,
    fixes: openFixes(index),
    async load({ id }) {
      const found = index().get(id);
      if (!found?.entry.lock.samples.includes(found.locked))
        throw unknownName(
          "sample",
          id,
          samples.map((sample) => sample.id),
        );
      return loadSample(found.entry, found.locked);
    },
  };
}

/** Reads only recipes and locks. A release is downloaded when one of its samples is first loaded. */
export function openCatalog(catalog?: CatalogChoice): Dataset {
  const { about, entries } = readCatalogs(catalog);
  return toDataset(about, entries);
}

const listShippedDigests = memoize(() =>
  scanCatalog()
    .entries.filter(({ recipe }) => !isPrivate(recipe))
    .flatMap(({ lock }) => lock.samples.map(({ digest }) => digest)),
);

/** Whether a crate is, byte for byte, a sample of the catalog that comes with mizan. */
export function isCatalogCrate(crate: Crate): boolean {
  return listShippedDigests().includes(digestOfCrate(crate));
}
