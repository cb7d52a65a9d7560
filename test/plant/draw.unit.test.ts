import fc from "fast-check";
import { expect, test } from "vitest";
import { drawFaults, orderCrates } from "../../src/plant/draw.ts";

const toPools = (kinds) =>
  kinds.map((own, pool) => ({ open: [...own].map((kind) => ({ kind, pool })), proved: [] }));

test("takes from each crate in turn, and the rarest kind first", () => {
  const drawn = drawFaults(toPools(["aaab", "aac", "d"]), 6, Infinity);
  expect(drawn.map(({ kind, pool }) => `${pool}${kind}`)).toEqual(["0a", "1c", "2d", "0b", "1a"]);
});

test("counts what is proved already against the limit, the crate and the kind", () => {
  const [first, second] = toPools(["ab", "abc"]);
  const pools = [{ ...first, proved: [{ kind: "a" }] }, second];
  expect(drawFaults(pools, 3, 1)).toEqual([{ kind: "b", pool: 1 }]);
});

test("never passes the limit or a third of it, and stops short only for those", () => {
  const kinds = fc.array(fc.array(fc.constantFrom(..."abcde"), { maxLength: 12 }));
  const property = fc.property(kinds, fc.integer({ min: 3, max: 40 }), (own, limit) => {
    const drawn = drawFaults(toPools(own), limit, Infinity);
    const count = (all, kind) => all.filter((one) => one === kind).length;
    const most = [..."abcde"].map((kind) => Math.min(count(own.flat(), kind), Math.floor(limit / 3)));
    const taken = [..."abcde"].map((kind) =>
      count(
        drawn.map((one) => one.kind),
        kind,
      ),
    );
    expect(taken.filter((one, at) => one > most[at])).toEqual([]);
    expect(new Set(drawn).size).toBe(
      Math.min(
        limit,
        most.reduce((a, b) => a + b),
      ),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("without a limit takes everything", () => {
  expect(drawFaults(toPools(["aaaa", "ab"]), Infinity, Infinity)).toHaveLength(6);
});

test("the seed orders the crates, and those without twins come last", () => {
  const sources = [..."abcdef"].map((name) => ({ name, hasFurtherFault: "ab".includes(name) || undefined }));
  const orders = [1, 2, 3].map((seed) =>
    orderCrates(sources, seed)
      .map(({ name }) => name)
      .join(""),
  );
  for (const order of orders) expect(order).toMatch(/^[c-f]{4}[ab]{2}$/);
  expect(new Set(orders).size).toBeGreaterThan(1);
});
