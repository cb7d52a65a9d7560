import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { concealManifest } from "../dataset/conceal-manifest.ts";
import { labelsSchema } from "../dataset/index-file.ts";
import { editFiles, followLabels } from "../dataset/labels.ts";
import type { Level } from "../dataset/sample.ts";
import { InputError } from "../platform/errors.ts";
import type { Files } from "../platform/files.ts";
import { digestOfCrate } from "../rust/crate.ts";
import { formatManifest, MANIFEST, readManifest } from "../rust/manifest.ts";
import { resolveDependencies } from "../rust/registry.ts";
import { CATALOG_LOCK_FILE, formatLock, LOCK_FORMAT, type Lock, type LockedSample } from "./lock.ts";
import {
  bugsIn,
  caseIdsOf,
  digestOfRecipe,
  RECIPE_FILE,
  type Recipe,
  readRecipe,
  type Side,
} from "./recipe.ts";
import { labelsOf } from "./recipe-labels.ts";
import { editOf, replay, sourceOf } from "./replay.ts";
import { planTwins, type TwinPlan } from "./twins.ts";

/** The patched release has a file of its own only where it cannot share the other. */
export const CARGO_LOCKS: Readonly<Record<Side, string>> = {
  vulnerable: "Cargo.lock",
  patched: "patched.Cargo.lock",
};

function identityOf(recipe: Recipe, side: Side, level: Level) {
  const number = caseIdsOf(recipe)[0]?.replace("vuln-", "");
  return { id: `sample-${side === "vulnerable" ? 0 : 1}${number}-${level}`, level, side };
}

function lockSample(
  recipe: Recipe,
  plan: TwinPlan,
  cargoLock: { name: string; content: Buffer },
): LockedSample {
  const { side, release, files } = plan;
  const identity = identityOf(recipe, side, "crate");
  const cases = caseIdsOf(recipe);
  const inRelease = labelsOf(bugsIn(recipe, side), release);
  const hidden = [...inRelease.lines, ...inRelease.functions].find(({ file }) => !(file in files));
  if (hidden)
    throw new InputError(`${hidden.file} is labelled, but is no part of the library. Correct the recipe.`);
  const edits = new Map(Object.entries(files).map(([file, changes]) => [file, changes.map(editOf)]));
  const labelled = followLabels(
    { ...identity, ...inRelease, path: identity.id, cases, vulnerable: side === "vulnerable" },
    release,
    editFiles(release, edits),
  );
  // Written as `conceal` writes it, so that concealing the sample changes no byte.
  const reread = readManifest(new Map([[MANIFEST, formatManifest(plan.manifest)]]), identity.id);
  const manifest = formatManifest(concealManifest(reread)).toString().trimEnd().split("\n");
  return {
    ...identity,
    cases,
    cwes: [...inRelease.cwes],
    digest: digestOfCrate(replay({ files, manifest }, release, cargoLock.content)),
    manifest,
    cargo_lock: cargoLock.name,
    files,
    labels: labelsSchema.parse(labelled),
  };
}

/**
 * The generated files for the recipe in `folder`, whose releases are in the registry `source`.
 * Dependencies keep the versions that the folder's Cargo.lock files give them.
 */
export async function lockRecipe(folder: string, source: string): Promise<Files> {
  const recipe = readRecipe(path.join(folder, RECIPE_FILE));
  const stored = (side: Side) => {
    const file = path.join(folder, CARGO_LOCKS[side]);
    return existsSync(file) ? readFileSync(file) : undefined;
  };
  const releaseOf = (side: Side) => sourceOf(recipe, side, source, stored(side) ?? stored("vulnerable"));
  const plans = planTwins(
    recipe,
    await releaseOf("vulnerable"),
    recipe.patched && (await releaseOf("patched")),
  );

  const generated = new Map<string, Buffer>();
  const lock: Lock = {
    format: LOCK_FORMAT,
    recipe: digestOfRecipe(recipe),
    source,
    samples: [],
    left_out: [],
  };
  for (const plan of plans) {
    const twins = generated.get(CARGO_LOCKS.vulnerable);
    const content = await resolveDependencies(plan.manifest, stored(plan.side) ?? twins);
    const name = CARGO_LOCKS[twins?.equals(content) ? "vulnerable" : plan.side];
    generated.set(name, content);
    // Made even if it is left out, so that the recipe's lines in it are checked.
    const sample = lockSample(recipe, plan, { name, content });
    const holds = plan.side === "patched" ? bugsIn(recipe, "patched").map(({ id }) => id) : [];
    if (holds.length > 0) lock.left_out.push({ ...identityOf(recipe, plan.side, "crate"), holds });
    else lock.samples.push(sample);
  }
  return generated.set(CATALOG_LOCK_FILE, Buffer.from(formatLock(lock)));
}
