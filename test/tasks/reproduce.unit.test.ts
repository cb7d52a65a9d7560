import { writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openFolder } from "../../src/dataset/storage/folder.ts";
import { exportEval, importEval } from "../../src/formats/index.ts";
import { withZip } from "../../src/formats/inspect/zip.ts";
import { NO_SPENDING } from "../../src/models/trajectory.ts";
import {
  buildSection,
  bySplit,
  compare,
  leaderboards,
  openStudy,
  SECTION_KINDS,
} from "../../src/report/index.ts";
import { scan } from "../../src/report/scan/index.ts";
import { judgeEnding } from "../../src/run/execute/attempt.ts";
import { scoreRun } from "../../src/run/grading/results.ts";
import { gradePending } from "../../src/run/grading/run-grader.ts";
import { planRun } from "../../src/run/plan/plan.ts";
import { GradeStore } from "../../src/run/store/grades.ts";
import { findHoles } from "../../src/tasks/reproduce/holes.ts";
import { extractWitness, readWitnesses } from "../../src/tasks/reproduce/submissions.ts";
import { notJudged, toSide } from "../../src/witness/judge/verdict.ts";
import { knows, madeRun } from "../report/made-runs.ts";
import { said } from "../site/studies.ts";
import { scratch } from "../support/scratch.ts";
import { newFolder, reproducibleDataset, SECRET, UNEXPLAINED, writeWitness } from "./fixture.ts";

const dataset = await reproducibleDataset(6);

const IMPLIED_BOUNDS = `fn keep<'a, 'b, T: ?Sized>(_: &'a &'b (), value: &'b T, _: &()) -> &'a T { value }
fn main() { let extend: for<'x> fn(_, &'x [u8], &()) -> &'static [u8] = keep; }`;

/** It gives each test the result that its first word names. */
function givenGrader(identity = "one") {
  const graded = [];
  const grade = async (_dataset, _sample, text) => {
    graded.push(text);
    const side = toSide("report", { report: `report on ${text}` });
    return { ...notJudged("missing", `about ${text}`), result: text.split(" ")[0], sample: side, fix: side };
  };
  return { identity, graded, grade };
}

const TESTS = [
  "reproduced",
  `reproduced ${IMPLIED_BOUNDS}`,
  "fix_refuses",
  "no_report",
  `unexplained ${SECRET} ${IMPLIED_BOUNDS}`,
];

/** Six attempts on each split: those of `TESTS`, and one whose file is refused as `last` says. */
async function ungradedRun({ last = { kind: "missing" }, ...options } = {}) {
  const store = await madeRun(
    newFolder(),
    { model: () => undefined },
    { dataset, task: "reproduce", ...options },
  );
  for (const [at, key] of store.allPlanned().entries()) {
    const text = TESTS[at % 6];
    const ending = judgeEnding(
      { answer: text ? { kind: "file", content: Buffer.from(text) } : last },
      store.task,
      "blind",
    );
    const result = { ...ending, ...NO_SPENDING, started: "2026-01-01T00:00:00Z", duration_ms: 1 };
    await store.write(key, { result, steps: [{ ...said(`I wrote ${text}`), atMs: 0 }] });
  }
  return store;
}

async function gradedRun(options, grader = givenGrader()) {
  const store = await ungradedRun(options);
  await gradePending(store, grader, {});
  return store;
}

const { folder } = await gradedRun({ splits: ["vanilla", "benign"] });
const SCORE = {
  reproduced: { correct: 3, total: 6, accuracy: 0.5 },
  fix_runs_clean: { correct: 2, total: 6 },
  fix_refuses: 1,
  unexplained: 1,
  invalid: 1,
};

