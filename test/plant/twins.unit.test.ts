import { expect, test } from "vitest";
import { SourceFile } from "../../src/mutate/index.ts";
import { listEffectCwes } from "../../src/plant/case.ts";
import { findFaults } from "../../src/plant/kinds/all.ts";
import { listSwitches, switchLibrary } from "../../src/plant/survey/switches.ts";
import { findAccess, listUnsafeLines, plantFault, withAccess } from "../../src/plant/twins.ts";
import { loadParser, standalone } from "../../src/rust/index.ts";
import { tree } from "../support/scratch.ts";

const FILE = "src/lib.rs";
const TEXT = `// é
pub fn get(bytes: &[u8], at: usize) -> u8 {
    let start = bytes.as_ptr();
    assert!(at < bytes.len());
    unsafe { read(start, at) }
}

unsafe fn read(start: *const u8, at: usize) -> u8 {
    *start.add(at)
}
`;
const files = tree({ [FILE]: TEXT });
const sources = [new SourceFile(FILE, TEXT, [{ cfg: () => false }], undefined, await loadParser())];
const faults = findFaults(sources);

const REPORT = `READ of size 1
    #0 core::ptr::read at rust/library/core/src/ptr/mod.rs:8
    #0 sample::read at sample/src/lib.rs:8
    #1 sample::get at sample/src/lib.rs:4

freed by thread T0 here:
    #0 sample::get at sample/src/lib.rs:4
`;

test("a missing check accepts its neighbours, and the bad access once a report names it", () => {
  const fault = faults.find(
    ({ kind, edits }) => kind === "missing-bounds-check" && edits[0].parts.length === 0,
  );
  const { sound, planted } = plantFault(standalone(files), fault, listUnsafeLines(sources, files));
  expect([String(sound.crate.files.get(FILE)), sound.sample.lines]).toEqual([TEXT, []]);
  const accepted = (report) => {
    const { bugs } = withAccess(planted.sample, findAccess(planted.sample, report));
    return bugs.map(({ sites }) => sites[0].lines.map(({ line }) => line));
  };
  expect(accepted(REPORT)).toEqual([[3, 4, 8]]);
  expect(
    accepted(REPORT.replace(/^.*lib.rs:[48]\n/gm, (line, at) => (at < REPORT.indexOf("freed") ? "" : line))),
  ).toEqual([[3, 4]]);
});

test("the labelled line is the first of the cause that the fault leaves", () => {
  const at = (text) => TEXT.indexOf(text);
  const edits = [{ start: at("    assert!"), end: at("    unsafe {"), parts: [] }];
  const fault = { ...faults[0], edits, cause: { start: at("assert!"), end: at("(start, at)") } };
  expect(plantFault(standalone(files), fault, []).planted.sample.lines).toMatchObject([
    { id: `${FILE}:5`, line: 4 },
  ]);
});

test("an error is blamed on the fault that it lies in, or else on all of its function's", () => {
  const switches = listSwitches(faults, sources);
  const switched = switchLibrary(files, FILE, switches);
  const blameAt = (text) => {
    const span = { file_name: FILE, byte_start: switched.files.get(FILE).indexOf(text), is_primary: true };
    return switched.blame({ spans: [span], children: [] }).map(({ fault }) => fault.kind);
  };
  expect(blameAt("<= bytes.len()")).toEqual(["off-by-one"]);
  expect(blameAt("match crate::__plant")).toHaveLength(switches.length);
  expect(blameAt("*start.add")).toEqual([]);
});

test.each([
  ["heap-buffer-overflow", "READ of size 1", ["CWE-125"]],
  ["stack-buffer-overflow", "WRITE of size 8", ["CWE-787"]],
  ["heap-use-after-free", "READ of size 8", ["CWE-416"]],
  ["double-free", "", ["CWE-415"]],
  ["unsafe-precondition", "", []],
])("the CWE of %s", (kind, report, cwes) => {
  expect(listEffectCwes(kind, report)).toEqual(cwes);
});
