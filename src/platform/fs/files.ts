import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";
import { digestOfJson, sha256 } from "../digest.ts";
import { InputError } from "../errors.ts";
import { isClutter } from "./clutter.ts";

/** A tree in memory, by relative path with forward slashes. */
export type Files = ReadonlyMap<string, Buffer>;

export const MAX_TREE_BYTES = 256 * 2 ** 20;

/** Every file gets this time, so that times say nothing about which file was edited. */
export const UNIFORM_TIME = new Date("2020-01-01T00:00:00Z");

export function getFileText(files: Files, file: string): string | undefined {
  return files.get(file)?.toString("utf8");
}

export function sortedEntries(files: Files): [string, Buffer][] {
  return [...files].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function digestOfFiles(files: Files): string {
  return digestOfJson(sortedEntries(files).map(([file, content]) => [file, sha256(content)]));
}

export function isInside(folder: string, target: string): boolean {
  const relative = path.relative(folder, target);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/**
 * Reads a tree of regular files. A link is followed only to a file inside `root`.
 * Synchronous, because for many small files that is several times cheaper.
 */
export function readFiles(root: string, skip: (file: string) => boolean = () => false): Files {
  const files = new Map<string, Buffer>();
  let bytes = 0;
  const visit = (folder: string) => {
    for (const name of readdirSync(path.join(root, folder)).sort()) {
      const file = folder ? `${folder}/${name}` : name;
      if (skip(file)) continue;
      const location = path.join(root, file);
      const own = lstatSync(location);
      if (own.isDirectory()) {
        visit(file);
        continue;
      }
      const isLink = own.isSymbolicLink();
      const stats = isLink ? statSync(location, { throwIfNoEntry: false }) : own;
      if (!stats?.isFile() || (isLink && !isInside(realpathSync(root), realpathSync(location)))) {
        throw new InputError(
          `${location} is not a regular file inside ${root}. Replace it with a copy, or remove it.`,
        );
      }
      bytes += stats.size;
      if (bytes > MAX_TREE_BYTES) {
        throw new InputError(
          `${root} holds more than the limit of ${MAX_TREE_BYTES / 2 ** 20} MiB. Remove what it doesn't need to build.`,
        );
      }
      files.set(file, readFileSync(location));
    }
  };
  visit("");
  return files;
}

/** The file under `root` that changed last, or else the folder, if any did after `sinceMs`. */
export function findLastChange(root: string, sinceMs: number): string | undefined {
  const changed = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => !isClutter(file))
    .map((file) => ({ file, stats: lstatSync(path.join(root, file)) }))
    .filter(({ stats }) => stats.ctimeMs > sinceMs)
    .sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs);
  return (changed.find(({ stats }) => !stats.isDirectory()) ?? changed[0])?.file;
}

export function writeFiles(root: string, files: Files): void {
  const folders = new Set([root]);
  mkdirSync(root, { recursive: true });
  for (const [file, content] of sortedEntries(files)) {
    const location = path.join(root, file);
    if (!isInside(root, location)) throw new InputError(`The path ${file} leaves its folder.`);
    if (!folders.has(path.dirname(location))) mkdirSync(path.dirname(location), { recursive: true });
    for (let up = path.dirname(location); isInside(root, up) && !folders.has(up); up = path.dirname(up)) {
      folders.add(up);
    }
    writeFileSync(location, content);
    utimesSync(location, UNIFORM_TIME, UNIFORM_TIME);
  }
  for (const folder of folders) utimesSync(folder, UNIFORM_TIME, UNIFORM_TIME);
}

/** The folder is removed afterwards, on Ctrl-C too. */
async function withTemporary<T>(prefix: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(prefix);
  const discard = () => rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  const forget = onExit(discard);
  try {
    return await use(folder);
  } finally {
    forget();
    discard();
  }
}

export function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  return withTemporary(path.join(tmpdir(), "mizan-"), use);
}

export const DRAFT_PREFIX = ".mizan-draft-";

/** Gives `use` a path in `parent` that does not exist yet, from which a rename can put its work in place. */
export function withDraft<T>(parent: string, use: (draft: string) => Promise<T>): Promise<T> {
  mkdirSync(parent, { recursive: true });
  // The draft lies inside a holder, since mkdtemp's own folder is private to this user.
  return withTemporary(path.join(parent, DRAFT_PREFIX), (holder) => use(path.join(holder, "draft")));
}

/** Absent or empty, apart from clutter and a draft that a killed process left. */
export function isVacant(folder: string): boolean {
  if (!existsSync(folder)) return true;
  return (
    statSync(folder).isDirectory() &&
    readdirSync(folder).every((name) => name.startsWith(DRAFT_PREFIX) || isClutter(name))
  );
}

/** Fills a draft, then renames it, so that a vacant `target` ends up whole or still vacant. */
export async function createFolder<T>(target: string, fill: (draft: string) => Promise<T>): Promise<T> {
  const resolved = path.resolve(target);
  // An empty folder may be a mount point or a shell's current folder, so it is filled, not replaced.
  const inPlace = existsSync(resolved) && isVacant(resolved);
  return withDraft(inPlace ? resolved : path.dirname(resolved), async (draft) => {
    mkdirSync(draft);
    const result = await fill(draft);
    if (!inPlace) renameSync(draft, resolved);
    // Files go last, because an index at the top is what marks a folder as whole.
    const entries = inPlace ? readdirSync(draft, { withFileTypes: true }) : [];
    for (const { name } of entries.sort((a, b) => Number(a.isFile()) - Number(b.isFile()))) {
      renameSync(path.join(draft, name), path.join(resolved, name));
    }
    return result;
  });
}