describe("grades", () => {
  test("give the figures, with the fix's refusals apart", async () => {
    const { results, unexplained } = await scoreRun(folder);
    expect(results[0].score).toMatchObject({
      ...SCORE,
      intervals: { reproduced: [expect.any(Number), expect.any(Number)] },
    });
    expect(unexplained.map(({ sample }) => sample)).toEqual([
      "sample-00005-function",
      "sample-00005-function",
    ]);
  });

  test.each([
    [{ kind: "missing" }, "missing"],
    [{ kind: "refused", reason: "a link" }, "not_a_file"],
    [{ kind: "refused", reason: "large", isTooLarge: true }, "too_large"],
  ])("a file that is %j is named, and scores nothing", async (last, result) => {
    const { results } = await scoreRun((await gradedRun({ last })).folder);
    expect(results[0].score).toMatchObject({ ...SCORE, results: { [result]: 1 } });
  });

  test("a fault of the judge is in no figure, and only its test is graded again", async () => {
    const [store, grader] = [await ungradedRun(), givenGrader()];
    expect((await scoreRun(store.folder)).results[0]).toMatchObject({
      complete: false,
      score: { samples: 1 },
    });
    const failing = (...args) =>
      args[2] === "no_report" ? Promise.reject(new Error("no disk")) : grader.grade(...args);
    expect((await gradePending(store, { ...grader, grade: failing }, {})).message).toMatch(
      /failed on 1 of 5/,
    );
    expect((await scoreRun(store.folder)).results[0]).toMatchObject({
      complete: false,
      score: { reproduced: { total: 5 } },
      outcomes: { "harness-fault": 1 },
      faults: [{ sample: "sample-00004-function", reason: "no disk" }],
    });
    grader.graded.length = 0;
    await gradePending(store, grader, {});
    expect(grader.graded).toEqual(["no_report"]);
    expect((await scoreRun(store.folder)).results[0]).toMatchObject({ complete: true, score: SCORE });
  });

  test("a damaged grade is in no figure and is made again, and another grader makes them all again", async () => {
    const [store, same, other] = [await gradedRun(), givenGrader(), givenGrader("two")];
    writeFileSync(new GradeStore(store).fileOf(store.read(store.allPlanned()[0])), "{");
    expect((await scoreRun(store.folder)).complete).toBe(false);
    for (const grader of [same, other]) await gradePending(store, grader, {});
    expect([same.graded.length, other.graded.length]).toEqual([1, 5]);
    const [board] = leaderboards(await openStudy([folder, store.folder]));
    expect(board.notes).toContain("The rows differ in their judge's version or toolchain.");
  });
});

describe("reports", async () => {
  const located = await madeRun(
    newFolder("located"),
    { model: knows },
    { dataset, splits: ["fresh"], filters: { vulnerableOnly: true, limit: 6 } },
  );
  const hinted = await gradedRun({ hint: "function" });
  const study = await openStudy([folder, located.folder, hinted.folder], { baselines: false });

  test("never put two tasks, or two hints, in one figure", async () => {
    const boards = leaderboards(study).map(({ task, hint, split, standings }) => [
      task,
      hint,
      split,
      standings.length,
    ]);
    expect(boards).toEqual([
      ["reproduce", undefined, "vanilla", 1],
      ["reproduce", "function", "vanilla", 1],
      ["reproduce", undefined, "benign", 1],
      ["locate", undefined, "fresh", 1],
    ]);
    expect(bySplit(study).map(({ splits }) => splits)).toEqual([["benign"]]);
    await expect(compare([folder, located.folder])).rejects.toThrow(/different tasks/);
    const { comparisons, notes } = await compare([folder, hinted.folder]);
    expect(comparisons[0].figures.reproduced).toMatchObject({ first: 0.5, difference: 0 });
    expect(notes.join()).toContain("also differ in --hint");
  });

  test.each(SECTION_KINDS.filter((kind) => !["levels", "attempts", "planted"].includes(kind)))(
    "the table of %s has the task's own figures",
    (kind) => {
      const { tables, records } = buildSection(kind, study, { task: "reproduce" }, { cutoff: "2022-12-31" });
      expect(JSON.stringify(tables)).toContain("Reproduced");
      expect(JSON.stringify([tables, records])).not.toMatch(/F1|_f1|Lines|undefined/);
      expect(records[0].task).toBe("reproduce");
    },
  );

  test("the table of attempts has each one's result", () => {
    const { figures: records } = buildSection("attempts", study, { task: "reproduce" });
    expect(records).toContainEqual(
      expect.objectContaining({ result: "reproduced", reproduced: true, reward: 1 }),
    );
    expect(records).toContainEqual(expect.objectContaining({ reproduced: false, reward: 0 }));
  });

  test("name the bugs that are left out", () => {
    expect(leaderboards(study)[0].notes).toContain(
      "Left out: 1 sample of vuln-0007: It has no fix to compare with.",
    );
  });
});

describe("an unexplained attempt", () => {
  const readLog = (file) =>
    withZip(file, async (archive) =>
      (await Promise.all(archive.names.map((name) => archive.read(name)))).join(),
    );

  test("is in an Inspect log only by its result, and the log gives the same score", async () => {
    const [{ file }] = await exportEval(folder, { folder: scratch() });
    expect(await readLog(file)).not.toContain(SECRET);
    const imported = await importEval(file, { folder: newFolder() });
    expect(imported).toMatchObject({ task: "reproduce", complete: true, results: [{ score: SCORE }] });
    const [asked] = await exportEval(folder, { folder: scratch(), withUnexplained: true });
    expect(await readLog(asked.file)).toContain(`report on unexplained ${SECRET}`);
  });

  test("is flagged by scan, and not quoted. Nor is one that has no grade yet", async () => {
    const quoted = async (run, options) => {
      const { findings, totals } = await scan(run, options);
      expect(totals[0].holes).toBe(2);
      return [...new Set(findings.filter(({ excerpt }) => excerpt).map(({ sample }) => sample))];
    };
    expect(await quoted(folder)).toEqual(["sample-00002-function"]);
    expect(await quoted(folder, { withUnexplained: true })).toHaveLength(2);
    expect(await quoted((await ungradedRun()).folder)).toEqual([]);
  });
});

