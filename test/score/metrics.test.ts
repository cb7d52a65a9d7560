import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { countShare } from "../../src/score/shares.ts";
import { METRICS } from "../../src/tasks/locate/metrics.ts";
import { scratch } from "../support/scratch.ts";

// The entry is added before any output's code is loaded, as if it stood in the table.
// That would leak into other files, so this is no unit test: those share their modules.
METRICS.unshift({
  id: "well_formed",
  title: "Well-formed",
  ranks: true,
  note: "Well-formed: it parses.",
  share: (rows) => countShare(rows, (row) => row.valid),
});

const { printTables } = await import("../../src/cli/output/report-tables.ts");
const { printRun } = await import("../../src/cli/output/run-summary.ts");
const { withZip } = await import("../../src/formats/inspect/zip.ts");
const { exportEval } = await import("../../src/formats/index.ts");
const { compare, comparisonRecords, comparisonTables, openStudy } = await import("../../src/report/index.ts");
const { scoreRun } = await import("../../src/run/index.ts");
const { knows } = await import("../report/made-runs.ts");
const { caseOf, dataset } = await import("../report/studies.ts");
const { runWithSteps } = await import("../site/studies.ts");

/** Five of the eight cases get an answer, so the new metric is 62.5%. */
const patchy = (sample) => (caseOf(sample) > 5 ? null : knows(sample));
const { folder } = await runWithSteps({ patchy, knows }, { dataset, splits: ["vanilla", "benign"] });
const study = await openStudy([folder], { baselines: false });

async function printed(print) {
  const [out, err] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockReturnValue(true),
  );
  try {
    await print();
    return out.mock.calls.map(([text]) => text).join("");
  } finally {
    for (const spy of [out, err]) spy.mockRestore();
  }
}

test("a new metric is in the table and the JSON of score", async () => {
  const results = await scoreRun(folder);
  expect(results.results[0].score).toMatchObject({
    well_formed: { correct: 10, total: 16, accuracy: 0.625 },
    intervals: { well_formed: [expect.any(Number), expect.any(Number)] },
  });
  expect(await printed(() => printRun(results, {}))).toMatch(
    /Invalid +Well-formed +Solved.*patchy, vanilla\s+16 +6 +62\.5 .*Well-formed: it parses/s,
  );
});

test.each([
  [{ format: "text" }, /Entrant +Well-formed +Solved.*patchy\s+62\.5 .*Well-formed: it parses/s],
  [{ format: "markdown" }, /\| Entrant \| Well-formed \|.*patchy \| 62\.5 \[/s],
  [{ format: "latex" }, /Entrant & Well-formed &.*patchy & 62\.5 /s],
  [{ format: "csv" }, /,well_formed,well_formed_low,well_formed_high,.*,0\.625,/s],
  [{ format: "csv", table: ["splits"] }, /,well_formed,0\.625,0\.625,0,/],
  [{ json: true }, /"well_formed": \{\s+"value": 0\.625/],
  [{ figure: "well_formed" }, /Ranked by Well-formed.*Well-formed by split/s],
  [{ table: ["cutoff"], cutoff: "2022-12-31" }, /Well-formed before/],
])("a new metric is in the report with %j", async (flags, pattern) => {
  expect(await printed(() => printTables(study, {}, flags))).toMatch(pattern);
});

test("a new metric is in a comparison", async () => {
  const comparison = await compare([folder]);
  const [differences, changes] = comparisonTables(comparison);
  expect(differences.rows[0].slice(0, 5)).toEqual(["Well-formed", "vanilla", "62.5", "100.0", "+37.5"]);
  expect(changes.head[2]).toBe("Well-formed");
  expect(comparisonRecords(comparison)[0]).toMatchObject({
    figure: "well_formed",
    difference: { value: 0.375 },
  });
});

test("a new metric is in the header of an Inspect log", async () => {
  const [{ file }] = await exportEval(folder, { folder: scratch(), source: false });
  const { results } = await withZip(file, async (archive) => JSON.parse(await archive.read("header.json")));
  expect(results.scores.map(({ metrics }) => metrics.well_formed.value)).toEqual([0.625, 0.625]);
});

test("no page or output lists metrics by hand", () => {
  const root = path.resolve(import.meta.dirname, "../..");
  const files = ["src", "web"].flatMap((top) =>
    readdirSync(path.join(root, top), { recursive: true }).map((file) => path.join(top, file)),
  );
  // The task's own chart names a few, and the shape of a score has a place for each.
  const listing = files.filter((file) => {
    const text = /\.tsx?$/.test(file) ? readFileSync(path.join(root, file), "utf8") : "";
    return METRICS.filter(({ id, title }) => text.includes(id) || text.includes(`"${title}"`)).length > 2;
  });
  expect(listing.sort()).toEqual([
    "src/tasks/locate/metrics.ts",
    "src/tasks/locate/score.ts",
    "web/tasks/locate/panel.tsx",
  ]);
});
