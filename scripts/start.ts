// The first run: clippy and the baselines on a few small cases, with no key and no sandbox. It fills one screen.
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { describeError } from "../src/platform/errors.ts";
import { findToolchain, requireComponent } from "../src/rust/build/toolchain.ts";

async function mizan(args: string, stdio: "inherit" | "pipe"): Promise<void> {
  const { exitCode = 1, stderr } = await execa(process.execPath, ["bin/mizan.js", ...args.split(" ")], {
    stdio,
    reject: false,
  });
  if (exitCode === 0) return;
  if (stderr) console.error(stderr);
  process.exit(exitCode);
}

const problem = await findToolchain()
  .then((toolchain) => requireComponent(toolchain, "clippy"))
  .then(() => undefined, describeError);
if (problem) console.error(`Going on without clippy: ${problem}`);

const folder = `runs/quick-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
const run = `run --agent ${problem ? "unsafe-patterns" : "clippy"} --suite quick -l function --sandbox none -o ${folder}`;
console.log(`Eight real bugs, each beside its fix. Who can tell them apart?\n$ npx mizan ${run}`);
await mizan(run, "inherit");
await mizan(`report ${folder} -o ${folder}-site`, "pipe");
console.log(`See each beside its source: ${pathToFileURL(`${folder}-site/index.html`)}

Next, follow docs/tutorial.md, or score a model ("npx mizan doctor" checks its key and sandbox):
$ npx mizan run --model anthropic/claude-sonnet-4-6 --suite quick -l function`);
