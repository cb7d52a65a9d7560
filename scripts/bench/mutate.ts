import path from "node:path";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { findToolchain, locateProgram } from "../../src/rust/build/toolchain.ts";
import { chooseConcurrency } from "../../src/sandbox/index.ts";
import { checkout } from "../../src/sources/checkout.ts";
import { type Figure, measure, WATCHED_MIZAN } from "./measure.ts";

async function* againstCargo(folder: string): AsyncIterable<Figure> {
  const toolchain = await findToolchain();
  const source = path.join(folder, "dataset");
  const dataset = await checkout({ folder: source, filters: { suite: "quick", levels: ["crate"] } });
  let check = 0;
  for (const sample of dataset.samples) {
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
  const split = (name: string, output: string) =>
    measure([...WATCHED_MIZAN, "mutate", source, "--split", name, "-o", path.join(folder, output)], {
      env: { MIZAN_CACHE: path.join(folder, `${name}-cache`) },
    });
  const [cold, warm] = [await split("benign", "cold"), await split("benign", "warm")];
  const fresh = await split("fresh", "fresh");
  const cpu = (seconds: number) => `${seconds.toFixed(1)} CPU s`;
  const detail = `${cpu(cold.cpuSeconds)} / ${cpu(check)}, ${dataset.samples.length} samples`;
  yield {
    name: "benign split from cold / one clean cargo check a sample",
    value: cold.cpuSeconds / check,
    detail,
    atMost: 3,
  };
  yield {
    name: "cores kept busy by that split",
    value: cold.cpuSeconds / cold.seconds,
    detail: [`${cold.seconds.toFixed(1)} s`, chooseConcurrency({ wanted: 2 }).note ?? []].flat().join(". "),
    atLeast: 1.8,
  };
  yield {
    name: "benign split from the cache / from cold",
    value: warm.cpuSeconds / cold.cpuSeconds,
    detail: cpu(warm.cpuSeconds),
    atMost: 0.05,
  };
  yield {
    name: "fresh split from cold / benign split from cold",
    value: fresh.cpuSeconds / cold.cpuSeconds,
    detail: `${cpu(fresh.cpuSeconds)} / ${cpu(cold.cpuSeconds)}`,
    atMost: 2,
  };
}

export async function* bench(): AsyncIterable<Figure> {
  yield* await withScratchFolder(async (folder) => {
    const figures: Figure[] = [];
    for await (const figure of againstCargo(folder)) figures.push(figure);
    return figures;
  });
}
