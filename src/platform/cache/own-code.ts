import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { digestOfJson, sha256 } from "../digest.ts";
import { memoize } from "../memoize.ts";
import { locateInPackage } from "../package-folder.ts";

/**
 * Names a copy of mizan's code: every module in the folder, and package.json, which pins the libraries.
 * The version number would not do, because all the commits between two releases share it.
 */
export function digestCode(folder: "src" | "dist"): string {
  const root = locateInPackage(folder);
  const modules = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.d)\.[jt]s$/.test(file))
    // The site's pages put nothing in the cache.
    .filter((file) => !file.startsWith(`web${path.sep}`));
  const files = ["../package.json", ...modules.sort()];
  return digestOfJson(files.map((file) => [file, sha256(readFileSync(path.join(root, file)))]));
}

/** Names the code that is running. */
export const digestOwnCode = memoize(() => digestCode(import.meta.url.endsWith(".ts") ? "src" : "dist"));
