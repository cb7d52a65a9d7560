import { readFileSync } from "node:fs";
import path from "node:path";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { writeRecords } from "../../src/formats/parquet/records.ts";
import { formatLatex } from "../../src/report/print/latex.ts";
import { formatMarkdown } from "../../src/report/print/markdown.ts";
import { buildSection } from "../../src/report/print/sections.ts";
import { openCitations } from "../../src/report/study/citations.ts";
import { renameEntrants } from "../../src/report/study/names.ts";
import { openStudy } from "../../src/report/study/study.ts";
import { datasetFolder } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";
import { knows, madeRun, saysClean } from "./made-runs.ts";
import { caseOf, named, newFolder } from "./studies.ts";

// A function that no pattern search blames, so that a model can beat the baselines.
const dataset = datasetFolder(12, (index, files) => {
  const round = {
    mutations: ["remove-comments"],
    protocol: "blind",
    split_version: 2,
    seed: 77,
    rustc: "rustc 1.2.3",
  };
  index.general_information.mutations = [round];
  for (const file of Object.keys(files))
    files[file] = files[file].replace(/unsafe \{ \*(.*)get_unchecked/, "{ *$1at");
});
const folder = newFolder();
await madeRun(
  folder,
  {
    best: knows,
    half: (sample) => (caseOf(sample) === 1 ? knows(sample) : caseOf(sample) === 2 ? null : saysClean()),
    late: (sample) => (caseOf(sample) === 1 ? knows(sample) : undefined),
  },
  { dataset, cacheRead: 800 },
);
const opened = await openStudy([folder]);
const { study } = renameEntrants(opened, {}, new Map([["openai-compatible/best", "The Best"]]), {
  shortens: true,
});
const options = { isForPaper: true, isBrief: true, cite: openCitations(study) };
const latex = (kind, view = {}) => formatLatex(buildSection(kind, study, view, options).tables);

test("the leaderboard is one labelled table, with display names and what it was made from", () => {
  const text = latex("leaderboard");
  expect(text.match(/\\label\{.*\}/g)).toEqual(["\\label{tab:leaderboard-vanilla}"]);
  expect(text).toMatch(/^1 & The Best & .* & \\\$6\.00 \\\\\n/m);
  expect(text).toMatch(/^2 & half & /m);
  expect(text).toMatch(
    /digest [0-9a-f]{12}\. Mutated beforehand: version 2, seed 77\. Compiled with rustc 1\.2\.3\./,
  );
  expect(openCitations(study, { hideSeeds: true })(study.entries[0]).seed).toBeNull();
});

test("only a lead that holds is bold", () => {
  expect(latex("leaderboard").match(/\\textbf\{.*?\}/g)).toEqual(["\\textbf{100.0}"]);
  expect(formatMarkdown(buildSection("leaderboard", study, {}).tables).match(/\*\*.*?\*\*/g)).toEqual([
    "**100.0**",
  ]);
  expect(latex("leaderboard", { cases: ["vuln-0001", "vuln-0003"] })).not.toContain("textbf");
});

test("the table of cases has a column for each level, and marks", () => {
  const text = latex("cases");
  expect(text).toContain("\\multicolumn{3}{c}{The Best}");
  expect(text).toMatch(
    /^vuln-0003 & ring2 & 125 & +& +& \\checkmark\{\} & +& +& \$\\times\$ & +& +& \? \\\\$/m,
  );
});

test("two entrants may not get one name, and a filter follows a new one", () => {
  expect(() => renameEntrants(opened, {}, new Map([["react", "Same"]]))).toThrow(/would be called Same/);
  const { view } = renameEntrants(opened, { models: [named("best")] }, new Map([[named("best"), "B"]]));
  expect(view.models).toEqual(["B"]);
});

test("each attempt that was made is a row, in Parquet too", async () => {
  const { figures, records } = buildSection(
    "attempts",
    opened,
    {},
    { ...options, cite: openCitations(opened), siteUrl: "/s/" },
  );
  expect(records).toHaveLength(24 + 24 + 2);
  const find = (sample) =>
    figures.find((row) => row.model === "openai-compatible/half" && row.sample === sample);
  expect(find("sample-00001-function")).toMatchObject({
    ...{ reward: 1, correct: true, line_tp: 1, by_bug_line_found: 1, tokens_in: 1000, cost_usd: 0.25 },
    ...{ tokens_cache_read: 800, crate: "ring0", twin: "sample-10001-function", seed: 77, origin: "run" },
    link: expect.stringMatching(/^\/s\/#\/attempt\?run=run&.*sample=sample-00001-function/),
  });
  expect(find("sample-10002-function")).toMatchObject({ outcome: "no-answer", valid: false, reward: 0 });

  const file = path.join(scratch(), "attempts.parquet");
  await writeRecords(file, records);
  const rows = await parquetReadObjects({ file: Uint8Array.from(readFileSync(file)).buffer });
  expect(rows).toHaveLength(records.length);
  const { schema } = parquetMetadata(Uint8Array.from(readFileSync(file)).buffer);
  expect(Object.fromEntries(schema.map(({ name, type }) => [name, type]))).toMatchObject({
    reward: "DOUBLE",
    by_bug_line_found: "DOUBLE",
    split_version: "INT64",
    planted: "BOOLEAN",
  });
  expect(rows[0]).toMatchObject({
    sample: records[0].sample,
    line_tp: 1n,
    reward: 1,
    correct: true,
    hint: null,
  });
});
