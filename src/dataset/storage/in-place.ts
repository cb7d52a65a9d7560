import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import {
  createFolder,
  formatVersion,
  InputError,
  isInside,
  readLongJson,
  writeLongJson,
} from "../../platform/index.ts";
import { innerPath } from "./index-file.ts";

/** Lists what mizan wrote in a folder, which is all that it may ever delete there. */
const WRITTEN_FILE = ".mizan-written.json";
/** New content that is complete, and waits to be moved over the old. */
const READY_FOLDER = ".mizan-ready";

const writtenSchema = z.object({ format_version: formatVersion(1), files: z.array(innerPath) });

export function noteWritten(draft: string): void {
  const files = readdirSync(draft, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => path.relative(draft, path.join(parentPath, name)));
  writeLongJson(path.join(draft, WRITTEN_FILE), { format_version: 1 }, "files", files.sort());
}

/** The list that `folder` would need to be changed in place, if it has none. */
export const findMissingList = (folder: string) =>
  existsSync(path.join(folder, WRITTEN_FILE)) ? undefined : WRITTEN_FILE;

export function requireOwnFolder(folder: string): void {
  if (!findMissingList(folder)) return;
  throw new InputError(
    `${folder} was not written by "mizan checkout", so it is not changed in place. Name a new folder with -o.`,
  );
}

/** Moves complete new content into place. Cut short at any point, it can be run again. */
export function finishReplacing(folder: string): void {
  const ready = path.join(folder, READY_FOLDER);
  if (!existsSync(ready)) return;
  if (existsSync(path.join(ready, WRITTEN_FILE))) {
    const [before, after] = [folder, ready].map(
      (side) => readLongJson(writtenSchema, "files", path.join(side, WRITTEN_FILE)).files,
    );
    const kept = new Set(after);
    const within = (file: string) => {
      const target = path.join(folder, file);
      mkdirSync(path.dirname(target), { recursive: true });
      if (isInside(realpathSync(folder), realpathSync(path.dirname(target)))) return target;
      throw new InputError(`${target} leads out of ${folder} through a link. Remove the link.`);
    };
    for (const file of before?.filter((old) => !kept.has(old)) ?? []) {
      rmSync(within(file), { force: true });
      // An emptied folder would still tell what a module was called.
      for (
        let at = path.dirname(file);
        at !== "." && readdirSync(path.join(folder, at)).length === 0;
        at = path.dirname(at)
      )
        rmdirSync(path.join(folder, at));
    }
    for (const file of [...kept, WRITTEN_FILE]) {
      if (existsSync(path.join(ready, file))) renameSync(path.join(ready, file), within(file));
    }
  }
  rmSync(ready, { recursive: true });
}

/**
 * Replaces what mizan wrote in `folder`, and leaves the user's own files. Until `fill` is done the folder
 * is as it was; from then on, whoever opens it next finishes the change.
 */
export async function replaceInPlace<T>(folder: string, fill: (draft: string) => Promise<T>): Promise<T> {
  requireOwnFolder(folder);
  const result = await createFolder(path.join(folder, READY_FOLDER), async (draft) => {
    const filled = await fill(draft);
    noteWritten(draft);
    return filled;
  });
  finishReplacing(folder);
  return result;
}
