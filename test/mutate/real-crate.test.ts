import { expect, test } from "vitest";
import { suitesOf } from "../../scripts/real-crates.ts";

test("semver passes its own tests after each split", async () => {
  const suites = [];
  for await (const suite of suitesOf("semver")) suites.push(suite);
  const [vanilla, ...mutated] = suites;
  expect(vanilla.passed).toBeGreaterThan(30);
  for (const { split, passed, sites, failure } of mutated) {
    expect({ split, passed, failure }).toEqual({ split, passed: vanilla.passed, failure: "" });
    expect(sites).toBeGreaterThan(100);
  }
});
