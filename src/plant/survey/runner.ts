// Builds a crate's programs into one binary with plant/runner.rs, and has it try every fault.
import { FailureError, shellWord } from "../../platform/index.ts";
import {
  allSpans,
  type Compiler,
  externArgs,
  findWords,
  isError,
  parseDiagnostics,
  type Unit,
} from "../../rust/index.ts";
import {
  type ProgramModule,
  type SafeProgram,
  type SharedItem,
  toWitness,
  withChoices,
} from "../programs/program.ts";
import { MAX_NOTICING, readKitFile, SANITIZER_OPTIONS } from "./kit.ts";
import { countFunctions, type Switch } from "./switches.ts";

const FOLDER = "../programs";
/** Each round drops all that rustc finds in one of its phases, and what needed that. */
const MAX_ROUNDS = 10;

/** With debug assertions on, the crate's own would stop many faults before the memory error. */
export const SEARCH_FLAGS =
  "-Zsanitizer=address -Zub-checks=yes -Zshare-generics=off -Copt-level=0 -Cdebuginfo=0 -Cpanic=unwind -Cdebug-assertions=off -Coverflow-checks=off --cap-lints=allow";

export interface ProgramReport {
  readonly witness: string;
  /** A check of std's is in debug builds only, where a debug assertion may come first. */
  readonly isFromSanitizer: boolean;
}

export interface ProgramResults {
  /** The names of those that compiled. */
  readonly compiled: ReadonlySet<string>;
  readonly passing: number;
  /** One gave a memory error with no fault on. */
  readonly isUnsound: boolean;
  /** By a switch's number. */
  readonly noticing: ReadonlyMap<number, number>;
  readonly reports: ReadonlyMap<number, readonly ProgramReport[]>;
}

const listPrograms = (modules: readonly ProgramModule[]) =>
  modules.flatMap(({ items, programs }, module) => programs.map((program) => ({ program, items, module })));

/** The binary's source, and what each of its lines belongs to. */
function writeSource(modules: readonly ProgramModule[], combines: boolean, functions: number) {
  const pieces: [text: string, owner?: SafeProgram | SharedItem][] = [];
  for (const [at, { items, programs }] of modules.entries()) {
    pieces.push([`mod m${at} {`]);
    for (const item of items) pieces.push([item.source, item]);
    for (const program of programs) pieces.push([`pub ${withChoices(program)}`, program]);
    pieces.push(["}"]);
  }
  pieces.push([`const FUNCTIONS: usize = ${functions};\nconst MAX_NOTICING: usize = ${MAX_NOTICING};`]);
  pieces.push(["static TESTS: &[Test] = &["]);
  for (const { program, module } of listPrograms(modules)) {
    const places = program.varying.map(({ values }) => values.length);
    const run = `|| { let _ = m${module}::${program.name}(); }`;
    pieces.push([
      `Test { run: ${run}, places: &[${places}], combines: ${combines}, should_panic: ${program.shouldPanic} },`,
      program,
    ]);
  }
  pieces.push(["];"], [readKitFile("runner.rs")]);
  return {
    text: pieces.map(([text]) => text).join("\n"),
    owners: pieces.flatMap(([text, owner]) => text.split("\n").map(() => owner)),
  };
}

