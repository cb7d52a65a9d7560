/** Writes a test for each public function: build a value, call with edge cases, use what is left. */
import type { SourceFile } from "../../mutate/index.ts";
import { addTo } from "../../platform/index.ts";
import type { SyntaxNode } from "../../rust/index.ts";
import { type ApiFunction, type PublicApi, readApi } from "./api.ts";
import { shareLength, writeAdd } from "./build.ts";
import { block, FunctionDraft } from "./draft.ts";
import { LATE_PANIC, PANIC_POINTS } from "./edges.ts";
import { type FunctionInstance, implementsTrait, instantiate, unwrapped } from "./instances.ts";
import { findItem, readShared, readValue } from "./reading.ts";
import { HEAP_ELEMENT, ITEMS, LIST, PANICS, READ_TEXT } from "./support.ts";
import {
  isInteger,
  isOfLibrary,
  lastSegment,
  mentions,
  type RustType,
  referent,
  toType,
  UNIT,
} from "./types.ts";
import { writeCall, writeValue } from "./values.ts";

const MAX_RUNS = 400;
/** How many types test one provided method of a trait. */
const MAX_IMPLEMENTORS = 3;
const COMPARISONS = /^(PartialEq|PartialOrd|Ord|Hash|Borrow|BorrowMut|AsRef|AsMut)$/;

/** Compiling is the main cost, so a function that only looks and has no `unsafe` gets no test. */
function isWorthTesting({ node, impl, parameters, output }: ApiFunction): boolean {
  if (output.name === "*") return false;
  if (/\bunsafe\b/.test(node.text)) return true;
  const isGetter =
    parameters.length === 1 &&
    parameters[0]?.type.name === "&" &&
    (isInteger(output) || output.name === "bool");
  return !isGetter && !COMPARISONS.test(impl?.trait?.name ?? "") && node.field("name")?.text !== "size_hint";
}

/** Takes items from both ends, and then drops or leaks the rest. */
function driveIterator(draft: FunctionDraft, type: RustType, item: RustType): string[] {
  const ends = implementsTrait(draft.api, type, "DoubleEndedIterator") ? ["next", "next_back"] : ["next"];
  const mayLeak = implementsTrait(draft.api, type, "Drop");
  const plans = [
    "(200, 0, false)",
    "(1, 1, false)",
    "(1, 0, true)",
    "(0, 200, false)",
    "(0, 0, false)",
  ].filter((plan) => (mayLeak || !plan.includes("true")) && (ends.length > 1 || !plan.includes("0, 200")));
  const plan = draft.choose("plan", "(usize, usize, bool)", plans);
  const steps = ends.flatMap((end, at) =>
    block(`for _ in 0..${["front", "back"][at]}`, [
      `let Some(mut item) = result.${end}() else { break };`,
      ...readValue(draft, "item", item, 1),
    ]),
  );
  const leak = mayLeak ? block("if leaks", ["std::mem::forget(result);"]) : [];
  return [`let (front, back, leaks) = ${plan};`, ...steps, ...leak];
}

function useResult(draft: FunctionDraft, call: string, { output, parameters }: FunctionInstance): string[] {
  if (output.name === UNIT.name && output.args.length === 0) return [`${call};`];
  const item = findItem(draft, output);
  if (item) return [`let mut result = ${call};`, ...driveIterator(draft, output, item)];
  const type = unwrapped(output);
  const add = isOfLibrary(type) && parameters[0]?.name !== "self" && writeAdd(draft, type, "result");
  if (!add) return [`let mut result = ${call};`, ...readValue(draft, "result", output)];
  const unwrap = { Option: ".unwrap()", Result: ".ok().unwrap()" }[output.name] ?? "";
  const read = readShared(draft, "*result", type);
  return [`let mut result = Box::new(${call}${unwrap});`, ...read, ...block("for i in 0..5", [add])];
}

