import { expect, test } from "vitest";
import { MUTATIONS } from "../../src/mutate/mutations/all.ts";
import { mutationsOfSplit } from "../../src/mutate/splits.ts";
import { seededRandom } from "../../src/platform/random.ts";
import { linesLost } from "../support/lines-lost.ts";
import { mutateTraps, TRAPS } from "../support/traps.ts";

const idle = ({ steps }) => steps.filter(({ sites }) => sites.length === 0).map(({ mutation }) => mutation);

test.each(["benign", "malignant", "rust-specific", "fresh"])(
  "the traps behave the same in the %s split, where every mutation has work",
  async (split) => {
    expect(idle(await mutateTraps(mutationsOfSplit(split)))).toEqual([]);
  },
);

test.each([
  [1, "blind"],
  [2, "blind"],
  [3, "paper"],
])("the traps behave the same after random sequence %i, under %s", async (seed, protocol) => {
  const random = seededRandom("sequence", seed);
  const sequence = Array.from({ length: 12 }, () => random.pick(MUTATIONS));
  const mutant = await mutateTraps(sequence, { seed, protocol });
  expect(idle(mutant).length).toBeLessThan(4);
  expect(linesLost(TRAPS, mutant.steps)).toEqual([]);
});