/** What is left of `modules` once it compiles. Undefined if rustc's errors point at none of it. */
async function build(
  compiler: Compiler,
  library: Unit,
  all: readonly ProgramModule[],
  toSource: (modules: readonly ProgramModule[]) => ReturnType<typeof writeSource>,
): Promise<readonly ProgramModule[] | undefined> {
  const linked = externArgs(library, "sample", "rlib").map(shellWord).join(" ");
  let modules = all;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    modules = modules.filter(({ programs }) => programs.length > 0);
    if (modules.length === 0) return modules;
    const { text, owners } = toSource(modules);
    await compiler.sandbox.write(new Map([[`${FOLDER}/main.rs`, Buffer.from(text)]]));
    const { exitCode, stderr } = await compiler.run(
      `RUSTC_BOOTSTRAP=1 rustc ${FOLDER}/main.rs --edition=2021 -o ${FOLDER}/main --error-format=json -Zallow-features= -Ccodegen-units=2 ${SEARCH_FLAGS} ${linked}`,
    );
    if (exitCode === 0) return modules;
    // The first place is the cause. A later one may be a helper that it merely calls.
    const blamed = new Set(
      parseDiagnostics(stderr)
        .filter(isError)
        .map((error) => allSpans(error).filter(({ file_name }) => file_name === `${FOLDER}/main.rs`))
        .map((spans) => spans.map(({ line_start }) => owners[line_start - 1]))
        .flatMap((named) => named.find((owner) => owner && "varying" in owner) ?? named.find(Boolean) ?? []),
    );
    if (blamed.size === 0) return undefined;
    modules = modules.map(({ items, programs }) => ({
      items: items.filter((item) => !blamed.has(item)),
      programs: programs.filter((program) => !blamed.has(program)),
    }));
  }
  return undefined;
}

function readResults(output: string, modules: readonly ProgramModule[]): ProgramResults {
  const programs = listPrograms(modules);
  const lines = output.split("\n").map((line) => line.split(" "));
  const said = (word: string) => lines.filter(([first]) => first === word);
  const [noticing, reports] = [new Map<number, number>(), new Map<number, ProgramReport[]>()];
  for (const [, fault] of said("notices"))
    noticing.set(Number(fault), (noticing.get(Number(fault)) ?? 0) + 1);
  for (const [, fault, test, by, ...choices] of said("report")) {
    const found = programs[Number(test)];
    if (!found) throw new FailureError(`The runner named a program ${test}, which it does not have.`);
    const witness = toWitness(found.items, found.program, choices.map(Number));
    reports.set(Number(fault), [
      ...(reports.get(Number(fault)) ?? []),
      { witness, isFromSanitizer: by === "sanitizer" },
    ]);
  }
  return {
    compiled: new Set(programs.map(({ program }) => program.name)),
    passing: said("passes").length,
    isUnsound: said("unsound").length > 0,
    noticing,
    reports,
  };
}

export interface ProgramSearch {
  readonly modules: readonly ProgramModule[];
  /** Whether a program runs with every combination of its values. */
  readonly combines: boolean;
  /** All that the library has, and those to try. */
  readonly switches: readonly Switch[];
  readonly tried: readonly Switch[];
}

/** `library` must have been built with `SEARCH_FLAGS`. Undefined if the programs cannot be made to compile. */
export async function runPrograms(
  compiler: Compiler,
  library: Unit,
  { modules: all, combines, switches, tried }: ProgramSearch,
): Promise<ProgramResults | undefined> {
  const modules = await build(compiler, library, all, (left) =>
    writeSource(left, combines, countFunctions(switches)),
  );
  if (!modules?.length) return modules && readResults("", modules);
  const words = listPrograms(modules).map(({ program }) => new Set(findWords(program.source)));
  const input = tried.map(({ number, functionNumber, functionName }) => {
    const naming = words.flatMap((own, at) => (own.has(functionName) ? at : []));
    return `${[number, functionNumber, ...naming].join(" ")}\n`;
  });
  await compiler.sandbox.write(new Map([[`${FOLDER}/faults`, Buffer.from(input.join(""))]]));
  const { stdout } = await compiler.run(
    `cd ${FOLDER} && rm -f results && ulimit -c 0 && ${SANITIZER_OPTIONS}:max_allocation_size_mb=16 ./main results <faults &>/dev/null; cat results`,
  );
  if (!stdout.endsWith("done\n"))
    throw new FailureError("The programs that try the faults did not run to their end.");
  return readResults(stdout, modules);
}
