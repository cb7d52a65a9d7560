/**
 * The one way into the cache. What mizan derives lies under a digest of mizan's own code, so no result
 * outlives the fix of a fault. Only downloads with a checksum are shared between versions.
 *
 *   mizan-3f9c0a17d2b4e865/vendor/KEY/content/    what `cachedFolder("vendor", ...)` gives
 *   mizan-3f9c0a17d2b4e865/vendor/KEY/seal.json   tells whether that is still what was written
 *   mizan-3f9c0a17d2b4e865/sketches/KEY           what `cachedJson("sketches", ...)` gives, after its checksum
 *   releases/CHECKSUM/release.crate               what `cachedRelease` gives
 */
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import envPaths from "env-paths";
import type { z } from "zod";
import { digestOfJson, sha256 } from "../digest.ts";
import { findErrorCode } from "../errors.ts";
import { withDraft } from "../fs/files.ts";
import { parseJsonAs } from "../text/documents.ts";
import { digestOwnCode } from "./own-code.ts";
import { hasIntactSeal, readSealedText, SEALED_FOLDER, seal, writeSealedText } from "./seal.ts";

export const RELEASES = "releases";
export const VERSION_FOLDER = /^mizan-[\da-f]{16}$/;

/** Callers may name this folder, or hide it from a sandbox. What lies in it is private to the cache. */
export function cacheRoot(): string {
  return path.resolve(process.env.MIZAN_CACHE || envPaths("mizan", { suffix: "" }).cache);
}

export function ownVersionFolder(): string {
  return `mizan-${digestOwnCode().slice(0, 16)}`;
}

function locateEntry(kind: string, key: unknown): string {
  return path.join(cacheRoot(), ownVersionFolder(), kind, digestOfJson([key]));
}

type Fill = (draft: string) => Promise<void>;

/** Fills a draft and renames it, so that another process sees a whole entry or none. */
async function writeEntry(entry: string, fill: Fill, isIntact: (entry: string) => boolean): Promise<void> {
  await withDraft(path.dirname(entry), async (draft) => {
    mkdirSync(draft);
    await fill(draft);
    // Another process may have finished first, and its sandboxes may be reading the entry, so that one stays.
    try {
      if (existsSync(entry) && !isIntact(entry)) renameSync(entry, `${draft}-damaged`);
      renameSync(draft, entry);
    } catch (error) {
      if (!["ENOTEMPTY", "ENOENT"].includes(findErrorCode(error) ?? "") || !isIntact(entry)) throw error;
    }
  });
}

const writing = new Map<string, Promise<unknown>>();

/** Callers in one process share one `write`, and its failure. */
function writeOnce<T>(entry: string, write: () => Promise<T>): Promise<T> {
  const shared = writing.get(entry) ?? write().finally(() => writing.delete(entry));
  writing.set(entry, shared);
  return shared as Promise<T>;
}

async function ensureEntry(entry: string, fill: Fill, isIntact: (entry: string) => boolean): Promise<void> {
  if (writing.has(entry) || !isIntact(entry)) await writeOnce(entry, () => writeEntry(entry, fill, isIntact));
}

/**
 * The folder for `key`, which is filled on first use and again if it was damaged. Nothing may write to it.
 * The key is any JSON value. It must cover all that decides the content, apart from mizan's own code.
 */
export async function cachedFolder(kind: string, key: unknown, fill: Fill): Promise<string> {
  const entry = locateEntry(kind, key);
  const fillAndSeal = async (draft: string) => {
    mkdirSync(path.join(draft, SEALED_FOLDER));
    await fill(path.join(draft, SEALED_FOLDER));
    seal(draft);
  };
  await ensureEntry(entry, fillAndSeal, hasIntactSeal);
  return path.join(entry, SEALED_FOLDER);
}

/** The folder that `cachedFolder` would give, if it needs no filling. */
export function findCachedFolder(kind: string, key: unknown): string | undefined {
  const entry = locateEntry(kind, key);
  return hasIntactSeal(entry) ? path.join(entry, SEALED_FOLDER) : undefined;
}

/** Like `cachedFolder`, for one value. It is read back through `schema`, on first use too. */
export async function cachedJson<T>(
  kind: string,
  key: unknown,
  schema: z.ZodType<T>,
  make: () => Promise<unknown>,
): Promise<T> {
  const file = locateEntry(kind, key);
  const write = async () => {
    mkdirSync(path.dirname(file), { recursive: true });
    accessSync(path.dirname(file), constants.W_OK);
    const text = JSON.stringify(await make());
    // Another process may have finished first, and has gone on with its value.
    const earlier = readSealedText(file);
    if (earlier === undefined) writeSealedText(file, text);
    return earlier ?? text;
  };
  return parseJsonAs(schema, readSealedText(file) ?? (await writeOnce(file, write)), file);
}

/** The archive with this SHA-256, which `download` must give. Every use checks the cached copy against it. */
export async function cachedRelease(checksum: string, download: () => Promise<Buffer>): Promise<Buffer> {
  const [entry, name] = [path.join(cacheRoot(), RELEASES, checksum), "release.crate"];
  const file = path.join(entry, name);
  await ensureEntry(
    entry,
    async (draft) => writeFileSync(path.join(draft, name), await download()),
    () => existsSync(file) && sha256(readFileSync(file)) === checksum,
  );
  return readFileSync(file);
}
