// Runs real crates' own test suites before and after each split. Arguments choose crates by name.
import { choose } from "../src/platform/choices.ts";
import { REAL_CRATES, type RealCrate, suitesOf } from "./real-crates.ts";

const all = Object.keys(REAL_CRATES) as RealCrate[];
const named = process.argv.slice(2).map((name) => choose("crate", name, all));
for (const name of named.length > 0 ? named : all) {
  let expected: number | undefined;
  for await (const { split, passed, sites, rejected, failure } of suitesOf(name)) {
    expected ??= passed;
    console.log(
      `${name}, ${split}: ${passed} tests pass; ${sites} sites rewritten, ${rejected} rejected by the compiler`,
    );
    if (!failure && passed === expected && passed > 0) continue;
    console.log(`FAILED: ${failure || `expected ${expected} tests`}`);
    process.exitCode = 1;
  }
}
