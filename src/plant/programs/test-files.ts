// Reads `#[test]` functions as programs outside the crate. What then fails to compile, such as a use of a private
// field, is dropped later by rustc's errors.
import {
  applyEdits,
  codeTokens,
  collectWords,
  type Edit,
  type ItemNode,
  parseItemTree,
  plainName,
  respell,
  withDescendants,
} from "../../rust/index.ts";
import type { ProgramModule, SafeProgram, SharedItem, VaryingValue } from "./program.ts";

/** A witness has no unsafe code, reads no file and starts no process. A test that sleeps would be slow, and an allocator would serve all. */
const BARRED = /\b(unsafe|global_allocator|sleep|fs|process|net|env|include(_str|_bytes)?)\b/;

export interface TestFileOptions {
  /** The name by which the tests know the library. */
  readonly library: string;
  /** For a file of the library, the module that it is. There `crate` and `super` mean the library. */
  readonly modulePath?: readonly string[];
  findVarying(source: string): VaryingValue[];
}

export const isBarred = (source: string) =>
  codeTokens(source).some(({ kind, text }) => kind === "word" && BARRED.test(text));

/** With the library called `sample`, and what `alloc` has taken from std. */
export function respellPaths(
  source: string,
  { library, modulePath }: Omit<TestFileOptions, "findVarying">,
): string {
  const names = new Map([
    [library, "sample"],
    ["alloc", "std"],
  ]);
  if (modulePath) names.set("crate", "sample").set("super", "sample");
  const tokens = codeTokens(source);
  const edits = tokens.flatMap((token, at): Edit[] => {
    const text = (offset: number) => tokens[at + offset]?.text;
    const name = names.get(token.text);
    return name && text(1) === ":" && text(2) === ":" && text(-1) !== ":" ? [respell(token, name)] : [];
  });
  return applyEdits(source, edits).text;
}

const listAttributes = ({ tokens, header }: ItemNode) =>
  tokens.slice(0, header[0] ? tokens.indexOf(header[0]) : 0).map(({ text }) => text);
const isTest = (node: ItemNode) =>
  node.kind === "function" && listAttributes(node).join("").includes("#[test]");

function unindent(text: string, { start, end }: { start: number; end: number }): string {
  const indent = /[ \t]*$/.exec(text.slice(text.lastIndexOf("\n", start) + 1, start))?.[0] ?? "";
  return text.slice(start, end).replaceAll("\r\n", "\n").replaceAll(`\n${indent}`, "\n");
}

/** One path each, so that a private name among them costs no other. A trait or a glob is used without its name. */
function toImports(node: ItemNode): SharedItem[] {
  return withDescendants([node])
    .filter(({ kind }) => kind === "import")
    .map(({ header, name }) => {
      const path = header.map(({ text }) => (text === "as" ? " as " : text)).join("");
      return { source: `use ${path.replace(/::self\b/, "")};`, names: /^[a-z]/.test(name) ? [name] : [] };
    });
}

function toItems(node: ItemNode, text: string, local: ReadonlySet<string>): SharedItem[] {
  if (node.kind === "imports") return toImports(node);
  if (node.kind === "extern-crate")
    return listAttributes(node).includes("macro_use") ? [{ source: `use ${node.name}::*;`, names: [] }] : [];
  if (node.kind === "module" || isTest(node) || (node.kind === "call" && collectWords(node).has("test")))
    return [];
  const source = unindent(text, node).replace(/^#\[cfg\(test\)\]\s*/, "");
  const methods = node.kind === "trait" ? (source.match(/(?<=\bfn )\w+/g) ?? []) : [];
  const owners = [node.impl?.type, node.impl?.trait].map(plainName).filter((name) => local.has(name));
  if (node.kind === "call") return [{ source, names: source.match(/(?<=\bstatic )\w+/g) ?? [] }];
  return [{ source, names: node.impl ? owners.slice(0, 1) : [node.name, ...methods] }];
}

/** A module for each scope that has tests, with the items of the scopes around it. */
export function readTestFile(text: string, options: TestFileOptions): ProgramModule[] {
  const { modulePath, findVarying } = options;
  const toProgram = (node: ItemNode): SafeProgram[] => {
    const source = respellPaths(
      unindent(text, { start: node.header[0]?.start ?? 0, end: node.end }),
      options,
    );
    const attributes = listAttributes(node);
    if (isBarred(source) || attributes.includes("ignore") || node.name === "main") return [];
    return [
      {
        name: node.name,
        source,
        varying: findVarying(source),
        shouldPanic: attributes.includes("should_panic"),
      },
    ];
  };
  const readScope = (
    nodes: readonly ItemNode[],
    outer: readonly SharedItem[],
    isTestCode: boolean,
  ): ProgramModule[] => {
    const local = new Set(
      nodes.filter(({ kind }) => kind === "type" || kind === "trait").map(({ name }) => name),
    );
    const own = nodes
      .filter(({ kind }) => isTestCode || kind === "imports")
      .flatMap((node) => toItems(node, text, local))
      .map((item) => ({ ...item, source: respellPaths(item.source, options) }))
      .filter(({ source }) => !isBarred(source));
    const items = [...new Map([...outer, ...own].map((item) => [item.source, item])).values()];
    const programs = nodes.filter(isTest).flatMap(toProgram);
    const inner = nodes
      .filter(({ kind }) => kind === "module")
      .flatMap((node) => readScope(node.children, items, true));
    return programs.length > 0 ? [{ items, programs }, ...inner] : inner;
  };
  const globs = modulePath
    ? [[], modulePath].map((path) => `use ${["sample", ...path, "*"].join("::")};`)
    : [];
  const nodes = parseItemTree("", text, undefined, ["module"]);
  return readScope(
    nodes,
    globs.map((source) => ({ source, names: [] })),
    !modulePath || /^tests?$/.test(modulePath.at(-1) ?? ""),
  );
}
