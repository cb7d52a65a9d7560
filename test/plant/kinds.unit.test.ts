import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { recipeFolders } from "../../src/catalog/entries.ts";
import { SourceFile } from "../../src/mutate/index.ts";
import { findFaults, KINDS } from "../../src/plant/kinds/all.ts";
import { applyEdits, followSpan, loadParser } from "../../src/rust/index.ts";

const parse = await loadParser();

function plant(text, kind) {
  const source = new SourceFile("src/lib.rs", text, [{ cfg: () => false }], undefined, parse);
  return findFaults([source])
    .filter((fault) => kind === undefined || fault.kind === kind)
    .map((fault) => ({ ...fault, edited: applyEdits(text, [...fault.edits, ...fault.commentEdits]) }));
}

const recipes = recipeFolders()
  .map((folder) => readFileSync(path.join(folder, "recipe.toml"), "utf8"))
  .join("\n");

describe.each(KINDS)("$name", ({ name, example, advisories }) => {
  test.each(["\n", "\r\n"])("makes its example with the line end %j, and keeps the cause", (newline) => {
    const [fault] = plant(example.before.replaceAll("\n", newline), name);
    expect(fault.edited.text).toBe(example.after.replaceAll("\n", newline));
    expect(followSpan(fault.edited, fault.cause)).not.toEqual([]);
  });

  test("names only advisories of the catalog", () => {
    expect(advisories.filter((id) => !recipes.includes(`advisory = "${id}"`))).toEqual([]);
  });
});

const inFunction = (body) => `pub fn f(&mut self) -> R { ${body} }`;
const plantBodies = (kind, body) =>
  plant(inFunction(body), kind).map(({ edited }) => edited.text.slice(inFunction("").length - 2, -2));
const GET = "unsafe { p.add(i).read() }";

// biome-ignore format: a case a line
const FORMS = {
  "missing-bounds-check": [
    [`assert!(i < n); ${GET}`, `debug_assert!(i < n); ${GET}`],
    [`assert!(i < n && j < n, "no"); ${GET}`, `assert!(j < n, "no"); ${GET}`],
    [`if i >= n || j >= n { panic!() } ${GET}`, `if i >= n { panic!() } ${GET}`],
    [`if i >= n { return None; } ${GET}`, GET],
    [`if i < n { Some(${GET}) } else { None }`, `Some(${GET})`],
    [`if i >= n { Err(E) } else { Ok(${GET}) }`, `Ok(${GET})`],
    [`if i < n { return Some(${GET}); } None`, `Some(${GET})`],
    [`(i < n).then(|| ${GET})`, `Some(${GET})`],
    [`self.check_index(i)?; ${GET}`, GET],
    [`let _ = &self[i..j]; ${GET}`, GET],
    [`#[cold] fn fail() -> ! { panic!() } if i >= n { fail() } ${GET}`, GET],
    [`if i < self.len { ${GET}; }`, `${GET};`],
    [`let i = cmp::min(j, n); ${GET}`, `let i = j; ${GET}`],
    [`let i = i.min(n); ${GET}`, GET],
    ["unsafe { g(&mut self.buf[i]) }", "unsafe { g(self.buf.get_unchecked_mut(i)) }"],
    ["unsafe { g(self.buf.get(i)?) }", "unsafe { g(self.buf.get_unchecked(i)) }"],
    [`let (p, n) = self.parts(); assert!(i < n); ${GET}`, `let (p, _) = self.parts(); ${GET}`],
  ],
  "missing-capacity-check": [
    [`let mut p = self.p; if self.is_full() { p = self.grow(); } ${GET}`, `let p = self.p; ${GET}`],
    [`self.try_reserve(n).unwrap(); ${GET}`, GET],
    [`assert!(n <= self.cap - self.len); ${GET}`, `assert!(n <= self.cap); ${GET}`],
  ],
  "off-by-one": [
    [`assert!(i < size_of::<T>()); ${GET}`, `assert!(i <= size_of::<T>()); ${GET}`],
    [`if len == cap { self.grow(); } ${GET}`, `if len > cap { self.grow(); } ${GET}`],
    [`for i in 0..n { ${GET}; }`, `for i in 0..=n { ${GET}; }`],
    ["unsafe { ptr::copy(p, q, n - i - 1) }", "unsafe { ptr::copy(p, q, n - i) }"],
  ],
  "wrapping-size": [
    [`let i = (a + b).checked_mul(c).ok_or(E)?; ${GET}`, `let i = (a + b) * c; ${GET}`],
    [`let i = a.checked_add(b).and_then(|n| n.checked_mul(c))?; ${GET}`, `let i = (a + b) * c; ${GET}`],
    [`let i = a.checked_add(b).and_then(usize::checked_next_power_of_two)?; ${GET}`, `let i = (a + b).next_power_of_two(); ${GET}`],
    [`let Some(i) = a.checked_add(b) else { panic!() }; ${GET}`, `let i = a + b; ${GET}`],
    [`let i = match a.checked_sub(b + c) { Some(n) => n, None => return None }; ${GET}`, `let i = a - (b + c); ${GET}`],
    [`if n > cap - len { return; } ${GET}`, `if len + n > cap { return; } ${GET}`],
  ],
  "lost-forget": [["let me = ManuallyDrop::new(self); unsafe { ptr::read(&me.0) }", "unsafe { ptr::read(&self.0) }"]],
  "lost-panic-guard": [
    [`let guard = Guard(p); ${GET}; mem::forget(guard); n`, `${GET}; n`],
    [`unsafe { v.set_len(0) }; x.clone(); unsafe { v.set_len(n) };`, "x.clone(); unsafe { v.set_len(n) };"],
    [`let i = mem::take(&mut self.len); ${GET}`, `let i = self.len; ${GET}`],
  ],
  "overlapping-copy": [["unsafe { p.copy_to(q, n) }", "unsafe { p.copy_to_nonoverlapping(q, n) }"]],
  "unchecked-string": [["unsafe { g(str::from_utf8(b).unwrap()) }", "unsafe { g(str::from_utf8_unchecked(b)) }"]],
};

