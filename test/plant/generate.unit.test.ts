import { describe, expect, test } from "vitest";
import { SourceFile } from "../../src/mutate/index.ts";
import { generateTests, proposeWitnesses } from "../../src/plant/generate/index.ts";
import { findFaults } from "../../src/plant/kinds/all.ts";
import { TYPE_KINDS } from "../../src/plant/kinds/type-kinds.ts";
import { applyEdits, followSpan, loadParser } from "../../src/rust/index.ts";

const parse = await loadParser();

const toLibrary = (root, others = {}) =>
  Object.entries({ "src/lib.rs": root, ...others }).map(
    ([file, text]) => new SourceFile(file, text, [{ cfg: () => false }], undefined, parse),
  );

/** Each test's text, by its name. */
function generate(root, others) {
  const tests = generateTests(toLibrary(root, others)).split("#[test]\n").slice(1);
  return Object.fromEntries(tests.map((text) => [/fn (\w+)/.exec(text)[1], text]));
}

const STACK = `
pub struct Stack<T, const N: usize>(*mut T);
impl<T, const N: usize> Stack<T, N> {
    pub fn new() -> Self { todo!() }
    pub fn push(&mut self, item: T) {}
    pub fn get(&self, index: usize) -> Option<&T> { unsafe { Some(&*self.0) } }
    pub fn fill(&mut self, items: &[T]) where T: Copy {}
    pub fn retain<F: FnMut(&T) -> bool>(&mut self, keep: F) {}
    pub fn drain(&mut self, range: impl RangeBounds<usize>) -> Drain<'_, T> { todo!() }
}
impl<T, const N: usize> Extend<T> for Stack<T, N> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {}
}
pub struct Drain<'a, T>(&'a mut T);
impl<T> Iterator for Drain<'_, T> { type Item = T; fn next(&mut self) -> Option<T> { None } }
impl<T> DoubleEndedIterator for Drain<'_, T> { fn next_back(&mut self) -> Option<Self::Item> { None } }
impl<T> Drop for Drain<'_, T> { fn drop(&mut self) {} }
`;

