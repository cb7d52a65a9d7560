import { expect, test, vi } from "vitest";
import { firstBuild } from "../../src/rust/first-build.ts";
import { findToolchain } from "../../src/rust/toolchain.ts";
import { manifest } from "../support/dataset.ts";
import { scratch, tree } from "../support/scratch.ts";

test("dependencies are built once, and the crate itself every time", async () => {
  vi.stubEnv("MIZAN_CACHE", scratch());
  const compiled = async (source, dependency = "") => {
    const crate = {
      files: tree({
        "Cargo.toml": manifest("own", '[dependencies]\nitoa = "=1.0.11"\nlocal = { path = "../local" }\n'),
        "src/lib.rs": source,
      }),
      pathDependencies: new Map([
        ["../local", tree({ "Cargo.toml": manifest("local"), "src/lib.rs": dependency })],
      ]),
    };
    const { sandbox, result } = await firstBuild(crate, "cargo check", {
      backend: "bubblewrap",
      toolchain: await findToolchain(),
    });
    await sandbox.close();
    return [result.exitCode, result.stderr.match(/(?<=Checking )\w+/g).sort()];
  };
  expect(await compiled("broken")).toEqual([101, ["itoa", "local", "own"]]);
  expect(await compiled("pub use itoa::Buffer;")).toEqual([0, ["itoa", "local", "own"]]);
  expect(await compiled("pub use itoa::Missing;")).toEqual([101, ["own"]]);
  expect(await compiled("pub use local::A;", "pub struct A;")).toEqual([0, ["itoa", "local", "own"]]);
});
