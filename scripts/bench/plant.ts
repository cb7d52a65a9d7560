import path from "node:path";
import { z } from "zod";
import { withScratchFolder } from "../../src/platform/index.ts";
import { type Figure, MIZAN, measure } from "./measure.ts";

/** All cases of one crate, since under a limit another seed would draw other faults. */
const CRATE = "arrayvec@0.7.9";

export async function* bench(): AsyncIterable<Figure> {
  const [first, second] = await withScratchFolder(async (folder) => {
    const plant = async (seed: string) => {
      const args = ["plant", CRATE, "--seed", seed, "--json", "-o", path.join(folder, seed)];
      const { cpuSeconds, stdout } = await measure([...MIZAN, ...args], {
        env: { MIZAN_CACHE: path.join(folder, "cache") },
      });
      return { cpuSeconds, ...z.object({ cases: z.int() }).parse(JSON.parse(stdout)) };
    };
    return [await plant("1"), await plant("2")];
  });
  yield {
    name: "CPU s for a planted case at crate level, from an empty cache",
    value: first.cpuSeconds / first.cases,
    detail: `${first.cases} cases from ${CRATE}`,
    atMost: 15,
  };
  yield {
    name: "CPU for a second seed / the first",
    value: second.cpuSeconds / first.cpuSeconds,
    detail: `${second.cpuSeconds.toFixed(0)} against ${first.cpuSeconds.toFixed(0)} CPU s, ${second.cases} cases`,
  };
}
