import path from "node:path";
import { expect } from "vitest";
import { readPackage } from "../../src/dataset/crates/crate-folder.ts";
import { subject } from "./mutant.ts";

const TRAPS_FOLDER = path.resolve(import.meta.dirname, "../fixtures/traps");
export const TRAPS = readPackage(TRAPS_FOLDER);

const TESTS = [...TRAPS.values()].join().match(/#\[test\]/g).length;

let opened = null;

const countPassed = (stdout) =>
  [...stdout.matchAll(/^test result: ok\. (\d+) passed/gm)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );

/** Mutates the traps, and expects their tests to pass with and without features. */
export async function mutateTraps(mutations, options) {
  opened ??= subject(TRAPS, { everything: true });
  const traps = await opened;
  const mutant = await traps.mutate(mutations, options);
  for (const features of ["", "--all-features"]) {
    const command = `test --test behaviour --config profile.dev.debug=false ${features}`;
    const { passed, stdout, stderr } = await traps.cargo(mutant, command);
    expect(passed, stdout + stderr.slice(Math.max(0, stderr.search(/^error/m)))).toBe(true);
    expect(countPassed(stdout)).toBe(TESTS);
  }
  return mutant;
}
