import { expect, test } from "vitest";
import { describeLead } from "../../src/report/print/lead.ts";
import { leaderboardCsv } from "../../src/report/print/records.ts";
import { completeCase, listWitnesses } from "../../src/report/site/cases.ts";
import { openStudy } from "../../src/report/study/study.ts";
import { byKind } from "../../src/report/tables/by-kind.ts";
import { caseGrids } from "../../src/report/tables/case-grid.ts";
import { chooseRivals, headToHead } from "../../src/report/tables/head-to-head.ts";
import { leaderboards } from "../../src/report/tables/leaderboard.ts";
import { summarize } from "../../src/tasks/locate/summary.ts";
import { TRUE_ANSWER } from "../support/dataset.ts";
import { madeRun } from "./made-runs.ts";
import { finds, tenCrates } from "./rivals.ts";
import { named, newFolder } from "./studies.ts";

const sprays = () => ({ ...TRUE_ANSWER, vulnerable_lines: { "src/lib.rs": [1, 2, 3, 7] } });
const models = { all: finds(10), most: finds(9), none: finds(0), sprays };
const whole = await openStudy([(await madeRun(newFolder(), models, { dataset: tenCrates })).folder]);
const study = { ...whole, entries: whole.entries.filter(({ isBaseline }) => !isBaseline) };
const only = (...names) => ({ models: names.map(named) });
const say = (...view) =>
  describeLead(leaderboards(...view)[0])
    .join(" ")
    .replaceAll(named(""), "");

/** The study with one model's attempts as the only baseline. */
const withBaseline = (model) => ({
  ...study,
  entries: study.entries.map((entry) =>
    entry.name === named(model) ? { ...entry, isBaseline: true, agent: model } : entry,
  ),
});

test("a leaderboard says who leads, by how much, and whether that is real", () => {
  expect(say(study, only("all", "most"))).toMatch(
    /^all is highest on Solved with 100\.0%, 10\.0 points ahead of most\. That may be chance: its 95% interval is \[-\d/,
  );
  expect(say(study, only("all", "none"))).toMatch(/^all leads on Solved .* The lead is real: .* \[\+\d/);
  expect(say(study, only("none", "sprays"))).toBe("No one leads on Solved: none and sprays tie at 0.0%.");
  expect(say(study, { ...only("all", "none"), year: 2021 })).toMatch(/it takes 5 crates to tell\.$/);
  const { standings } = leaderboards(study)[0];
  expect(standings.map(({ rankRange }) => rankRange.join("-"))).toEqual(["1-2", "1-2", "3-4", "3-4"]);
  expect(standings.map(({ rank }) => rank)).toEqual([1, 2, 3, 3]);
});

test("it says whether anyone beats the baselines, and no one leads who does not", () => {
  expect(say(withBaseline("none"), only("all"))).toBe(
    "all scores 100.0% on Solved. all beats every baseline, of which the best is none at 0.0%.",
  );
  expect(say(withBaseline("most"), only("all"))).toContain("No one is shown to beat the baselines");
  const [board] = leaderboards(withBaseline("all"), only("most", "none"));
  expect(describeLead(board).at(-1)).toMatch(/^No one beats the baselines: .*all at 100\.0% scores higher/);
  expect(board.standings[0]).toMatchObject({ rankRange: [1, 1], leads: false });
});

test("a CSV file has the range, and the filters of the site and of the reader", () => {
  const boards = leaderboards(
    { ...study, filters: "suite quick" },
    { levels: ["function"], since: "2021-01-01" },
  );
  const [head, first] = leaderboardCsv(boards)
    .split(/\r?\n/)
    .map((line) => line.split(","));
  expect(Object.fromEntries(head.map((name, at) => [name, first[at]]))).toMatchObject({
    rank_best: "1",
    rank_worst: "2",
    filters: '"suite quick; level function; since 2021-01-01"',
  });
});

test.each(["blind", "paper"])(
  "under %s, a case is ticked for its own bug alone, and has its own CWEs",
  (protocol) => {
    const { rows } = caseGrids(study, { protocol, ...only("all", "none") })[0];
    const brief = ({ cells, ...row }) => ({ ...row, states: cells.map((cell) => cell.function[0].state) });
    expect([rows[0], rows.at(-1)].map(brief)).toMatchObject([
      { case: "vuln-0001", cwes: ["CWE-125"], states: ["hit", "miss"], foundBy: 1, missedBy: 1 },
      { case: "vuln-0011", cwes: ["CWE-416"], states: ["miss", "miss"], foundBy: 0, missedBy: 2 },
    ]);
    expect(caseGrids(study, { protocol, cwes: ["416"] })[0].rows.map((row) => row.case)).toEqual([
      "vuln-0011",
    ]);
  },
);

test("a bug named among more wrong lines is found only under paper", () => {
  const count = (protocol) => caseGrids(study, { protocol, ...only("sprays") })[0].rows[1].foundBy;
  expect([count("blind"), count("paper")]).toEqual([0, 1]);
});

test("a kind of bug counts only the samples whose bugs are all of it", () => {
  const [{ rows, unsorted }] = byKind(study, only("most"));
  expect(
    rows.map(({ summaries, ...row }) => ({ ...row, solved: summaries[0].figures.solved.value })),
  ).toEqual([
    { kind: "bounds", cwes: ["CWE-125"], cases: 5, solved: 1 },
    { kind: "lifetime", cwes: ["CWE-415"], cases: 4, solved: 0.75 },
  ]);
  expect(unsorted).toBe(2);
});

test("two entrants disagree where one found the bug or cleared the fix, and the other did not", () => {
  const between = (...names) => headToHead(study, {}, names.map(named))[0];
  const { figures, disagreements } = between("most", "all");
  expect(figures.solved).toMatchObject({ first: 0.9, second: 1, verdict: "cannot tell apart" });
  expect(disagreements).toMatchObject([{ sample: "sample-00010-function", better: "second" }]);
  const alarms = between("none", "sprays").disagreements;
  expect(alarms.map(({ vulnerable, better }) => [vulnerable, better])).toEqual(
    Array(10).fill([false, "first"]),
  );
  expect(between("all", "all")).toBeUndefined();
  expect(chooseRivals(leaderboards(whole)[0])).toEqual([named("most"), named("all")]);
});

test("the shipped catalog adds a reason and a witness, but only to its own cases", async () => {
  const shipped = { dataset: "old", id: "vuln-0048", crate: "atom" };
  expect(completeCase(shipped)).toMatchObject({
    advisory: "RUSTSEC-2020-0044",
    reason: expect.stringContaining("Send"),
  });
  expect(await listWitnesses([shipped, { ...shipped, crate: "mine" }], [])).toMatchObject([
    { id: "vuln-0048", source: expect.stringContaining("fn main") },
  ]);
});

test("an answer does not dominate merely because its sample has many labels", () => {
  const [row] = study.entries[0].rows.map((own) => ({ ...own, ...own.judged.blind }));
  const withLines = (line) => summarize([...Array(8).fill(row), { ...row, sample: "big", line }]).dominant;
  expect(withLines({ tp: 0, fp: 1, fn: 60 })).toEqual([]);
  expect(withLines({ tp: 0, fp: 60, fn: 1 })).toMatchObject([{ sample: "big" }]);
});
