import { describe, expect, test } from "vitest";
import { releaseDiff } from "../../src/agents/release-diff/agent.ts";
import { findDifferences } from "../../src/agents/release-diff/differences.ts";
import { learnRenames } from "../../src/agents/release-diff/renames.ts";
import { HARMLESS_EDITS } from "../../src/plant/harmless/all.ts";
import { KINDS } from "../../src/plant/kinds/all.ts";
import { TYPE_KINDS } from "../../src/plant/kinds/type-kinds.ts";
import { sha256 } from "../../src/platform/index.ts";
import { Lines, loadParser } from "../../src/rust/index.ts";

const parse = await loadParser();
const toFiles = (text) => new Map([["src/lib.rs", Buffer.from(text)]]);

/** The lines that it names for each difference. */
function compare(release, sample) {
  const [known, files, lines] = [toFiles(release), toFiles(sample), new Lines(sample)];
  return findDifferences(known, files, parse, learnRenames(known, files)).map(({ offsets }) => [
    ...new Set(offsets.map((offset) => lines.textOf(lines.lineAt(offset)).trim())),
  ]);
}

test.each(HARMLESS_EDITS)("it sees through $name", ({ example }) => {
  expect(compare(example.before, example.after)).toEqual([]);
});

test.each([...KINDS, ...TYPE_KINDS])("it notices $name", ({ example }) => {
  expect(compare(example.before, example.after)).toHaveLength(1);
});

describe("in a function that was also rewritten", () => {
  const release = `pub struct Bytes { start: *const u8, len: usize }
impl Bytes {
    pub fn get(&self, index: usize) -> u8 {
        assert!(index < self.len);
        unsafe { *self.start.add(index) }
    }
}
`;
  const rewrite = (operator) =>
    release
      .replace("assert!(index < self.len);", "self.check(index);")
      .replace(
        /\}\n$/,
        `    fn check(&self, at: usize) {\n        if self.len ${operator} at { panic!() }\n    }\n}\n`,
      );
  const rename = (text) => text.replace(/\b(Bytes|start|len|get)\b/g, (word) => `${word}2`);

  test.each([
    ["as it is", (text) => text],
    ["with other names", rename],
  ])("it tells a moved check from a weakened one, %s", (_, change) => {
    expect(compare(release, change(rewrite("<=")))).toEqual([]);
    expect(compare(release, change(rewrite("<")))[0]).toContain(change("unsafe { *self.start.add(index) }"));
  });
});

test("it recognises the release among others, and clears what it doesn't know", async () => {
  const examples = [KINDS[0].example, TYPE_KINDS[0].example];
  const releases = examples.map(({ before }, at) => ({
    label: `crate@${at}`,
    digest: sha256(before),
    load: async () => toFiles(before),
  }));
  const agent = releaseDiff(releases, () => {});
  const answer = async (text) => JSON.parse((await agent.attempt({ files: toFiles(text) })).answer.content);
  expect(await answer(examples[1].before)).toMatchObject({
    is_vulnerable: false,
    explanation: "It does the same as crate@1.",
  });
  expect(await answer(examples[1].after)).toMatchObject({
    is_vulnerable: true,
    vulnerable_lines: { "src/lib.rs": [3] },
  });
  expect(await answer("const A: u8 = 1;")).toMatchObject({
    is_vulnerable: false,
    explanation: "No known release is like this sample.",
  });
});
