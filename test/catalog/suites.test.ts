import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openCatalog } from "../../src/catalog/catalog.ts";
import { readAbout } from "../../src/catalog/catalog-file.ts";
import { readEdition } from "../../src/dataset/edition.ts";
import { openDataset } from "../../src/dataset/open.ts";
import { checkout, run } from "../../src/index.ts";
import { dryRun } from "../../src/run/dry-run.ts";
import { planRun } from "../../src/run/plan/plan.ts";
import { diffSettings } from "../../src/run/plan/settings-table.ts";
import { openSelection } from "../../src/sources/source.ts";
import { catalogOf, edit } from "../support/catalog.ts";
import { scratch } from "../support/scratch.ts";

const [SMALL, ANOTHER] = ["RUSTSEC-2025-0019", "RUSTSEC-2021-0017"];

const recordedIn = (folder) =>
  JSON.parse(readFileSync(path.join(folder, "run.json"), "utf8")).settings.catalog;

test("the paper suite is frozen: a change to its samples or labels needs a new version", async () => {
  expect(readEdition(openCatalog()).suites.paper).toEqual(readAbout().suites.paper);
  const { samples } = await openSelection(undefined, { filters: { suite: "paper" } });
  expect(samples.filter(({ cases }) => cases.every((id) => id > "vuln-0042"))).toEqual([]);
});

test("a catalog whose paper suite differs from its version refuses to select it", async () => {
  const catalog = catalogOf(SMALL);
  await expect(openSelection(undefined, { catalog, filters: { suite: "paper" } })).rejects.toThrow(
    /not those of its version \d/,
  );
});

test("a label that moves changes the digest", () => {
  const catalog = catalogOf(SMALL);
  const before = readEdition(openCatalog(catalog));
  const lock = path.join(catalog, SMALL, "lock.json");
  writeFileSync(lock, readFileSync(lock, "utf8").replace(/"line": \d+/, '"line": 1'));
  const after = readEdition(openCatalog(catalog));
  expect(after.digest).not.toBe(before.digest);
  expect(after.suites.paper.digest).not.toBe(before.suites.paper.digest);
});

test("a run and a checkout record the catalog", async () => {
  const [catalog, folder, copy] = [catalogOf(SMALL), scratch(), scratch()];
  const edition = readEdition(openCatalog(catalog));
  await run({ catalog, folder, agents: ["always-vulnerable"], filters: { levels: ["crate"] } });
  await checkout({ catalog, folder: copy });
  expect(recordedIn(folder)).toEqual(edition);
  expect(readEdition(await openDataset(copy))).toEqual(edition);
});

/** A run that lacks an attempt, and its catalog's next version, which has one more case. */
async function runBeforeGrowth(filters) {
  const [earlier, later, folder] = [catalogOf(SMALL), catalogOf(SMALL, ANOTHER), scratch()];
  edit(path.join(later, "catalog.toml"), [/version = ".*"/, 'version = "99.0.0"']);
  const options = { folder, agents: ["always-vulnerable"], filters };
  await run({ ...options, catalog: earlier });
  const attempts = path.join(folder, "attempts");
  const [attempt] = readdirSync(attempts, { recursive: true }).filter((file) => file.endsWith(".json"));
  rmSync(path.join(attempts, attempt));
  return { options, later, edition: readEdition(openCatalog(earlier)) };
}

test("a run resumes on a later catalog in which its samples are as they were", async () => {
  const [{ id }] = openCatalog(catalogOf(SMALL)).cases.values();
  const { options, later, edition } = await runBeforeGrowth({ cases: [id] });
  expect((await dryRun({ ...options, catalog: later })).entrants).toMatchObject([{ attempts: 4, done: 3 }]);
  expect(await run({ ...options, catalog: later })).toMatchObject({ complete: true });
  expect(recordedIn(options.folder)).toEqual(edition);
});

test("a run grows into a later catalog, or is finished on its own samples", async () => {
  const { options, later, edition } = await runBeforeGrowth({});
  const dataset = path.join(options.folder, "splits", "vanilla");
  expect(await run({ ...options, dataset })).toMatchObject({ complete: true });
  expect(recordedIn(options.folder)).toEqual(edition);
  expect((await dryRun({ ...options, catalog: later })).additions).toEqual([
    expect.stringMatching(/samples/),
  ]);
  expect(await run({ ...options, catalog: later })).toMatchObject({ complete: true });
  expect(recordedIn(options.folder).version).toBe("99.0.0");
});

test("a run of the paper suite is the same run in a catalog that has grown", async () => {
  const plan = await planRun({ agents: ["always-vulnerable"], filters: { suite: "paper" } });
  const settings = { ...plan.settings, dataset_digest: "", sandbox: null, toolchain: null };
  const withCatalog = (change) => ({ ...settings, catalog: { ...settings.catalog, ...change } });
  expect(diffSettings(settings, withCatalog({ version: "99.0.0", digest: "other" }))).toEqual([]);
  expect(
    diffSettings(settings, withCatalog({ suites: { paper: { version: "99.0.0", digest: "other" } } })),
  ).toEqual([
    {
      name: "the catalog",
      was: expect.stringMatching(/^paper suite \d/),
      now: "paper suite 99.0.0 (other)",
    },
  ]);
});
