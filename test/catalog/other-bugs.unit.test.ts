import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CATALOG_FOLDER, openCatalog, readEntries } from "../../src/catalog/catalog.ts";
import { describe, listCases } from "../../src/catalog/describe.ts";
import { parseRecipe } from "../../src/catalog/recipe/schema.ts";
import { collectFacts } from "../../src/report/scan/facts.ts";
import { RELEASED_CATALOG } from "../support/catalog.ts";

const catalog = openCatalog();

test.each([
  ["", /either the bug's advisory or/],
  ['advisory = "RUSTSEC-2030-0001"\nname = "leak"', /either the bug's advisory or/],
  ['name = "RUSTSEC-2030-0001"', /a name in lower case/],
  ['name = "vuln-0011"', /a name in lower case/],
])("another bug is refused with %j", (keys, message) => {
  const recipe = readFileSync(path.join(CATALOG_FOLDER, "RUSTSEC-2025-0019", "recipe.toml"), "utf8");
  const bug = `[[other_bugs]]\n${keys}\ncwes = ["CWE-415"]\nsource = "model-labelled"\nreason = "Why."\nin_dependency = "x"`;
  expect(() => parseRecipe(recipe + bug, "recipe.toml")).toThrow(message);
});

const entries = readEntries();

test("a bug keeps out just the patched samples that hold it", () => {
  const { cases, left_out, other_bugs } = describe("vuln-0039", RELEASED_CATALOG);
  expect(cases[0].patched_levels).not.toContain("crate");
  expect(left_out[0]).toMatchObject({
    id: "sample-10039-crate",
    holds: ["RUSTSEC-2018-0018", "RUSTSEC-2021-0003"],
  });
  expect(other_bugs[1]).toMatchObject({ id: "RUSTSEC-2019-0009", in_vulnerable: true, in_patched: false });
});

test("one with no advisory labels a vulnerable sample that holds it, and is no advisory to recall", () => {
  const isNamed = ({ name, vulnerable_lines }) => name && vulnerable_lines.length > 0;
  const { recipe, lock } = entries.find((entry) => entry.recipe.other_bugs.some(isNamed));
  const { name } = recipe.other_bugs.find(isNamed);
  const holder = catalog.samples.find(({ id }) => id === lock.samples[0].id);
  expect(holder.lines.flatMap(({ cases }) => cases)).toContain(name);
  expect(collectFacts(catalog, holder, [recipe]).advisory).toContain(recipe.advisory);
  expect(collectFacts(catalog, holder, [recipe]).advisory).not.toContain(name);
});

test("two cases in three have a patched twin at some level", () => {
  const twinned = listCases().filter(({ patched_levels }) => patched_levels.length > 0);
  expect(twinned.length / catalog.cases.size).toBeGreaterThanOrEqual(2 / 3);
});

test("a twin that is left out cannot be loaded, and is still its sample's fix", async () => {
  const { id } = entries.flatMap(({ lock }) => lock.left_out).find(({ sample }) => sample);
  await expect(catalog.load({ id })).rejects.toThrow(id);
  expect(catalog.fixes.has(catalog.samples.find((one) => one.id === id.replace("-1", "-0")))).toBe(true);
});
