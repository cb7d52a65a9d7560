import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openStudy } from "../../src/index.ts";
import { ownVersionFolder } from "../../src/platform/cache/cache.ts";
import { scratch } from "../support/scratch.ts";
import { knows, madeRun } from "./made-runs.ts";
import { dataset, newFolder } from "./studies.ts";

afterEach(() => void vi.unstubAllEnvs());

const makeRun = (appended) =>
  madeRun(newFolder(), { knows }, { dataset, splits: ["benign"], filters: { limit: 2 }, appended });
const [plain, longer] = [await makeRun(""), await makeRun("\n\n\n")];

async function readBaselines({ folder }, cache) {
  vi.stubEnv("MIZAN_CACHE", cache);
  const { entries } = await openStudy([folder]);
  return Object.fromEntries(
    entries.flatMap(({ isBaseline, agent, rows }) => (isBaseline ? [[agent, rows]] : [])),
  );
}

test("baselines come from the cache only for the same source, and need no cache that can be written", async () => {
  const cache = scratch();
  const countEntries = () => readdirSync(path.join(cache, ownVersionFolder(), "baselines")).length;
  const first = await readBaselines(plain, cache);
  expect(await readBaselines(plain, cache)).toStrictEqual(first);
  expect(countEntries()).toBe(first["every-line"].length);

  const countLines = (baselines) => baselines["every-line"].map(({ judged }) => judged.blind.linesNamed);
  expect(countLines(await readBaselines(longer, cache))).toEqual(countLines(first).map((lines) => lines + 3));

  const file = path.join(scratch(), "file");
  writeFileSync(file, "");
  expect(await readBaselines(plain, file)).toStrictEqual(first);
});
