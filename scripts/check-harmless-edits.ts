// Makes every kind of harmless edit in every function of real crates, and runs the crates' own tests.
// Arguments choose crates by name. Each of --draws chooses other sites.
import { parseArgs } from "node:util";
import { z } from "zod";
import { addHarmlessEdits } from "../src/plant/harmless/index.ts";
import { UNNAMED } from "../src/plant/twins.ts";
import { choose } from "../src/platform/choices.ts";
import { seededRandom } from "../src/platform/random.ts";
import { findToolchain } from "../src/rust/build/toolchain.ts";
import { loadParser } from "../src/rust/syntax/tree.ts";
import { download, REAL_CRATES, type RealCrate, runSuite } from "./real-crates.ts";

const EVERYWHERE = { functions: [Infinity], editsEach: [Infinity] };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { draws: { type: "string", default: "3" } },
});
const names = positionals.length > 0 ? positionals : ["smallvec", "arrayvec", "bytes", "semver"];
const draws = z.coerce.number().int().positive().parse(values.draws);
const machine = { backend: "bubblewrap", toolchain: await findToolchain() } as const;
const parse = await loadParser();

for (const name of names) {
  const crate = await download(choose("crate", name, Object.keys(REAL_CRATES) as RealCrate[]));
  const before = await runSuite(crate, machine);
  for (let draw = 0; draw < draws; draw++) {
    const twins = { sound: { sample: UNNAMED, crate }, planted: { sample: UNNAMED, crate } };
    const edited = addHarmlessEdits(twins, parse, seededRandom(name, draw), EVERYWHERE).sound.crate;
    const changed = [...edited.files].filter(([file, content]) => !crate.files.get(file)?.equals(content));
    const { passed, failure, warnings } = await runSuite(edited, machine);
    console.log(
      `${name}, draw ${draw}: ${changed.length} files edited, ${passed} of ${before.passed} tests pass`,
    );
    const hasNewWarning = warnings.length > before.warnings.length;
    if (!failure && passed === before.passed && passed > 0 && changed.length > 0 && !hasNewWarning) continue;
    console.log(`FAILED: ${failure || warnings.join("\n")}`);
    process.exitCode = 1;
  }
}
