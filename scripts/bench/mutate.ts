import path from "node:path";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { findToolchain, locateProgram } from "../../src/rust/build/toolchain.ts";
import { checkout } from "../../src/sources/checkout.ts";
import { type Figure, measure, WATCHED_MIZAN } from "./measure.ts";

const formatCpu = (seconds: number) => `${seconds.toFixed(1)} CPU s`;

/** Each split has a cache of its own, which starts empty. */
function measureSplit(folder: string, name: string, output: string) {
  const args = ["mutate", path.join(folder, "dataset"), "--split", name, "-o", path.join(folder, output)];
  return measure([...WATCHED_MIZAN, ...args], { env: { MIZAN_CACHE: path.join(folder, `${name}-cache`) } });
}

/** Checks out a suite's crates, and makes `benign` of them from cold. */
async function measureCold(folder: string, suite: "quick" | "paper") {
  const toolchain = await findToolchain();
  const source = path.join(folder, "dataset");
  const { samples } = await checkout({ folder: source, filters: { suite, levels: ["crate"] } });
  let check = 0;
  for (const sample of samples) {
    const env = {
      CARGO_TARGET_DIR: path.join(folder, "targets", sample.id),
      RUSTC: locateProgram(toolchain, "rustc"),
    };
    const cargo = (command: string) =>
      measure([locateProgram(toolchain, "cargo"), command, "--quiet"], {
        cwd: path.join(source, "samples", sample.path),
        env,
      });
    await cargo("fetch");
    check += (await cargo("check")).cpuSeconds;
  }
  const { cpuSeconds, seconds } = await measureSplit(folder, "benign", "cold");
  const figures: Figure[] = [
    {
      name: `benign split of the ${suite} suite from cold / one clean cargo check a sample`,
      value: cpuSeconds / check,
      detail: `${formatCpu(cpuSeconds)} / ${formatCpu(check)}, ${samples.length} samples`,
      atMost: 3,
    },
    {
      name: "cores kept busy by that split",
      value: cpuSeconds / seconds,
      detail: `${seconds.toFixed(1)} s`,
      atLeast: 1.8,
    },
  ];
  return { cold: cpuSeconds, figures };
}

export async function* bench(): AsyncIterable<Figure> {
  yield* await withScratchFolder(async (folder) => {
    const { cold, figures } = await measureCold(folder, "quick");
    const warm = (await measureSplit(folder, "benign", "warm")).cpuSeconds;
    const fresh = (await measureSplit(folder, "fresh", "fresh")).cpuSeconds;
    return [
      ...figures,
      {
        name: "benign split from the cache / from cold",
        value: warm / cold,
        detail: formatCpu(warm),
        atMost: 0.05,
      },
      {
        name: "fresh split from cold / benign split from cold",
        value: fresh / cold,
        detail: `${formatCpu(fresh)} / ${formatCpu(cold)}`,
        atMost: 2,
      },
    ];
  });
}

export async function* benchPaper(): AsyncIterable<Figure> {
  yield* (await withScratchFolder((folder) => measureCold(folder, "paper"))).figures;
}
