/**
 * Lists and clears the cache. MIZAN_CACHE may name a folder with other things in it, so only what has the
 * place and the name of an entry is counted or deleted, and no link is followed.
 */
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { DRAFT_PREFIX } from "../fs/files.ts";
import { cacheRoot, ownVersionFolder, RELEASES, VERSION_FOLDER } from "./cache.ts";

/** Release 0.1.0 kept these at the top of the cache, where no later version reads them. */
const UNVERSIONED_KINDS = [
  "audits",
  "built",
  "checks",
  "container",
  "locks",
  "mutants",
  "parquet",
  "reductions",
  "repositories",
  "sketches",
  "sources",
  "vendor",
];

export interface CacheEntry {
  readonly location: string;
  readonly kind: string;
  /** Another version of mizan made it, and this one never reads it. */
  readonly isStale: boolean;
  readonly bytes: number;
}

function listFolders(parent: string): string[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
}

/** A draft may go while it is measured. */
function measureBytes(location: string): number {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return readdirSync(location).reduce((sum, name) => sum + measureBytes(path.join(location, name)), 0);
}

/** A draft counts as an entry, since a killed process leaves it behind. */
function listKind(parent: string, kind: string, isStale: boolean): CacheEntry[] {
  const mayBeFile = VERSION_FOLDER.test(path.basename(parent));
  return readdirSync(path.join(parent, kind), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || (mayBeFile && entry.isFile()))
    .filter(({ name }) => /^[\da-f]{64}$/.test(name) || name.startsWith(DRAFT_PREFIX))
    .map(({ name }) => path.join(parent, kind, name))
    .map((location) => ({ location, kind, isStale, bytes: measureBytes(location) }));
}

export function listCache(): CacheEntry[] {
  const root = cacheRoot();
  return listFolders(root).flatMap((name) => {
    if (name === RELEASES || UNVERSIONED_KINDS.includes(name)) return listKind(root, name, name !== RELEASES);
    if (!VERSION_FOLDER.test(name)) return [];
    const folder = path.join(root, name);
    return listFolders(folder).flatMap((kind) => listKind(folder, kind, name !== ownVersionFolder()));
  });
}

/** Removes the entries, and the folders inside the cache that this leaves empty. */
export function removeFromCache(entries: readonly CacheEntry[]): void {
  for (const { location } of entries) rmSync(location, { recursive: true, force: true });
  const kinds = entries.map(({ location }) => path.dirname(location));
  for (const folder of new Set([...kinds, ...kinds.map((kind) => path.dirname(kind))])) {
    if (folder !== cacheRoot() && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
