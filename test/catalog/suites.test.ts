import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readAbout } from "../../src/catalog/about.ts";
import { openCatalog } from "../../src/catalog/catalog.ts";
import { openSelection } from "../../src/catalog/source.ts";
import { editionOf } from "../../src/dataset/edition.ts";
import { catalogOf } from "../support/catalog.ts";

const SMALL = "RUSTSEC-2025-0019";

test("the paper suite is frozen: a change to its samples or labels needs a new version", async () => {
  const frozen = {
    version: "1.0.0",
    digest: "d843e9498e55e3d7841f40ba59f5fe8a28684831f76d5f31c438c264a7cf11e8",
  };
  expect(readAbout().suites.paper).toEqual(frozen);
  expect(editionOf(openCatalog()).suites.paper).toEqual(frozen);
  expect((await openSelection(undefined, { filters: { suite: "paper" } })).samples).toHaveLength(161);
});

test("a catalog whose paper suite differs from its version refuses to select it", async () => {
  const catalog = catalogOf(SMALL);
  await expect(openSelection(undefined, { catalog, filters: { suite: "paper" } })).rejects.toThrow(
    /not those of its version 1.0.0/,
  );
});

test("a label that moves changes the digest", () => {
  const catalog = catalogOf(SMALL);
  const before = editionOf(openCatalog(catalog));
  const lock = path.join(catalog, SMALL, "lock.json");
  writeFileSync(lock, readFileSync(lock, "utf8").replace(/"line": \d+/, '"line": 1'));
  const after = editionOf(openCatalog(catalog));
  expect(after.digest).not.toBe(before.digest);
  expect(after.suites.paper.digest).not.toBe(before.suites.paper.digest);
});
