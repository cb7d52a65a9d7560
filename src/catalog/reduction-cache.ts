import { writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { cachedFolder } from "../platform/cache.ts";
import { digestOfJson } from "../platform/digest.ts";
import { digestOfFiles, readFiles } from "../platform/files.ts";
import { version } from "../platform/version.ts";
import { compilerKey } from "../rust/toolchain.ts";
import type { WorkspaceOptions } from "../rust/workspace.ts";
import { CATALOG_LOCK_FILE, formatLock, type Lock, readLock } from "./lock.ts";
import type { Whole } from "./reduced-samples.ts";

/** Of the code that reduces, so that mending a fault there never brings back the faulty result. */
function digestOfOwnCode(): string {
  const folders = [".", "../reduce", "../dataset", "../rust"].map((folder) =>
    readFiles(fileURLToPath(new URL(folder, import.meta.url)), (file) => file.endsWith(".d.ts")),
  );
  return digestOfJson([version(), folders.map(digestOfFiles)]);
}

/**
 * A lock is written beside its recipe only once it is proved. Until then it waits here, so that a retry
 * after a failed check or Ctrl-C does not reduce again. `inputs` is the `digestOfReduction`.
 */
export async function cachedLock(
  inputs: string,
  wholes: readonly Whole[],
  { toolchain }: WorkspaceOptions,
  make: () => Promise<Lock>,
): Promise<{ lock: Lock; isReused: boolean }> {
  // `inputs` leaves out a patched release that is no sample.
  const releases = wholes.map(({ sample }) => [sample.digest, sample.cargo_lock]);
  const key = digestOfJson([digestOfOwnCode(), compilerKey(toolchain), inputs, releases]);
  let made: Lock | undefined;
  const folder = await cachedFolder("reductions", key, async (draft) => {
    made = await make();
    writeFileSync(path.join(draft, CATALOG_LOCK_FILE), formatLock(made));
  });
  return { lock: made ?? readLock(path.join(folder, CATALOG_LOCK_FILE)), isReused: !made };
}
