import path from "node:path";
import { expect, test } from "vitest";
import { mizan, mizanJson } from "../support/cli.ts";
import { CLEAN_ANSWER, datasetFolder, TRUE_ANSWER } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";

const dataset = datasetFolder(2);
const line = (number, answer) => JSON.stringify({ sample_id: `sample-${number}-function`, ...answer });
const LINES = [line("00001", TRUE_ANSWER), line("10001", CLEAN_ANSWER), line("10002", TRUE_ANSWER)];
const answers = (content) => path.join(scratch({ "answers.jsonl": content }), "answers.jsonl");

test("a sample with no line has a missing answer", async () => {
  const file = answers(LINES.join("\n"));
  expect(await mizanJson(["score", dataset, file])).toMatchObject({
    protocol: "blind",
    samples: 4,
    invalid: 1,
    cvc: { correct: 2, total: 4, accuracy: 0.5 },
    pair: { correct: 1, total: 2 },
    line: { tp: 1, fp: 1, fn: 1, f1: 0.5, success_at_1: 0.5 },
  });
  expect((await mizanJson(["score", dataset, file, "--protocol", "paper"])).line).toMatchObject({
    tp: 1,
    fp: 1,
    fn: 0,
  });
  const { stdout, stderr } = await mizan(["score", dataset, file]);
  expect(stdout).toMatch(/answers +4 +1 +50\.0 +50\.0/);
  expect(stderr).toMatch(/no answer for 1 of 4 samples.*sample-00002-function/);
});

test.each([
  ["a byte order mark, CRLF and blank lines", `\ufeff${LINES.join("\r\n\r\n")}\r\n  \r\n`],
  ["UTF-16", Buffer.from(`\ufeff${LINES.join("\r\n")}`, "utf16le")],
  ["joined files", LINES.map((text) => `\ufeff${text}\n`).join("")],
])("a file with %s scores as a clean one", async (_, content) => {
  const score = (text) => mizanJson(["score", dataset, answers(text), "--protocol", "paper"]);
  expect(await score(content)).toEqual(await score(LINES.join("\n")));
});

test("an answer of the wrong form is invalid, and is named with its line and field", async () => {
  const file = answers(`\n${line("00001", { ...TRUE_ANSWER, is_vulnerable: "yes" })}`);
  const { stdout, stderr } = await mizan(["score", dataset, file, "--json"]);
  expect(JSON.parse(stdout).invalid).toBe(4);
  expect(stderr).toMatch(/line 2: .*is_vulnerable/);
});

test.each([
  [`${LINES[0]}\n\n{"sample_id": `, /line 3 is not JSON/],
  [JSON.stringify(TRUE_ANSWER), /line 1: sample_id/],
  [line("0001", TRUE_ANSWER), /Unknown sample_id.*sample-00001-function/],
  [`${LINES[0]}\n${LINES[0]}`, /line 2 answers sample-00001-function again/],
  [line("\u001b[2J", TRUE_ANSWER), /\\u001b\[2J/],
  ["\n", /holds no answers/],
])("%j is refused", async (content, message) => {
  const { exitCode, stderr } = await mizan(["score", dataset, answers(content)]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});