describe("generated tests", () => {
  const stack = generate(STACK);

  test("build a boxed value, fill it, call at the edges and read the result", () => {
    expect(stack.test_stack_get).toContain("Box::new(<sample::Stack<Element, 4>>::new())");
    expect(stack.test_stack_get).toContain("value.push(Element::new(i))");
    expect(stack.test_stack_get).toMatch(/let index: usize = one_of!\(0, len, len \+ 1, .*usize::MAX/);
    expect(stack.test_stack_get).toContain("Element::clone(&item)");
  });

  test("take numbers where elements must be Copy", () => {
    expect(stack.test_stack_fill).toContain("sample::Stack<u64, 4>");
  });

  test("let closures panic and iterators lie", () => {
    expect(stack.test_stack_retain_with_panic).toMatch(/survive\(nth.*may_panic\(\)/s);
    expect(stack.test_stack_extend).toMatch(/let claimed: usize = one_of!\(items_len, 0/);
  });

  test("drive an iterator from both ends or leak it, and reach it through its owner", () => {
    expect(stack.test_stack_drain).toMatch(/result\.next\(\).*result\.next_back\(\).*mem::forget\(result\)/s);
    expect(stack.test_drain_drop).toContain("Box::new(value.drain(");
  });

  test("have at most 400 runs each", () => {
    for (const text of Object.values(stack)) {
      const choices = parse(text)
        .root.find("macro_invocation")
        .filter((call) => call.text.startsWith("one_of!"));
      const sizes = choices.map(
        (call) => call.child("token_tree").children.filter((one) => one.type === ",").length + 1,
      );
      expect(sizes.reduce((runs, size) => runs * size, 1)).toBeLessThanOrEqual(400);
    }
  });

  test.each([
    ["A: Allocator = Global", "sample::Deque<Element>"],
    ["A: ArrayLength", "sample::Deque<Element, typenum::U4>"],
  ])("find an argument for %s", (parameter, type) => {
    const tests = generate(`pub struct Deque<T, ${parameter}>(T, A);
      impl<T, ${parameter.split(" =")[0]}> Deque<T, A> { pub fn new() -> Self {} }`);
    expect(tests.test_deque_new).toContain(`<${type}>::new()`);
  });

  test("fill a queue's consumer through its producer", () => {
    const tests = generate(`pub struct Producer<T>(*mut T); pub struct Consumer<T>(*mut T);
      pub fn queue<T>(capacity: usize) -> (Producer<T>, Consumer<T>) {}
      impl<T> Producer<T> { pub fn push(&mut self, item: T) {} }
      impl<T> Consumer<T> { pub fn skip(&mut self, count: usize) {} }`);
    expect(tests.test_consumer_skip).toMatch(/= sample::queue.*producer\.push\(.*consumer\.skip\(count\)/s);
  });

  test("call only what is safe, public and compiled, by its public path", () => {
    const tests = generate(
      `mod inner; pub mod codec { pub use crate::inner::{decode as read, more::*}; }
       pub unsafe fn raw(at: usize) {}
       pub(crate) fn private(at: usize) {}
       #[doc(hidden)] pub fn hidden(at: usize) {}
       #[cfg(windows)] pub fn elsewhere(at: usize) {}`,
      {
        "src/inner.rs":
          "pub mod more; pub fn decode(bytes: &[u8]) -> String {} pub fn unreached(at: usize) {}",
        "src/inner/more.rs": "pub fn skip(at: usize) {}",
      },
    );
    expect(Object.keys(tests).sort()).toEqual(["test_call_codec_read", "test_call_codec_skip"]);
    expect(tests.test_call_codec_read).toMatch(/0xf0.*sample::codec::read\(&bytes\[\.\.\]\).*read_text/s);
  });
});

const plant = (text) =>
  findFaults(toLibrary(text), TYPE_KINDS).map((fault) => applyEdits(text, fault.edits).text);

describe("the kinds that change a signature", () => {
  test.each(TYPE_KINDS)("$name makes its example", ({ name, example }) => {
    const fault = findFaults(toLibrary(example.before), TYPE_KINDS).find(({ kind }) => kind === name);
    const edited = applyEdits(example.before, [...fault.edits, ...fault.commentEdits]);
    expect(edited.text).toBe(example.after);
    expect(followSpan(edited, fault.cause)).not.toEqual([]);
  });

  test.each([
    [
      "<T: ?Sized + Sync + Send> Send for A<T>",
      ["<T: ?Sized> Send for A<T>", "<T: ?Sized + Send> Send for A<T>"],
    ],
    [
      "<T> Sync for A<T>\nwhere\n    T: Sync,",
      ["<T> Sync for A<T>", "<T> Sync for A<T>\nwhere\n    T: Send,"],
    ],
    ["<T> Send for A<T> where T::Item: Send, T: Array", ["<T> Send for A<T> where T: Array"]],
    ["<T> Send for A<T>", []],
  ])("weakens impl%s", (header, expected) => {
    expect(plant(`unsafe impl${header} {}`)).toEqual(expected.map((one) => `unsafe impl${one} {}`));
  });

  test.each([
    ["", "f<U>(&mut self) -> Option<&mut U>", "f<'a, U>(&mut self) -> Option<&'a mut U>"],
    ["", "f(&self) -> Iter<'_, T>", "f<'a>(&self) -> Iter<'a, T>"],
    ["", "f<'a>(&'a self) -> &'a T", "f<'a>(&self) -> &'a T"],
    ["<'b>", "f(&self) -> &T", "f(&self) -> &'b T"],
  ])("frees impl%s's %s", (generics, before, after) => {
    const wrap = (signature) => `impl${generics} A { pub fn ${signature} { unsafe { &*self.0 } } }`;
    expect(plant(wrap(before))).toEqual([wrap(after)]);
  });

  const library = toLibrary(`${STACK}\nunsafe impl<T: Sync, const N: usize> Sync for Stack<T, N> {}`);
  const [unbounded, onlySend, freed] = findFaults(library, TYPE_KINDS);
  const propose = (fault) => proposeWitnesses(fault, library, new Set(["test_stack_get"]))[0];

  test("a witness reads the result after its owner is dropped", () => {
    expect(propose(freed)).toMatch(/value\.get\(index\);\s+drop\(value\);\s+if let Some/);
    expect(propose(freed)).not.toContain("one_of!");
  });

  test("a witness races on an element that has all but the lost bound", () => {
    expect(propose(unbounded)).toContain("struct Element(usize, std::rc::Rc<Slot>);");
    expect(propose(onlySend)).toContain("struct Element(usize, Slot);");
  });

  test("there is no witness if no test of the type compiles", () => {
    for (const fault of [unbounded, freed]) expect(proposeWitnesses(fault, library, new Set())).toEqual([]);
  });
});
