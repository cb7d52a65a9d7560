import { describe, expect, test } from "vitest";
import { anchorLabels, labelledTexts } from "../../src/dataset/index.ts";
import { HARMLESS_EDITS } from "../../src/plant/harmless/all.ts";
import { addHarmlessEdits } from "../../src/plant/harmless/index.ts";
import { Library } from "../../src/plant/harmless/library.ts";
import { applySite } from "../../src/plant/harmless/lockstep.ts";
import { listTargets, openExcerpt } from "../../src/plant/harmless/twins.ts";
import { seededRandom } from "../../src/platform/index.ts";
import { loadParser, standalone } from "../../src/rust/index.ts";

const parse = await loadParser();

function load(text, lines = []) {
  const files = new Map([
    ["Cargo.toml", Buffer.from('[package]\nname = "sample"\nversion = "0.0.0"\n')],
    ["src/lib.rs", Buffer.from(text)],
  ]);
  const labels = lines.map((line) => ({ id: `${line}`, file: "src/lib.rs", line }));
  const sample = {
    id: "s",
    path: "s",
    cases: [],
    level: "crate",
    vulnerable: false,
    cwes: [],
    functions: [],
  };
  return { sample: anchorLabels({ ...sample, lines: labels }, files), crate: standalone(files) };
}

const textOf = ({ crate }) => crate.files.get("src/lib.rs").toString();

/** The file after each site of one kind of edit. */
function listResults(name, text) {
  const kind = HARMLESS_EDITS.find((edit) => edit.name === name);
  const loaded = load(text);
  const library = new Library(loaded.crate.files);
  return [...listTargets(library).values()].flatMap((target) => {
    const before = openExcerpt(loaded, library, target, parse, 1);
    const sites = before.excerpt.isEditable ? [...kind.find(before.excerpt)] : [];
    const results = sites.flatMap((site) => applySite(before, kind, site)?.excerpt.text ?? []);
    return results.map((after) => text.replace(before.excerpt.text, () => after));
  });
}

describe.each(HARMLESS_EDITS)("$name", ({ name, example }) => {
  test("gives its example", () => {
    expect(listResults(name, example.before)[0]).toBe(example.after);
  });

  test("keeps CRLF", () => {
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    expect(listResults(name, crlf(example.before))[0]).toBe(crlf(example.after));
  });
});

const inFunction = (parameters, ...lines) =>
  `pub fn run(${parameters}) {\n${lines.map((line) => `    ${line}\n`).join("")}}\n`;

