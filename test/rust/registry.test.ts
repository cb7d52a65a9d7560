import { expect, test } from "vitest";
import { resolveDependencies } from "../../src/rust/registry.ts";

test.each(["2015", "2024"])("the dependencies of a crate in edition %s are resolved", async (edition) => {
  const lock = await resolveDependencies({ package: { name: "sample", version: "0.0.0", edition } });
  expect(lock.toString()).toContain('name = "sample"');
});
