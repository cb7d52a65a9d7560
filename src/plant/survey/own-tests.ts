// The crate's unit and integration tests, as `cargo test` builds them but under AddressSanitizer.
import { z } from "zod";
import { FailureError, groupBy, parseJsonAs, shellWord } from "../../platform/index.ts";
import { type Compiler, fromFirstError } from "../../rust/index.ts";
import { UnsuitableCrate } from "../unsuitable.ts";
import { MAX_NOTICING, readKitFile, SANITIZER_OPTIONS } from "./kit.ts";
import type { Switch } from "./switches.ts";

const WRAPPER = "../rustc-wrapper";
const CLEAN_CPU_SECONDS = 2;
/** A fault can make tests loop for ever. They get this many times what they took with none. */
const SLOWDOWN = 5;
/** What it takes to start a program under the sanitizer. */
const START_SECONDS = 0.02;
const OUT_OF_CPU = 152;

/** Both take a program, a fault, a limit in CPU seconds and the names of tests. A deadlock uses no CPU. */
const FUNCTIONS = `export CARGO_MANIFEST_DIR=$PWD ${SANITIZER_OPTIONS}:hard_rss_limit_mb=1024
TIMEFORMAT='%U %S'
run_tests() {
  (ulimit -S -c 0 -t "$3"; PLANTED_FAULT=$2 exec timeout -k 1 $((20 * $3)) "$1" --test-threads=1 --exact "\${@:4}" &>../output 9>../reached)
}
time_test() {
  { time { run_tests "$@"; }; } 2>../time
  local status=$? times
  mapfile -t times <../time
  echo $status \${times[-1]} $(<../reached)
}`;

const artifactSchema = z.object({
  executable: z.string().nullable(),
  profile: z.object({ test: z.boolean() }),
});

export interface OwnTest {
  readonly program: string;
  readonly name: string;
  /** Undefined if it is too slow to run again. It then counts as noticing every fault that it reaches. */
  readonly seconds: number | undefined;
  readonly reached: ReadonlySet<number>;
}

async function buildTests(compiler: Compiler): Promise<string[]> {
  await compiler.sandbox.write(new Map([[WRAPPER, Buffer.from(readKitFile("rustc-wrapper"))]]));
  const { exitCode, stdout, stderr } = await compiler.run(
    `chmod +x ${WRAPPER} && PLANTED_PACKAGE=$PWD CARGO_INCREMENTAL=0 RUSTC_WORKSPACE_WRAPPER=$PWD/${WRAPPER} cargo test --no-run --tests --quiet --message-format=json-render-diagnostics`,
  );
  if (exitCode !== 0)
    throw new UnsuitableCrate(`its tests do not build: ${fromFirstError(stderr).split("\n")[0]}`);
  return stdout
    .split("\n")
    .filter((line) => line.includes('"reason":"compiler-artifact"'))
    .map((line) => parseJsonAs(artifactSchema, line, "cargo's output"))
    .flatMap(({ executable, profile }) => (profile.test && executable) || [])
    .sort();
}

/** Builds the tests of the sources last shown, and runs each with no fault on. */
export async function runOwnTests(compiler: Compiler): Promise<OwnTest[]> {
  const listed: Pick<OwnTest, "program" | "name">[] = [];
  for (const program of await buildTests(compiler)) {
    const { exitCode, stdout, stderr } = await compiler.run(
      `${SANITIZER_OPTIONS} ${shellWord(program)} --list`,
    );
    if (exitCode !== 0) throw new FailureError(`A test program does not start:\n${stderr.slice(0, 2000)}`);
    for (const name of stdout.match(/^.+(?=: test$)/gm) ?? []) listed.push({ program, name });
  }
  const calls = listed.map(
    ({ program, name }) => `time_test ${shellWord(program)} 0 ${CLEAN_CPU_SECONDS} ${shellWord(name)}`,
  );
  const { stdout } = await compiler.run([FUNCTIONS, ...calls].join("\n"));
  // Each line has an exit code, the user and system seconds, and the functions that the test reached.
  const endings = (stdout.match(/^\d+ \d+\.\d+ \d+\.\d+.*/gm) ?? []).map((line) =>
    line.split(" ").map(Number),
  );
  if (endings.length !== listed.length)
    throw new FailureError(`Its tests could not be run:\n${stdout.slice(0, 2000)}`);
  const failing = listed.filter((_, at) => endings[at]?.[0] !== 0 && endings[at]?.[0] !== OUT_OF_CPU);
  if (failing[0])
    throw new UnsuitableCrate(
      `${failing.length} of its ${listed.length} tests fail before any change, such as ${failing[0].name}`,
    );
  return listed.map((test, at) => {
    const [exitCode, user = 0, system = 0, ...reached] = endings[at] ?? [];
    return { ...test, seconds: exitCode === 0 ? user + system : undefined, reached: new Set(reached) };
  });
}

/**
 * How many of one program's tests fail with a fault on, as far as `enough`. Starting a program costs more than most
 * tests do, so they run together, and after a crash the rest do. A failure that names no test counts as enough.
 */
async function countFailing(
  compiler: Compiler,
  tests: readonly OwnTest[],
  fault: number,
  enough: number,
): Promise<number> {
  if (!tests[0] || enough <= 0) return 0;
  const clean = tests.reduce((sum, { seconds = 0 }) => sum + Math.max(0, seconds - START_SECONDS), 0.01);
  const args = [
    tests[0].program,
    `${fault}`,
    `${Math.ceil(SLOWDOWN * clean)}`,
    ...tests.map(({ name }) => name),
  ];
  const { exitCode, stdout } = await compiler.run(
    `${FUNCTIONS}\nrun_tests ${args.map(shellWord).join(" ")} || { grep -a '^test ' ../output | cut -c1-1000; exit 1; }`,
  );
  if (exitCode === 0) return 0;
  const started = new Map(
    [...stdout.matchAll(/^test (\S+) (?:- should panic )?\.\.\. (ok$)?/gm)].map(([, name, ok]) => [name, ok]),
  );
  const failed = [...started.values()].filter((ok) => !ok).length;
  const rest = tests.filter(({ name }) => !started.has(name));
  return failed === 0 ? enough : failed + (await countFailing(compiler, rest, fault, enough - failed));
}

/** Adds to `known` the tests that fail with the fault on. It stops counting once they are too many. */
export async function countNoticing(
  compiler: Compiler,
  tests: readonly OwnTest[],
  { number, functionNumber }: Switch,
  known: number,
): Promise<number> {
  const reaching = tests.filter(({ reached }) => reached.has(functionNumber));
  const quick = reaching.filter(({ seconds }) => seconds !== undefined);
  let count = known + reaching.length - quick.length;
  for (const own of groupBy(quick, ({ program }) => [program]).values())
    count += await countFailing(compiler, own, number, MAX_NOTICING + 1 - count);
  return count;
}
