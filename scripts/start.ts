// The first run: the baselines and clippy on a few small cases, with no key and no sandbox.
import { execa } from "execa";
import { QUICK_CASES } from "../src/catalog/catalog.ts";
import { messageOf } from "../src/platform/errors.ts";
import { BASELINES } from "../src/run/baselines.ts";
import { findToolchain, requireComponent } from "../src/rust/toolchain.ts";

const noClippy = await findToolchain()
  .then((toolchain) => requireComponent(toolchain, "clippy"))
  .then(() => undefined, messageOf);
if (noClippy) console.error(`Going on without clippy: ${noClippy}`);

const cases = QUICK_CASES.join(",");
const agents = [...(noClippy ? [] : ["clippy"]), ...BASELINES].join(",");
const folder = `runs/quick-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}`;
const args = [
  "run",
  "--agent",
  agents,
  "--vuln-ids",
  cases,
  "--level",
  "crate",
  "--sandbox",
  "none",
  "-o",
  folder,
];
console.error(`$ npx mizan ${args.join(" ")}`);
const { exitCode } = await execa(process.execPath, ["bin/mizan.js", ...args], {
  stdio: "inherit",
  reject: false,
});

process.exitCode = exitCode ?? 1;
if (exitCode === 0) {
  console.log(`
Next, score a model on the same cases (this needs a key and a sandbox; "npx mizan doctor" checks both):

  ANTHROPIC_API_KEY=... npx mizan run --model anthropic/claude-sonnet-4-6 -l crate -v ${cases}
`);
}
