/**
 * Tells whether a cache entry still holds what was written, as git does for a work tree. The files' sizes
 * and times are compared first. Only if those differ, as after the cache was copied, are the bytes read.
 */
import {
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { digestOfJson, sha256 } from "../digest.ts";

export const SEALED_FOLDER = "content";
const SEAL_FILE = "seal.json";

const sealSchema = z.object({ stats: z.string(), bytes: z.string() });

type Describe = (location: string, stats: Stats) => unknown;

const byStats: Describe = (_, { size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs];

const byBytes: Describe = (location, stats) =>
  stats.isSymbolicLink() ? readlinkSync(location) : [sha256(readFileSync(location)), stats.mode & 0o100];

function digestTree(folder: string, describe: Describe): string {
  return digestOfJson(
    readdirSync(folder)
      .sort()
      .map((name) => {
        const location = `${folder}/${name}`;
        const stats = lstatSync(location);
        return [name, stats.isDirectory() ? digestTree(location, describe) : describe(location, stats)];
      }),
  );
}

/** Records what the entry's `SEALED_FOLDER` holds now. */
export function seal(entry: string): void {
  const folder = path.join(entry, SEALED_FOLDER);
  const digests = { stats: digestTree(folder, byStats), bytes: digestTree(folder, byBytes) };
  writeFileSync(path.join(entry, SEAL_FILE), JSON.stringify(digests));
}

/** An entry that is absent, or that cannot be read, is not intact. */
export function hasIntactSeal(entry: string): boolean {
  const [folder, file] = [path.join(entry, SEALED_FOLDER), path.join(entry, SEAL_FILE)];
  try {
    const sealed = sealSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    const stats = digestTree(folder, byStats);
    if (stats === sealed.stats) return true;
    if (digestTree(folder, byBytes) !== sealed.bytes) return false;
    renewSeal(file, { ...sealed, stats });
    return true;
  } catch {
    return false;
  }
}

function renewSeal(file: string, digests: z.infer<typeof sealSchema>): void {
  try {
    writeFileAtomic.sync(file, JSON.stringify(digests), { fsync: false });
  } catch {
    // A cache that is read-only works too. Its bytes are then read on every use.
  }
}

/** A file that holds its own checksum needs no draft, because half of one is not intact. */
export function writeSealedText(file: string, text: string): void {
  rmSync(file, { recursive: true, force: true });
  writeFileSync(file, `${sha256(text)}\n${text}`);
}

/** Gives nothing for a file that is absent, damaged, unreadable or still being written. */
export function readSealedText(file: string): string | undefined {
  try {
    const content = readFileSync(file, "utf8");
    const text = content.slice(content.indexOf("\n") + 1);
    return content.startsWith(`${sha256(text)}\n`) ? text : undefined;
  } catch {
    return undefined;
  }
}
