import { chmodSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { findToolchain, locateProgram } from "../../src/rust/build/toolchain.ts";
import { mizan } from "../support/cli.ts";
import { datasetFolder } from "../support/dataset.ts";
import { NEW_LAYOUT } from "../support/layouts.ts";
import { scratch } from "../support/scratch.ts";

const real = await findToolchain();

/** The environment of a user whose Rust is the real one, but for a script that runs before its cargo. */
function withCargo(prelude) {
  const sysroot = scratch({
    "bin/cargo": `#!/bin/bash\n${prelude}\nexec ${locateProgram(real, "cargo")} "$@"\n`,
    "bin/rustc": `#!/bin/bash\n[ "$*" = "--print sysroot" ] && exec dirname "$(dirname "$0")"\nexec ${locateProgram(real, "rustc")} "$@"\n`,
    "bin/cargo-clippy": "",
    // Without it, doctor leaves out its slow trial of the judge.
    "bin/valgrind": "#!/bin/sh\nexit 1\n",
  });
  for (const name of ["cargo", "rustc", "valgrind"]) chmodSync(path.join(sysroot, "bin", name), 0o755);
  return { PATH: `${sysroot}/bin:${process.env.PATH}`, MIZAN_CACHE: scratch() };
}

test.each([
  [
    "passes every crate",
    '[ "$1" = check ] && { "$0" --quiet "$@" 2>/dev/null; exit 0; }',
    /did not report the error/,
  ],
  ["compiles nothing", '[ "$1" = check ] && exit 0', /compiled none of its code/],
  ["passes by the wrapper", "unset RUSTC_WORKSPACE_WRAPPER", /could not be recorded/],
  ["finds the crate fresh", '[ "$1" = check ] && "$0" --quiet "$@" &>/dev/null', /another crate's build/],
])("doctor fails on a cargo that %s", async (_, prelude, problem) => {
  const { exitCode, stdout } = await mizan(["doctor", "--sandbox", "none", "--json"], {
    env: withCargo(prelude),
  });
  expect(JSON.parse(stdout).checks.find(({ name }) => name === "compiling")).toMatchObject({
    present: false,
    remedy: expect.stringMatching(problem),
  });
  expect(exitCode).toBe(3);
});

test.each([
  ["run", "--agent", "clippy", "-o", "out"],
  ["mutate", "--split", "rust-specific", "-o", "out"],
  ["audit"],
])("%s stops on such a cargo, with no result", async (command, ...flags) => {
  const [cwd, env] = [scratch(), withCargo('[ "$1" = check ] && exit 0')];
  const { exitCode, stderr } = await mizan([command, datasetFolder(1), ...flags, "--sandbox", "none"], {
    cwd,
    env,
  });
  expect([exitCode, readdirSync(cwd)]).toEqual([3, []]);
  expect(stderr).toContain("cannot rely on this Rust toolchain");
});

test("a switch of cargo's reaches the sandbox, and has cache entries of its own", async () => {
  const env = { MIZAN_CACHE: scratch(), CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT: undefined };
  const dataset = datasetFolder(1, (index, files) => {
    for (const { path_to_crate } of index.vulnerabilities[0].code_samples)
      files[`samples/${path_to_crate}/src/lib.rs`] +=
        'const _: &str = env!("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT");';
  });
  const builds = (switches) =>
    mizan(["audit", dataset, "--only", "builds"], { env: { ...env, ...switches } });
  expect((await builds(NEW_LAYOUT)).exitCode).toBe(0);
  expect((await builds({})).stdout).toContain("not defined at compile time");
});
