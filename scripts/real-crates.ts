import { DEFAULT_SEED, SPLITS, type Split } from "../src/dataset/splits.ts";
import { REJECTED } from "../src/mutate/engine/engine.ts";
import { mutateCrate } from "../src/mutate/engine/mutant.ts";
import { addTallies, summariseSteps } from "../src/mutate/log.ts";
import { mutationsOfSplit } from "../src/mutate/splits.ts";
import { fromFirstError } from "../src/rust/build/cargo.ts";
import { type FirstBuildOptions, firstBuild } from "../src/rust/build/first-build.ts";
import { findToolchain } from "../src/rust/build/toolchain.ts";
import { type Crate, standalone } from "../src/rust/package/crate.ts";
import { formatManifest, MANIFEST, readManifest } from "../src/rust/package/manifest.ts";
import { defaultRegistry, releaseFiles } from "../src/rust/package/registry.ts";

/** Version and checksum. The RustMizan authors test on the last four; the rest are heavy in `unsafe` or macros. */
export const REAL_CRATES = {
  semver: ["1.0.23", "61697e0a1c7e512e84a621326239844a24d8207b4669b41bc18b32ea5cbf988b"],
  smallvec: ["1.13.2", "3c5e1a9a646d36c3599cd173a41282daf47c44583ad367b8e6837255952e5c67"],
  arrayvec: ["0.7.6", "7c02d123df017efcdfbd739ef81735b36c5ba83ec3c59c80a9d7ecc718f92e50"],
  bytes: ["1.7.2", "428d9aa8fbc0670b7b8d6030a7fadd0f86151cae55e4dbbece15f3780a3dfaf3"],
  either: ["1.13.0", "60b1af1c220855b6ceac025d3f6ecdd2b7c4894bfe9cd9bda4fbb4bc7c0d4cf0"],
  byteorder: ["1.4.0", "ffea412272c01cbee45e0d34f71c54af698d48f7d404a61fb46b71f48e3f30db"],
  "num-traits": ["0.2.19", "071dfc062690e90b734c0b2273ce72ad0ffa95f0c74596bc250dcfd960262841"],
  "num-bigint": ["0.4.6", "a5e44f723f1133c9deac646763579fdb3ac745e418f2a7af9cd0c431da1f20b9"],
  itertools: ["0.13.0", "413ee7dfc52ee1a4949ceeb7dbc8a33f2d6c088194d9f922fb8318faf1f01186"],
} as const;
export type RealCrate = keyof typeof REAL_CRATES;

/** Without its benchmarks, whose dependencies take longer to build than all the rest. */
export async function download(name: RealCrate): Promise<Crate> {
  const [version, checksum] = REAL_CRATES[name];
  const release = await releaseFiles({ crate: name, version, checksum, source: await defaultRegistry() });
  const manifest = readManifest(release, name);
  delete manifest.bench;
  for (const unused of ["criterion", "bencher", "debugger_test", "debugger_test_parser"])
    delete manifest["dev-dependencies"]?.[unused];
  delete manifest.target;
  const files = [...release].filter(([file]) => !file.startsWith("benches/"));
  return standalone(new Map(files).set(MANIFEST, formatManifest(manifest)));
}

export interface SuiteResult {
  readonly split: string;
  readonly passed: number;
  readonly sites: number;
  readonly rejected: number;
  /** Empty if the suite passed. */
  readonly failure: string;
}

/** The crate's unit and integration tests, on each split. Every split removes the doc tests with the comments. */
export async function* suitesOf(
  name: RealCrate,
  splits: readonly Split[] = SPLITS,
  seed = DEFAULT_SEED,
): AsyncIterable<SuiteResult> {
  const machine = { backend: "bubblewrap", toolchain: await findToolchain() } as const;
  const original = await download(name);
  for (const split of splits) {
    const options = {
      ...machine,
      mutations: mutationsOfSplit(split),
      seed,
      protocol: "blind",
      backendFor: async () => machine.backend,
    } as const;
    const { crate, steps } = await mutateCrate(original, name, options);
    const { sites, declined } = addTallies(Object.values(summariseSteps(steps)));
    const { passed, failure } = await runSuite(crate, machine);
    yield { split, passed, sites, rejected: declined[REJECTED] ?? 0, failure };
  }
}

/** Runs a crate's unit and integration tests. `warnings` are those of its own code. */
export async function runSuite(crate: Crate, machine: FirstBuildOptions) {
  const { sandbox, result } = await firstBuild(
    crate,
    "CARGO_PROFILE_DEV_DEBUG=0 CARGO_INCREMENTAL=0 cargo test --quiet --tests --no-fail-fast",
    machine,
  );
  await sandbox.close();
  const passed = [...result.stdout.matchAll(/^test result: .* (\d+) passed/gm)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
  const failure =
    result.exitCode === 0 ? "" : `${result.stdout.slice(-3000)}\n${fromFirstError(result.stderr)}`;
  return { passed, failure, warnings: result.stderr.match(/^warning: .*\n *--> .*/gm) ?? [] };
}