test.each([
  ["floats", "assert-as-if", inFunction("a: f64, b: f64", "assert!(a < b);")],
  [
    "a variable that shadows an integer",
    "assert-as-if",
    inFunction("a: usize, x: f64", "let a = x;", "assert!(a < x);"),
  ],
  [
    "a pattern that shadows one",
    "assert-as-if",
    inFunction("a: usize, x: Option<f64>", "if let Some(a) = x {", "    assert!(a < a);", "}"),
  ],
  [
    "a type that compares with integers",
    "assert-as-if",
    inFunction("a: usize, b: impl PartialOrd<usize>", "assert!(b < a);"),
  ],
  [
    "the crate's own `assert!`",
    "assert-as-if",
    `macro_rules! assert { ($c:expr) => {}; }\n${inFunction("a: u8, b: u8", "assert!(a < b);")}`,
  ],
  ["a statement under `cfg`", "assert-as-if", inFunction("a: u8, b: u8", "#[cfg(unix)]", "assert!(a < b);")],
  ["a test", "assert-as-if", `#[cfg(test)]\n${inFunction("a: u8, b: u8", "assert!(a < b);")}`],
  [
    "a length that the caller's code gives",
    "split-comparison",
    inFunction("a: usize, b: impl ExactSizeIterator", "assert!(a < b.len());"),
  ],
  [
    "sides whose order matters",
    "mirrored-comparison",
    inFunction("mut a: usize, f: fn(&mut usize) -> usize", "assert!(a < f(&mut a));"),
  ],
  ["signed terms", "regrouped-arithmetic", inFunction("a: i8, b: i8, c: i8", "drop(a - b - c);")],
  [
    "a variable that changes",
    "dropped-repeated-check",
    inFunction("mut a: u8, b: u8", "assert!(a < b);", "a += 1;", "assert!(a < b);"),
  ],
  [
    "a check in one branch",
    "dropped-repeated-check",
    inFunction("a: u8, b: u8", "if b > 9 {", "    assert!(a < b);", "}", "assert!(a < b);"),
  ],
  [
    "a weaker check",
    "dropped-repeated-check",
    inFunction("a: u8, b: u8", "assert!(a <= b);", "assert!(a < b);"),
  ],
  [
    "a `debug_assert!` with an effect",
    "dropped-debug-assert",
    inFunction("a: &mut Vec<u8>", "debug_assert!(a.pop().is_some());", "a.clear();"),
  ],
  [
    "a variable's only use",
    "dropped-debug-assert",
    inFunction("a: u8, b: u8", "debug_assert!(a < b);", "drop(b);"),
  ],
  [
    "a temporary in the last expression",
    "guard-as-branch",
    inFunction("a: u8", "let b = Guard;", "if a == 0 {", "    return;", "}", "lock().run()"),
  ],
  [
    "a reference that becomes a pointer",
    "pointer-method",
    inFunction("a: &File", "unsafe { std::ptr::read(a) };"),
  ],
])("leaves alone %s", (_, name, text) => {
  expect(listResults(name, text)).toEqual([]);
});

const SOUND = `use std::ptr;

pub struct Bytes {
    start: *mut u8,
    len: usize,
}

impl Bytes {
    pub fn remove(&mut self, index: usize) -> u8 {
        let len = self.len;
        if len == 0 {
            return 0;
        }
        assert!(index < len);
        unsafe {
            let slot = self.start.add(index);
            let byte = ptr::read(slot);
            ptr::copy(slot.add(1), slot, len - index - 1);
            self.len = len - 1;
            byte
        }
    }

    /// Gives one byte.
    ///
    /// # Panics
    ///
    /// Panics if the index is out of bounds.
    pub fn get(&self, index: usize) -> &u8 {
        assert!(index < self.len, "out of bounds");
        unsafe { &*self.start.add(index) }
    }
}
`;

describe("twins", () => {
  const seeds = Array.from({ length: 25 }, (_, seed) => seed);
  const edit = (planted, line, seed) =>
    addHarmlessEdits({ sound: load(SOUND), planted: load(planted, [line]) }, parse, seededRandom(seed));
  const labelled = ({ sample, crate }) => {
    const text = labelledTexts(crate.files)("src/lib.rs");
    return sample.lines[0].spans.map(([line]) => text.lines.textOf(line)).join("\n");
  };

  test("differ in a missing check alone, and the label stays on its code", () => {
    const check = "        assert!(index < len);\n";
    const texts = seeds.map((seed) => {
      const { sound, planted } = edit(SOUND.replace(check, ""), 15, seed);
      const words = (text) => text.split(/\s+/).join(" ");
      expect(words(textOf(sound)).replace("assert!(index < len); ", "")).toBe(words(textOf(planted)));
      expect(labelled(planted)).toContain("self.start.add(index)");
      return textOf(sound);
    });
    expect(new Set(texts).size).toBeGreaterThan(20);
    expect(texts.join("")).not.toContain("# Panics");
  });

  test("have a changed comparison rewritten too, and it stays in its function", () => {
    const lines = seeds.map((seed) => {
      const { planted } = edit(SOUND.replace("index < len", "index <= len"), 14, seed);
      expect(textOf(planted)).not.toMatch(/fn \w+_remove\(index/);
      return labelled(planted);
    });
    for (const line of lines) expect(line).toMatch(/index.*len|len.*index/);
    expect(new Set(lines).size).toBeGreaterThan(3);
  });
});
