import { lstatSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { InputError } from "./errors.ts";
import { DRAFT_PREFIX, withTemporary } from "./files.ts";

/** The size of a file that the user named. */
export function sizeOfInput(file: string, maxBytes: number): number {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${file} does not exist. Check the path.`);
  if (stats.isDirectory()) throw new InputError(`${file} is a folder, where a file is needed.`);
  if (stats.size > maxBytes) {
    throw new InputError(`${file} is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);
  }
  return stats.size;
}

export function requireAbsent(file: string): void {
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw new InputError(`${file} already exists. Choose another name with -o, or remove it yourself.`);
  }
}

/** `fill` writes a draft, which then becomes `target`: whole or not at all, and never over another file. */
export async function createFile<T>(target: string, fill: (draft: string) => Promise<T>): Promise<T> {
  requireAbsent(target);
  const beside = path.dirname(path.resolve(target));
  mkdirSync(beside, { recursive: true });
  return withTemporary(path.join(beside, DRAFT_PREFIX), async (holder) => {
    const draft = path.join(holder, "draft");
    const result = await fill(draft);
    // Claims the name first, because a rename would replace a file that appeared meanwhile.
    writeFileSync(target, "", { flag: "wx" });
    renameSync(draft, target);
    return result;
  });
}
