import { rmSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Level } from "../dataset/sample.ts";
import { InputError } from "../platform/errors.ts";
import { defaultRegistry } from "../rust/registry.ts";
import type { WorkspaceOptions } from "../rust/workspace.ts";
import { fillHashes, readDraft, removeHints } from "./draft.ts";
import { type Entry, scanCatalog } from "./entries.ts";
import { CATALOG_LOCK_FILE, formatLock } from "./lock.ts";
import { CARGO_LOCKS, cargoLocksOf, lockCrates, lockLevels } from "./locking.ts";
import { SIDES } from "./recipe.ts";
import { isOneProgram } from "./reduced-samples.ts";
import type { RecipeResult, Status } from "./verify-results.ts";

export interface FinishOptions {
  readonly workspace: WorkspaceOptions;
  /** Try the crate level, and lock nothing. */
  readonly isTrial: boolean;
  /** The worst outcome of the checks at these levels. */
  prove(entry: Entry, levels: readonly Level[]): Promise<Status>;
  report(text: string): void;
}

function unproved(folder: string, status: Status, where: string): RecipeResult {
  return status === "failed"
    ? { folder, status, message: `A check failed ${where}.` }
    : { folder, status: "draft", message: `A check could not be made ${where}.` };
}

/** A copy would count twice, and might have another answer. */
function requireNewPrograms({ folder, lock }: Entry): void {
  const others = scanCatalog(path.dirname(folder)).entries.filter((other) => other.folder !== folder);
  for (const { id, digest } of lock.samples) {
    const same = others.flatMap((other) => other.lock.samples).find((sample) => sample.digest === digest);
    if (same)
      throw new InputError(
        `${id} would be the same program as ${same.id}. Move both cases into one recipe, or choose other releases.`,
      );
  }
}

/**
 * Proves a draft or a changed recipe, and only then writes its lock. The crate level goes first,
 * since a witness that fails there would waste the reduction.
 */
export async function finishRecipe(
  folder: string,
  options: FinishOptions,
): Promise<RecipeResult & { entry?: Entry }> {
  const { workspace, isTrial, prove, report } = options;
  const draft = readDraft(folder);
  const source = SIDES.some((side) => draft[side] && !draft[side].archive) ? await defaultRegistry() : "";
  await fillHashes(folder, source, report);
  const locking = await lockCrates(folder, source);
  if (isOneProgram(locking.wholes.map(({ plan }) => plan)))
    throw new InputError(
      "Its releases have the same code, so the fix is not in this crate's library. Choose others.",
    );
  const cargoLocks = cargoLocksOf(locking);
  for (const [name, content] of cargoLocks) await writeFileAtomic(path.join(folder, name), content);
  if (!cargoLocks.has(CARGO_LOCKS.patched)) rmSync(path.join(folder, CARGO_LOCKS.patched), { force: true });

  const ofCrates = await prove(locking, ["crate"]);
  if (ofCrates !== "passed") return unproved(folder, ofCrates, "at crate level");
  if (isTrial)
    return { folder, status: "draft", message: "It passes at crate level. Verify every level to lock it." };
  const lock = await lockLevels(locking, { workspace, onProgress: report });
  const entry = { folder, recipe: locking.recipe, lock };
  requireNewPrograms(entry);
  const ofLevels = await prove(entry, ["file", "function"]);
  if (ofLevels !== "passed") return unproved(folder, ofLevels, "on a reduced sample");
  await removeHints(folder);
  await writeFileAtomic(path.join(folder, CATALOG_LOCK_FILE), formatLock(lock));
  return { folder, status: "locked", entry };
}