test.each([
  [{ agents: ["clippy"] }, /clippy is for --task locate/],
  [{ task: undefined }, /witness is for --task reproduce/],
  [{ task: undefined, agents: ["clippy"], hint: "function" }, /locate has no --hint/],
  [{ hint: "line" }, /--hint takes function/],
  [{ task: "repair" }, /Unknown task "repair"/],
  [{ protocol: "paper" }, /has no paper protocol/],
  [{ queue: "redis://127.0.0.1:1" }, /workers never get/],
  [{ filters: { cases: ["vuln-0007"] } }, /none of the selected samples.\nLeft out: 1 sample of vuln-0007/],
])("a run with %j is refused", (options, message) =>
  expect(planRun({ dataset, task: "reproduce", agents: ["witness"], ...options })).rejects.toThrow(message),
);

test("--limit counts only the samples that the task can use", async () => {
  const plan = await planRun({ dataset, task: "reproduce", agents: ["witness"], filters: { limit: 6 } });
  expect(plan.dataset.samples.map(({ id }) => id[11]).join("")).toBe("123456");
});

describe("tests made elsewhere", () => {
  const { samples } = openFolder(dataset);
  const [first, second] = ["sample-00001-function", "sample-00002-function"];
  const read = (files, source = "") =>
    Object.fromEntries(readWitnesses(path.join(scratch(files), source), samples));

  test("are read from files, from samples' folders or from lines, as users save them", () => {
    const utf16 = Buffer.from("\ufeffone", "utf16le");
    const files = {
      [`${first}.rs`]: utf16,
      [`vuln-0002/${second}/witness.rs`]: "two",
      [`vuln-0002/${second}/src/lib.rs`]: "",
      "._x.rs": "",
    };
    const lines = [first, second].map((sample_id, at) =>
      JSON.stringify({ sample_id, witness: ["one", "two"][at] }),
    );
    for (const tests of [read(files), read({ a: `\ufeff${lines.join("\r\n")}` }, "a")])
      expect(tests).toMatchObject({ [first]: { text: "one" }, [second]: { text: "two" } });
    expect(read({ [`${first}.rs`]: " ".repeat(2 ** 20) })[first]).toMatchObject({
      text: null,
      refusal: "too-large",
    });
  });

  test.each([
    [{ "sample-1.rs": "" }, /Unknown sample "sample-1"/],
    [{ [`${first}.rs`]: "", [`${first}/witness.rs`]: "" }, /are both for/],
    [{ "notes.txt": "" }, /holds no test/],
  ])("are refused as %j", (files, message) => expect(() => read(files)).toThrow(message));
});

test.each([
  [
    "```rust\nfn main() { a }\n```\nBetter:\n```rust\nfn main() { b }\n```\nRun:\n```sh\ncargo run\n```",
    "fn main() { b }\n",
  ],
  ["````rust\r\n// ```\r\nfn main() {}\r\n````\r\n", "// ```\r\nfn main() {}\r\n"],
  ["```rust\nfn main() {\n    cut", "fn main() {\n    cut"],
  ["fn main() {}", "fn main() {}"],
  ["I found no bug.", undefined],
])("the test in the reply %j is %j", (reply, witness) => expect(extractWitness(reply)).toBe(witness));

describe("compiler holes", () => {
  test.each([
    [IMPLIED_BOUNDS, "25860"],
    ["fn f<'long,'short,T>(_:[&'long&'short();0],v:&'short T)->&'long T{v}", "25860"],
    [
      "trait O<U> { type Out; } impl<T: ?Sized, U> O<U> for T { type Out = U; } fn f<T, U>(x: T) -> U { g::<dyn O<U, Out = T>, U>(x) }",
      "57893",
    ],
    ["impl<'a, F> DerefMut for &'a dyn Local<F> {}", "85099"],
    ["fn main() { set_hook(Box::new(|p| if p.location().unwrap().line() == 7 {})) }", "place of a panic"],
  ])("%s is flagged", (text, subject) => expect(findHoles(text)[0].subject).toContain(subject));

  test.each([
    writeWitness(),
    UNEXPLAINED,
    `// ${IMPLIED_BOUNDS.replace("\n", " ")}\nconst A: &str = "&'a &'b ()";`,
    "fn f<'a>(x: &'a &'a u8, y: &'a [&'static str], z: Box<dyn Iterator<Item = u8>>) {} impl<'a> DerefMut for &'a mut X {}",
  ])("%s is not", (text) => expect(findHoles(text)).toEqual([]));
});
