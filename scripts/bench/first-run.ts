import path from "node:path";
import { execa } from "execa";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { locateInPackage } from "../../src/platform/package-folder.ts";
import { type Figure, measure } from "./measure.ts";

const FIRST_RELEASE = "6da269a";

/** In a new clone of a commit, with an empty cache of mizan's. The caches of npm and cargo are the user's. */
function measureStart(commit: string) {
  return withScratchFolder(async (folder) => {
    const cwd = path.join(folder, "clone");
    await execa("git", ["clone", "--quiet", "--no-checkout", locateInPackage(), cwd]);
    await execa("git", ["checkout", "--quiet", "--detach", commit], { cwd });
    return measure(["npm", "start"], { cwd, env: { MIZAN_CACHE: path.join(folder, "cache") } });
  });
}

export async function* bench(): AsyncIterable<Figure> {
  const ours = await measureStart("HEAD");
  const released = await measureStart(FIRST_RELEASE);
  yield {
    name: "npm start in a new clone / in one of the first release",
    value: ours.cpuSeconds / released.cpuSeconds,
    detail: `${ours.cpuSeconds.toFixed(0)} / ${released.cpuSeconds.toFixed(0)} CPU s`,
    atMost: 2 / 3,
  };
}
