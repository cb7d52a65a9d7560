/**
 * Puts all of a crate's faults into one library, so that trying one costs a run and no build.
 *
 *   fn get(i: usize) -> u8 { assert!(i < 4); read(i) }
 *   fn get(i: usize) -> u8 { match crate::__plant::enter(0) { 1 => { read(i) }, _ => { assert!(i < 4); read(i) } } }
 */
import type { SourceFile } from "../../mutate/index.ts";
import { type Files, getFileText, groupBy } from "../../platform/index.ts";
import {
  allSpans,
  applyEdits,
  type Diagnostic,
  type Edit,
  insert,
  offsetFinder,
  type Span,
  type SyntaxNode,
} from "../../rust/index.ts";
import type { Fault } from "../fault.ts";
import { readKitFile } from "./kit.ts";

export interface Switch {
  readonly fault: Fault;
  /** What turns it on, from 1. */
  readonly number: number;
  readonly functionNumber: number;
  readonly functionName: string;
  readonly body: Span;
  readonly faultyBody: string;
}

export interface SwitchedLibrary {
  readonly files: Files;
  readonly switches: readonly Switch[];
  /** The switches that one of rustc's errors is about. */
  blame(error: Diagnostic): Switch[];
}

const holds = (outer: Span, inner: Span) => outer.start < inner.start && inner.end < outer.end;

/** A fault's other edits remove what it leaves unused, which the switched library still uses. */
function findFunction({ edits }: Fault, source: SourceFile): SyntaxNode | undefined {
  return edits
    .map((edit) => ({ edit, node: source.root.covering(edit).ancestor("function_item") }))
    .find(({ edit, node }) => holds(node?.field("body") ?? edit, edit))?.node;
}

function editBody(text: string, body: Span, edits: readonly Edit[]): string {
  const edited = applyEdits(
    text,
    edits.filter((edit) => holds(body, edit)),
  ).text;
  return edited.slice(body.start, edited.length - (text.length - body.end));
}

export function listSwitches(faults: readonly Fault[], sources: readonly SourceFile[]): Switch[] {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const numbers = new Map<string, number>();
  return faults.flatMap((fault, at) => {
    const source = byPath.get(fault.file);
    const node = source && findFunction(fault, source);
    const body = node?.field("body");
    if (!source || !body) return [];
    const key = `${fault.file} ${body.start}`;
    const functionNumber = numbers.get(key) ?? numbers.size;
    numbers.set(key, functionNumber);
    return {
      fault,
      number: at + 1,
      functionNumber,
      functionName: node?.field("name")?.text ?? "",
      body: { start: body.start, end: body.end },
      faultyBody: editBody(source.text, body, fault.edits),
    };
  });
}

export const countFunctions = (switches: readonly Switch[]) =>
  switches.reduce((count, { functionNumber }) => Math.max(count, functionNumber + 1), 1);

/** A stretch of a switched file. */
interface Written extends Span {
  readonly switches: readonly Switch[];
}

function switchFile(text: string, switches: readonly Switch[]): { text: string; stretches: Written[] } {
  const functions = [...groupBy(switches, ({ functionNumber }) => [`${functionNumber}`]).values()].map(
    (own) => {
      const { body, functionNumber } = own[0] as Switch;
      const open = insert(body.start, `{ match crate::__plant::enter(${functionNumber}) { `);
      const arms = own.map((one) => insert(body.start, `${one.number} => ${one.faultyBody}, `));
      return { own, arms, edits: [open, ...arms, insert(body.start, "_ => "), insert(body.end, " } }")] };
    },
  );
  const edited = applyEdits(
    text,
    functions.flatMap(({ edits }) => edits),
  );
  const place = (edit: Edit | undefined) => edited.written.get(edit as Edit) as Span;
  const stretches = [
    ...functions.flatMap(({ own, arms }) => own.map((one, at) => ({ ...place(arms[at]), switches: [one] }))),
    ...functions.map(({ own, edits }) => ({
      start: place(edits[0]).start,
      end: place(edits.at(-1)).end,
      switches: own,
    })),
  ];
  return { text: edited.text, stretches };
}

/** `root` is the library's first file. */
export function switchLibrary(original: Files, root: string, switches: readonly Switch[]): SwitchedLibrary {
  const switched = new Map(
    [...groupBy(switches, ({ fault }) => [fault.file])].map(([file, own]) => {
      const { text, stretches } = switchFile(getFileText(original, file) ?? "", own);
      return [file, { text, stretches, toOffset: offsetFinder(text) }];
    }),
  );
  const files = new Map(original);
  for (const [file, { text }] of switched) files.set(file, Buffer.from(text));
  const module = readKitFile("switch.rs").replaceAll("FUNCTIONS", `${countFunctions(switches)}`);
  files.set(root, Buffer.from((getFileText(files, root) ?? "") + module));
  const findAt = (file: string, byte: number) => {
    const own = switched.get(file);
    const at = own?.toOffset(byte) ?? 0;
    return own?.stretches.find(({ start, end }) => start <= at && at < end)?.switches;
  };
  const blame = (error: Diagnostic) => [
    ...(allSpans(error)
      .map(({ file_name, byte_start }) => findAt(file_name, byte_start))
      .find(Boolean) ?? []),
  ];
  return { files, switches, blame };
}
