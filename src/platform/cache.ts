import { existsSync } from "node:fs";
import path from "node:path";
import envPaths from "env-paths";
import { codeOf } from "./errors.ts";
import { createFolder } from "./files.ts";

export function cacheRoot(): string {
  return path.resolve(process.env.MIZAN_CACHE || envPaths("mizan", { suffix: "" }).cache);
}

const filling = new Map<string, Promise<void>>();

/**
 * The folder for `key`, filled on first use and never changed afterwards. The key must cover
 * everything that decides the content: then it does not matter which of two processes wins.
 */
export async function cachedFolder(
  kind: string,
  key: string,
  fill: (draft: string) => Promise<void>,
): Promise<string> {
  const folder = path.join(cacheRoot(), kind, key);
  if (existsSync(folder)) return folder;
  const pending =
    filling.get(folder) ??
    createFolder(folder, fill)
      .catch((error: unknown) => {
        if (codeOf(error) !== "ENOTEMPTY" || !existsSync(folder)) throw error;
      })
      .finally(() => filling.delete(folder));
  filling.set(folder, pending);
  await pending;
  return folder;
}