function writeAction(draft: FunctionDraft, instance: FunctionInstance): string[] | undefined {
  const { owner, trait, parameters, output } = instance;
  if (owner && trait?.name === "Drop") {
    const value = writeValue(draft, owner, { name: "value", depth: 0 });
    return value ? [`drop(${value});`] : undefined;
  }
  const call = writeCall(draft, instance, { depth: 0 });
  if (!call) return undefined;
  const receiver = parameters[0]?.name === "self" ? parameters[0].type.name : undefined;
  // An arena's references must stay good while it grows.
  if (receiver === "&" && mentions(output, "&mut"))
    return [
      "let mut results = Vec::new();",
      ...block(`for _ in 0..${draft.choose("times", "usize", ["1", "40"])}`, [`results.push(${call});`]),
      ...block("for mut result in results", readValue(draft, "result", output)),
    ];
  const lines = useResult(draft, call, instance);
  const hasEdges = parameters.some(
    ({ type }) => mentions(type, "usize", "Items", "Fn") || type.name.startsWith("sample::"),
  );
  if (receiver !== "&mut" || hasEdges || findItem(draft, output)) return lines;
  return block(`for _ in 0..${draft.choose("times", "usize", ["1", "40"])}`, lines);
}

function mayRunUserCode({ name, parameters, output }: FunctionInstance): boolean {
  const inputs = toType("()", ...parameters.map(({ type }) => type));
  if (mentions(inputs, "Fn", "Items")) return true;
  const onlyLooks = /^(get|as|iter|index|deref|new|with|reserve|pop|front|back|first|last|peek)(_|$)/.test(
    name,
  );
  return mentions(toType("()", inputs, output), "Element") && !onlyLooks;
}

function writeBody(api: PublicApi, instance: FunctionInstance, panics: boolean): string[] | undefined {
  const draft = new FunctionDraft(api);
  const { parameters, output } = instance;
  shareLength(draft, toType("()", output, ...parameters.map(({ type }) => type)));
  const action = writeAction(draft, instance);
  if (!action) return undefined;
  const nth = panics ? draft.choose("nth", "usize", PANIC_POINTS) : LATE_PANIC;
  const left = draft.values.filter(({ isMoved }) => !isMoved).reverse();
  const afterwards = left.flatMap(({ name, type, add }, at) => [
    ...(findItem(draft, type) ? readValue(draft, name, type) : readShared(draft, `*${name}`, type)),
    ...(add && at === left.length - 1 ? block("for i in len..len + 2", [add]) : []),
    `drop(${name});`,
  ]);
  return draft.finish([...block(`survive(${nth}, Box::new(||`, action, "));"), ...afterwards], MAX_RUNS);
}

/** Each function with the name of its test. */
export function nameTests(api: PublicApi): Map<ApiFunction, string> {
  const taken = new Map<string, number>();
  return new Map(
    api.functions.map((one) => {
      const owner = one.impl ? lastSegment(referent(one.impl.owner)) : "call";
      const words = `${owner}_${one.name.replace("sample::", "")}`.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
      const stem =
        words
          .toLowerCase()
          .match(/[a-z][a-z\d]*/g)
          ?.join("_") ?? "call";
      taken.set(stem, (taken.get(stem) ?? 0) + 1);
      return [one, `test_${stem}${taken.get(stem) === 1 ? "" : `_${taken.get(stem)}`}`];
    }),
  );
}

const formatTest = (name: string, body: readonly string[]) =>
  ["#[test]", ...block(`fn ${name}()`, body)].join("\n");

/**
 * One file of safe Rust for the crate `sample`, whose root file comes first in `library`. The shared items always
 * compile. A test may not, and uses `one_of!(a, b)` where a value varies from run to run.
 */
export function generateTests(library: readonly SourceFile[]): string {
  const api = readApi(library);
  const tests: string[] = [];
  const tested = new Map<SyntaxNode, FunctionInstance[]>();
  for (const [origin, name] of nameTests(api)) {
    const isWanted = isWorthTesting(origin) && (tested.get(origin.node)?.length ?? 0) < MAX_IMPLEMENTORS;
    const instance = isWanted ? instantiate(api, origin) : undefined;
    const body = instance && writeBody(api, instance, false);
    if (!body) continue;
    addTo(tested, origin.node, instance);
    tests.push(formatTest(name, body));
    const panicking = mayRunUserCode(instance) && writeBody(api, instance, true);
    if (panicking) tests.push(formatTest(`${name}_with_panic`, panicking));
  }
  return `${[PANICS, HEAP_ELEMENT, ITEMS, LIST, READ_TEXT, ...tests].join("\n\n")}\n`;
}
