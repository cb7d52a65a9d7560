import { expect, test } from "vitest";
import { listShippedReleases } from "../../src/plant/releases.ts";

test("the shipped list has at least 60 crates, each once", () => {
  const names = listShippedReleases().map(({ name }) => name);
  expect(names.length).toBeGreaterThanOrEqual(60);
  expect([...new Set(names)]).toEqual(names);
});
