// Runs real crates' own test suites before and after each split.
// Arguments choose crates by name; --split (repeatable) and --seed choose the mutants.
import { parseArgs } from "node:util";
import { z } from "zod";
import { DEFAULT_SEED, SPLITS, type Split } from "../src/dataset/splits.ts";
import { choose } from "../src/platform/choices.ts";
import { REAL_CRATES, type RealCrate, suitesOf } from "./real-crates.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: "string", multiple: true, default: [...SPLITS] },
    seed: { type: "string", default: String(DEFAULT_SEED) },
  },
});
const all = Object.keys(REAL_CRATES) as RealCrate[];
const named = positionals.map((name) => choose("crate", name, all));
const splits = [...new Set<Split>(["vanilla", ...values.split.map((name) => choose("split", name, SPLITS))])];
const seed = z.coerce.number().int().parse(values.seed);
for (const name of named.length > 0 ? named : all) {
  let expected: number | undefined;
  for await (const { split, passed, sites, rejected, failure } of suitesOf(name, splits, seed)) {
    expected ??= passed;
    console.log(
      `${name}, ${split}: ${passed} tests pass; ${sites} sites rewritten, ${rejected} rejected by the compiler`,
    );
    if (!failure && passed === expected && passed > 0 && (split === "vanilla" || sites > 0)) continue;
    console.log(`FAILED: ${failure || `expected ${expected} tests, and some sites`}`);
    process.exitCode = 1;
  }
}
