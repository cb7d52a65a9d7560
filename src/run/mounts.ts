import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { RELAY_FOLDER } from "../agents/proxy/relay.ts";
import { CATALOG_FOLDER } from "../catalog/catalog.ts";
import { INDEX_FILE } from "../dataset/index-file.ts";
import { cacheRoot } from "../platform/cache.ts";
import { InputError } from "../platform/errors.ts";
import { realPathOf } from "../platform/exclusive.ts";
import { isInside } from "../platform/files.ts";

/** A mount may lie in these, but not over them. */
const SANDBOX_FOLDERS = ["/tmp", "/usr", "/etc"];
/** Nor in these. */
const SANDBOX_OWN = ["/work/task", "/vendor", "/opt/rust", RELAY_FOLDER, "/proc", "/dev", "/sys"];

const overlap = (a: string, b: string) => isInside(a, b) || isInside(b, a);

/** Every dataset and every run holds an index. A socket can be connected to although it is read-only. */
function secretIn(folder: string): string | undefined {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const location = path.join(folder, entry.name);
    if (entry.name === INDEX_FILE) return `the labels in ${location}`;
    if (entry.isSocket()) return `the socket ${location}`;
    const found = entry.isDirectory() ? secretIn(location) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** Refuses a folder through which an agent could find an answer, a twin or the user's keys. */
export function requireSafeMounts(
  mounts: readonly string[],
  { dataset, run }: { readonly dataset: string | null; readonly run: string | null },
): void {
  if (mounts.length === 0) return;
  const secrets = {
    "the dataset": dataset && path.isAbsolute(dataset) ? dataset : undefined,
    "the run": run && path.resolve(run),
    "mizan's cache": cacheRoot(),
    "the catalog's labels": CATALOG_FOLDER,
    "cargo's cache of releases": path.resolve(
      process.env.CARGO_HOME || path.join(homedir(), ".cargo"),
      "registry",
    ),
  };
  for (const mount of mounts) {
    if (!existsSync(mount) || !statSync(mount).isDirectory())
      throw new InputError(`--mount ${mount} is not a folder.`);
    const real = realpathSync(mount);
    const exposes = (what: string) =>
      new InputError(
        `--mount ${mount} would show the agent ${what}. Mount a folder that holds only the tool.`,
      );
    for (const [what, place] of Object.entries(secrets)) {
      if (place && overlap(real, realPathOf(place))) throw exposes(`${what} (${place})`);
    }
    if (isInside(real, realPathOf(homedir()))) throw exposes("your home folder");
    const taken =
      SANDBOX_FOLDERS.find((own) => isInside(mount, own)) ??
      SANDBOX_OWN.find((own) => overlap(mount, own) || overlap(real, own));
    if (taken)
      throw new InputError(`--mount ${mount} clashes with the sandbox's own ${taken}. Use another folder.`);
    const found = secretIn(real);
    if (found) throw exposes(found);
  }
}
