// ShellCheck is a system package, which `npm test` installs and `npm run lint` does not.
import { readdirSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";

const root = path.resolve(import.meta.dirname, "..");

test("the shell scripts pass ShellCheck", async () => {
  const scripts = [".ci", "container", "examples", "judge", "scripts"]
    .flatMap((folder) =>
      readdirSync(path.join(root, folder), { recursive: true }).map((file) => path.join(folder, file)),
    )
    .filter((file) => file.endsWith(".sh"));
  const { all, exitCode } = await execa(
    "shellcheck",
    [
      "--external-sources",
      "--source-path=SCRIPTDIR",
      ".ci/run",
      "judge/try-witness",
      "judge/rustc-wrapper",
      "plant/rustc-wrapper",
      ...scripts,
    ],
    {
      cwd: root,
      all: true,
      reject: false,
    },
  );
  expect([all, exitCode]).toEqual(["", 0]);
});
