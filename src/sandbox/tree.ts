import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, type Stats, writeFileSync } from "node:fs";
import path from "node:path";
import type { Files } from "../platform/files.ts";
import type { FileResult } from "./sandbox.ts";

function kindOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return "a link";
  if (stats.isDirectory()) return "a folder";
  return stats.isFIFO() ? "a pipe" : "not a regular file";
}

/** Commands run as our own user, so a permission that they took away can be given back. */
function allow(location: string, { mode }: Stats, bits: number): void {
  if ((mode & bits) !== bits) chmodSync(location, mode | bits);
}

/**
 * A sandbox's files, reached from the host. A link there would resolve on the host, so none is followed.
 * Used only between commands, when nothing can change a path after it was checked.
 */
export class UntrustedTree {
  constructor(
    private readonly root: string,
    private readonly folder: string,
  ) {}

  /** The places from the root down to the file's folder, and the file's own. */
  private locate(file: string): { parents: string[]; location: string } {
    const names = path.posix.join(this.folder, file).split("/");
    if (names[0] === ".." || path.isAbsolute(file)) throw new RangeError(`${file} leaves the sandbox's tree`);
    return {
      parents: names.map((_, depth) => path.join(this.root, ...names.slice(0, depth))),
      location: path.join(this.root, ...names),
    };
  }

  read(file: string, maxBytes: number): FileResult {
    const { parents, location } = this.locate(file);
    for (const parent of parents) {
      const stats = lstatSync(parent, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return { kind: "refused", reason: `a folder above ${file} is a link` };
      if (!stats?.isDirectory()) return { kind: "missing" };
      allow(parent, stats, 0o700);
    }
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats) return { kind: "missing" };
    if (!stats.isFile()) return { kind: "refused", reason: `${file} is ${kindOf(stats)}` };
    if (stats.size > maxBytes) return { kind: "refused", reason: `${file} is larger than ${maxBytes} bytes` };
    allow(location, stats, 0o400);
    return { kind: "file", content: readFileSync(location) };
  }

  write(files: Files): void {
    for (const [file, content] of files) {
      const { parents, location } = this.locate(file);
      this.makeFolders(parents);
      rmSync(location, { recursive: true, force: true });
      writeFileSync(location, content, { flag: "wx" });
    }
  }

  /** Gives the next command a folder to start in, whatever the last one did to it. */
  restoreFolder(): void {
    try {
      this.makeFolders(this.locate("any").parents);
    } catch {
      // The command's own `cd` then says what is wrong.
    }
  }

  private makeFolders(parents: readonly string[]): void {
    for (const parent of parents) {
      const stats = lstatSync(parent, { throwIfNoEntry: false });
      if (stats?.isDirectory()) {
        allow(parent, stats, 0o700);
      } else {
        rmSync(parent, { force: true });
        mkdirSync(parent);
      }
    }
  }
}
