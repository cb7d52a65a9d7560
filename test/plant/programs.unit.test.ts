import { expect, test } from "vitest";
import { readDocTests } from "../../src/plant/programs/doc-tests.ts";
import { toWitness, withChoices } from "../../src/plant/programs/program.ts";
import { readTestFile } from "../../src/plant/programs/test-files.ts";
import { findNumbers, findOneOf } from "../../src/plant/programs/varying.ts";
import { tokenize } from "../../src/rust/index.ts";

const LIBRARY = `use core::mem;
pub struct Hidden;

#[cfg(test)]
mod tests {
    use crate::{Ring, helpers};
    struct Loud(u8);
    impl Drop for Loud { fn drop(&mut self) {} }
    fn unused() {}

    #[test]
    #[should_panic]
    fn removes() {
        let mut ring = super::Ring::from([Loud(1)]);
        ring.remove(3);
    }

    #[test]
    fn trusts() { unsafe { Ring::new().set_len(1) } }
}
`;

test.each(["\n", "\r\n"])("a unit test becomes a witness with only what it uses (%j)", (newline) => {
  const options = { library: "ring", modulePath: [], findVarying: findNumbers };
  const [{ items, programs }] = readTestFile(LIBRARY.replaceAll("\n", newline), options);
  expect(programs.map(({ name, shouldPanic }) => [name, shouldPanic])).toEqual([["removes", true]]);
  expect(toWitness(items, programs[0], [1])).toBe(`#![allow(unused, overflowing_literals)]

use sample::*;
use sample::Ring;

struct Loud(u8);

impl Drop for Loud { fn drop(&mut self) {} }

fn removes() {
    let mut ring = sample::Ring::from([Loud(1)]);
    ring.remove(4);
}

fn main() {
    let _ = std::panic::catch_unwind(removes);
}
`);
});

test.each([
  ["v.remove(2)", ["2"]],
  ["v.drain(1..=3)", ["1", "3"]],
  ["assert_eq!(v[0], 9)", ["0"]],
  ["v.split_at(4usize)", ["4usize"]],
  ["v.push(1); Some(2); [0; 4]; vec![1, 2]; pair.0; f(1.5); g(x + 1); h(pair.0)", []],
])("the numbers that vary in %s", (source, expected) => {
  expect(findNumbers(source).map(({ values }) => values[0])).toEqual(expected);
});

test("a value that is no single token keeps its meaning", () => {
  const source = "fn t() { v.drain(1..2); }";
  const program = { name: "t", source, varying: findNumbers(source), shouldPanic: false };
  const last = program.varying[0].values.length - 1;
  expect(toWitness([], program, [last, 0])).toContain("v.drain((!0 / 2 + 1)..2);");
});

test("a generated test asks the runner for its values", () => {
  const source = "fn t() { let at: usize = one_of!(0, f(1, 2), len + 1); }";
  expect(withChoices({ source, varying: findOneOf(source) })).toBe(
    "fn t() { let at: usize = (match crate::choice(0) { 0 => 0, 1 => f(1, 2), _ => len + 1 }); }",
  );
});

test("doc tests are read as rustdoc runs them", () => {
  const docs = [
    "```\n# #[macro_use] extern crate ring;\nring::Ring::new().get(0)?;\n# Ok::<(), ()>(())\n```",
    "```should_panic\nfn main() { panic!() }\n```",
    "```no_run\nloop {}\n```",
    "```text\nprose\n```",
    "```\nunsafe { wild() }\n```",
  ].join("\n");
  const { programs } = readDocTests(tokenize(`${docs.replace(/^/gm, "/// ")}\nfn f() {}`), "ring");
  expect(programs.map(({ source, shouldPanic }) => [source.replace(/\s+/g, " "), shouldPanic])).toEqual([
    [
      "fn example_1() { (|| { use sample::*; sample::Ring::new().get(0)?; Ok::<(), ()>(()) })().unwrap(); }",
      false,
    ],
    ["fn example_2() { fn main() { panic!() } main(); }", true],
  ]);
});
