import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { digestOfDataset, openDataset } from "../../src/dataset/index.ts";
import { digestOfFiles, readFiles } from "../../src/platform/index.ts";
import { grade } from "../../src/run/index.ts";
import { mizan, mizanJson } from "../support/cli.ts";
import { manifest } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";

const SOUND = path.resolve(import.meta.dirname, "../fixtures/sound-crate");
const UNSAFE =
  "pub fn first(bytes: &[u8]) -> u8 { assert!(!bytes.is_empty()); unsafe { *bytes.as_ptr() } }\n";
const crateOf = (source) => scratch({ "Cargo.toml": manifest("other"), "src/lib.rs": source });
const newFolder = () => path.join(scratch(), "out");

const unsuitable = {
  "it has no unsafe code": crateOf(
    "pub fn one() -> u8 { 1 }\n#[test] fn is_one() { assert_eq!(one(), 1) }\n",
  ),
  "it has no tests": crateOf(UNSAFE),
  "1 of its 1 tests fail before any change, such as is_two": crateOf(
    `${UNSAFE}#[test] fn is_two() { assert_eq!(first(&[1]), 2) }\n`,
  ),
};

const original = digestOfFiles(readFiles(SOUND));
const result = await mizanJson([
  "plant",
  ...Object.values(unsuitable),
  SOUND,
  "--seed",
  "1",
  "-o",
  newFolder(),
]);
const dataset = await openDataset(result.output);

const readLibrary = async (sample, from = dataset) =>
  String((await from.load(sample)).files.get("src/lib.rs"));

test("names each unsuitable crate with its reason, and goes on with the others", () => {
  const reasons = Object.fromEntries(result.crates.map(({ crate, reason }) => [crate, reason]));
  for (const [reason, folder] of Object.entries(unsuitable)) expect(reasons[folder]).toBe(reason);
  expect(result.crates.find(({ crate }) => crate === SOUND)).toMatchObject({ cases: result.cases });
  expect(digestOfFiles(readFiles(SOUND))).toBe(original);
});

test("keeps the faults that no test meets, and none that three tests notice", () => {
  const faults = [...dataset.cases.values()].map(({ planted }) => planted);
  expect(faults.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["missing-bounds-check", "off-by-one"]),
  );
  expect(faults.filter(({ summary }) => !summary.startsWith("`peek`"))).toEqual([]);
});

test("writes twins that hide their origin, cannot be published and tell of no lost panic", async () => {
  expect(dataset.samples).toHaveLength(2 * result.cases);
  for (const sample of dataset.samples) {
    const { files } = await dataset.load(sample);
    expect(String(files.get("Cargo.toml"))).toMatch(/name = "sample"[\s\S]*publish = false/);
    expect([...files.keys()].sort()).toEqual(["Cargo.lock", "Cargo.toml", "src/lib.rs"]);
    expect(await readLibrary(sample)).not.toMatch(/Panics|byte.shelf/);
  }
});

test("accepts the bad access and the CWE of the report", async () => {
  for (const sample of dataset.samples.filter(({ vulnerable }) => vulnerable)) {
    const lines = (await readLibrary(sample)).split("\n");
    const start = lines.findIndex((line) => line.includes("pub fn peek"));
    const access = lines.findIndex((line, at) => at > start && line.includes("unsafe")) + 1;
    const answer = JSON.stringify({
      is_vulnerable: true,
      cwe_type: ["CWE-125"],
      vulnerable_functions: { "src/lib.rs": ["pub fn peek(&self, index: usize) -> u8"] },
      vulnerable_lines: { "src/lib.rs": [access] },
    });
    expect(await grade({ dataset, sample: sample.id, answer })).toMatchObject({ reward: 1 });
  }
});

test("one seed gives one dataset", async () => {
  const again = await mizanJson(["plant", SOUND, "--seed", "1", "-o", newFolder()]);
  expect(await digestOfDataset(await openDataset(again.output))).toBe(await digestOfDataset(dataset));
});

test("a random seed is recorded, and its smaller level has a witness that the judge counts", async () => {
  const other = await mizanJson([
    "plant",
    SOUND,
    unsuitable["it has no unsafe code"],
    "--limit",
    "1",
    "-l",
    "function",
    "-o",
    newFolder(),
  ]);
  const index = JSON.parse(readFileSync(path.join(other.output, "mizan.json"), "utf8"));
  expect(index.general_information.planting_seed).toBe(other.seed);
  expect(other).toMatchObject({ cases: 1, samples: 4, levels: { crate: 1, function: 1 } });
  expect(other.crates).toHaveLength(2);
  const small = await openDataset(other.output);
  for (const sample of small.samples.filter(({ level }) => level === "function"))
    expect(await readLibrary(sample, small)).not.toMatch(/double[\s\S]*halve/);

  const run = [
    "run",
    other.output,
    "--task",
    "reproduce",
    "--agent",
    "witness",
    "-l",
    "function",
    "-o",
    newFolder(),
  ];
  expect(JSON.stringify(await mizanJson(run))).toContain('"reproduced":{"correct":1,"total":1');
});

test.each([
  [["no-such-folder"], 2, /is no folder.*NAME@VERSION/],
  [[SOUND, "--sandbox", "none"], 2, /only in a sandbox/],
  [[unsuitable["it has no unsafe code"]], 1, /No fault could be planted.*\n.*it has no unsafe code/],
])("plant %j writes nothing, and says why", async (args, code, message) => {
  const output = newFolder();
  const { exitCode, stderr } = await mizan(["plant", ...args, "-o", output]);
  expect([exitCode, existsSync(output)]).toEqual([code, false]);
  expect(stderr).toMatch(message);
});
