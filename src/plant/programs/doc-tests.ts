// Reads the examples in a file's doc comments as programs, as rustdoc would run them.
import { isDocComment, type Token } from "../../rust/index.ts";
import type { ProgramModule } from "./program.ts";
import { isBarred, respellPaths } from "./test-files.ts";
import { findNumbers } from "./varying.ts";

const FENCED = /^ *```(.*)\n([\s\S]*?)^ *``` *$/gm;
/** Any other word on the fence says that rustdoc does not run the block. */
const RUNS = /^(rust|should_panic|edition\d+|[\s,])*$/;

function toBody(code: string, library: string): string {
  const body = code
    .replace(/^( *)#( |$)/gm, "$1")
    .replace(/^ *#!\[.*\]\n/gm, "")
    .replace(/(#\[macro_use\]\s*)?extern crate (\w+);/g, (_, macros, name) =>
      macros ? `use ${name}::*;` : "",
    )
    .trim();
  const called = /\bfn main\b/.test(body) ? `${body}\nmain();` : body;
  // An example that uses `?` ends with its result.
  return respellPaths(called.endsWith("(())") ? `(|| {\n${called}\n})().unwrap();` : called, { library });
}

export function readDocTests(tokens: readonly Token[], library: string): ProgramModule {
  const docs = tokens
    .filter((token) => isDocComment(token) && token.text.startsWith("//"))
    .map(({ text }) => text.slice(3).replace(/^ /, ""));
  const programs = [...docs.join("\n").matchAll(FENCED)]
    .filter(([, fence = "", code = ""]) => RUNS.test(fence) && !isBarred(code))
    .map(([, fence = "", code = ""], at) => {
      const name = `example_${at + 1}`;
      const source = `fn ${name}() {\n${toBody(code, library).replace(/^(?=.)/gm, "    ")}\n}`;
      return { name, source, varying: findNumbers(source), shouldPanic: fence.includes("should_panic") };
    });
  return { items: [], programs };
}
