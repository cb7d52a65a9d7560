import { expect, test } from "vitest";
import { associations, MIN_CLUSTERS } from "../../src/audit/permutation.ts";
import { seededRandom } from "../../src/platform/random.ts";

const unanimous = (clusters) => Array.from({ length: clusters }, () => new Map([["leak", 1]]));

/** Features that say nothing. Within a cluster they lean together, as the words of one comment do. */
function noise(clusters, features, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: clusters }, () => {
    const lean = random.pick([1, -1]);
    const votes = Array.from({ length: features }, (_, at) => [
      `f${at}`,
      random.pick([lean, lean, lean, -lean, 0]),
    ]);
    return new Map(votes.filter(([, vote]) => vote !== 0));
  });
}

test("eight clusters that agree are the fewest that show anything", () => {
  expect(MIN_CLUSTERS).toBe(8);
  expect(associations(unanimous(7))).toEqual([]);
  expect(associations(unanimous(8))).toEqual([
    { feature: "leak", sign: 1, agreeing: 8, opposing: 0, p: 2 / 256 },
  ]);
});

test("noise raises a false alarm in about one audit of a hundred, or fewer", () => {
  const trials = Array.from({ length: 600 }, (_, seed) => noise(11, 12, seed));
  expect(trials.filter((trial) => associations(trial).length > 0).length).toBeLessThanOrEqual(12);
});

test("a leak is found among many idle features, and they are not", () => {
  const clusters = noise(21, 200, 1).map((votes) => votes.set("leak", -1));
  expect(associations(clusters)).toMatchObject([{ feature: "leak", sign: -1, agreeing: 21 }]);
});

test("what is significant alone is not among many features", () => {
  const withLeak = (features) =>
    noise(12, features, 2).map((votes, at) => (at < 9 ? votes.set("leak", 1) : votes));
  expect(associations(withLeak(0))).toHaveLength(1);
  expect(associations(withLeak(200))).toEqual([]);
});
