import path from "node:path";
import { FIRST_RELEASE, withClone } from "./clone.ts";
import { type Figure, measure } from "./measure.ts";

/** In a new clone of a commit, with an empty cache of mizan's. The caches of npm and cargo are the user's. */
function measureStart(commit: string) {
  return withClone(commit, (cwd, folder) =>
    measure(["npm", "start"], { cwd, env: { MIZAN_CACHE: path.join(folder, "cache") } }),
  );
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