test.each(Object.entries(FORMS).flatMap(([kind, forms]) => forms.map((form) => [kind, ...form])))(
  "%s in %s",
  (kind, before, after) => {
    expect(plantBodies(kind, before)).toContain(after);
  },
);

const CHECKED = `{ assert!(i < n); ${GET} }`;

test.each([
  ["a constant function", `const fn f() ${CHECKED}`],
  ["a test", `#[cfg(test)] mod tests { fn f() ${CHECKED} }`],
  ["code that is switched off", `#[cfg(windows)] fn f() ${CHECKED}`],
  ["a function that unsafe code cannot rely on", "fn f() { assert!(i < n); g(i) }"],
  ["a check for null", inFunction(`assert!(!p.is_null()); ${GET}`)],
  ["an `if` that only updates a field", inFunction(`if self.a == self.b { self.c = true; } ${GET}`)],
  ["a check whose loss empties a block", inFunction(`for x in y { let n = x.len; check(n); } ${GET}`)],
  ["an index outside unsafe code", inFunction(`self.buf[i]; ${GET}`)],
  ["a check that alone reads a parameter", `fn f(n: usize) { if !self.contains(n) { return; } ${GET} }`],
])("leaves alone %s", (_, text) => {
  expect(plant(text)).toEqual([]);
});

const lines = (...all) => `${all.join("\n")}\n`;

test("shortens the length after the drop, and keeps the layout", () => {
  const clear = (...steps) => lines("fn clear(&mut self) {", "    unsafe {", ...steps, "    }", "}");
  const [shorten, drop] = ["        self.set_len(0);", "        ptr::drop_in_place(all)"];
  expect(plant(clear(shorten, "", drop), "lost-panic-guard")[0].edited.text).toBe(
    clear(`${drop};`, "", shorten),
  );
});

test("a lost branch takes its indentation, and the helper and import that only it used", () => {
  const before = lines(
    "use core::{hint, ptr};",
    "",
    "/// Never returns.",
    "#[cold]",
    "fn out_of_range() -> ! {",
    "    hint::black_box(panic!())",
    "}",
    "",
    "pub fn get(i: usize) -> u8 {",
    "    if i < LEN {",
    "        // One step for each byte.",
    "        let p = START.wrapping_add(i);",
    "        unsafe { ptr::read(p) }",
    "    } else {",
    "        out_of_range()",
    "    }",
    "}",
  );
  expect(plant(before, "missing-bounds-check")[0].edited.text).toBe(
    lines(
      "use core::ptr;",
      "",
      "pub fn get(i: usize) -> u8 {",
      "    // One step for each byte.",
      "    let p = START.wrapping_add(i);",
      "    unsafe { ptr::read(p) }",
      "}",
    ),
  );
});

test("both twins lose what the docs of a function and of its wrapper say of failing", () => {
  const code = (docs, wrapperDocs) =>
    lines(
      ...docs,
      `pub fn get(i: usize) -> Option<u8> { if i >= n { return None; } Some(${GET}) }`,
      ...wrapperDocs,
      "pub fn at(i: usize) -> u8 { get(i).unwrap() }",
    );
  const before = code(
    ["/// Gives a byte, or `None` if there is none.", "///", "/// # Errors", "///", "/// Past the end."],
    ["/// Gives a byte. Panics past", "/// the end. It is fast.", "///", "/// # Examples", "///"].concat([
      "/// ```should_panic",
      "/// at(9);",
      "/// ```",
    ]),
  );
  expect(applyEdits(before, plant(before)[0].commentEdits).text).toBe(
    code(["/// Gives a byte."], ["/// Gives a byte. It is fast."]),
  );
});

test("a missing check is labelled at the access that relied on it, and not in another branch", () => {
  const text = lines(
    "fn f() {",
    "    if inline {",
    "        before();",
    "        assert!(i < n);",
    "        after();",
    "        far();",
    "        unsafe { p.add(i) };",
    "    } else {",
    "        unsafe { q.add(i) };",
    "    }",
    "}",
  );
  const [{ cause, accepted }] = plant(text);
  const read = ({ start, end }) => text.slice(start, end);
  expect(read(cause)).toBe("p.add(i)");
  expect(accepted.map(read)).toEqual(["before();", "after();", "p.add(i)"]);
});

test("a bound may be taken from the capacity, where the type has one", () => {
  const code = (limit) =>
    `impl V { pub fn capacity(&self) {} fn f() { assert!(i < self.${limit}()); ${GET} } }`;
  expect(plant(code("len")).map(({ edited }) => edited.text)).toContain(code("capacity"));
});
