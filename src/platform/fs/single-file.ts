import {
  closeSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { InputError } from "../errors.ts";
import { withDraft } from "./files.ts";

const tooLarge = (file: string, maxBytes: number) =>
  new InputError(`${file} is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);

function statInput(file: string, maxBytes: number): Stats {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${file} does not exist. Check the path.`);
  if (stats.isDirectory()) throw new InputError(`${file} is a folder, where a file is needed.`);
  if (stats.size > maxBytes) throw tooLarge(file, maxBytes);
  return stats;
}

/** The size of a file that the user named. */
export const sizeOfInput = (file: string, maxBytes: number): number => statInput(file, maxBytes).size;

/** The bytes of a file that the user named, which may be a pipe. */
export function readInput(file: string, maxBytes: number): Buffer {
  if (statInput(file, maxBytes).isFile()) return readFileSync(file);
  // A pipe has no size, so it is counted as it is read. The pages that are never filled take no memory.
  const content = Buffer.allocUnsafe(maxBytes + 1);
  const descriptor = openSync(file, "r");
  try {
    for (let size = 0; size <= maxBytes; ) {
      const added = readSync(descriptor, content, size, content.length - size, null);
      if (added === 0) return content.subarray(0, size);
      size += added;
    }
    throw tooLarge(file, maxBytes);
  } finally {
    closeSync(descriptor);
  }
}

export function requireAbsent(file: string): void {
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw new InputError(`${file} already exists. Choose another name with -o, or remove it yourself.`);
  }
}

/** `fill` writes a draft, which then becomes `target`: whole or not at all, and never over another file. */
export async function createFile<T>(target: string, fill: (draft: string) => Promise<T>): Promise<T> {
  requireAbsent(target);
  return withDraft(path.dirname(path.resolve(target)), async (draft) => {
    const result = await fill(draft);
    // Claims the name first, because a rename would replace a file that appeared meanwhile.
    writeFileSync(target, "", { flag: "wx" });
    renameSync(draft, target);
    return result;
  });
}
