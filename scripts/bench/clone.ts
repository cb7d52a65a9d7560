import path from "node:path";
import { execa } from "execa";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { locateInPackage } from "../../src/platform/package-folder.ts";

export const FIRST_RELEASE = "6da269a";

/** Gives `use` a new clone of a commit, and a folder beside it for its own files. */
export function withClone<T>(commit: string, use: (clone: string, folder: string) => Promise<T>): Promise<T> {
  return withScratchFolder(async (folder) => {
    const cwd = path.join(folder, "clone");
    await execa("git", ["clone", "--quiet", "--no-checkout", locateInPackage(), cwd]);
    await execa("git", ["checkout", "--quiet", "--detach", commit], { cwd });
    return use(cwd, folder);
  });
}
