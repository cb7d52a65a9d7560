// The crate's unit and integration tests, as `cargo test` builds them but under AddressSanitizer.
import { z } from "zod";
import { FailureError, parseJsonAs, shellWord } from "../../platform/index.ts";
import { type Compiler, fromFirstError } from "../../rust/index.ts";
import { UnsuitableCrate } from "../unsuitable.ts";
import { MAX_NOTICING, readKitFile, SANITIZER_OPTIONS } from "./kit.ts";
import type { Switch } from "./switches.ts";

const WRAPPER = "../rustc-wrapper";
const CLEAN_CPU_SECONDS = 5;
/** A fault can make a test loop for ever. It gets this many times what it took with none. */
const SLOWDOWN = 5;
const OUT_OF_CPU = 152;

/** Prints a test's exit code, its CPU seconds and the functions that it reached. A deadlock uses no CPU. */
const RUN_TEST = `export CARGO_MANIFEST_DIR=$PWD ${SANITIZER_OPTIONS}:hard_rss_limit_mb=1024
TIMEFORMAT='%U %S'
run_test() {
  { time { (ulimit -S -c 0 -t "$4"; PLANTED_FAULT=$3 exec timeout -k 1 $((20 * $4)) "$1" --exact "$2" &>/dev/null 9>../reached); }; } 2>../time
  echo $? $(tail -n 1 ../time) $(<../reached)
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

const toCall = ({ program, name }: Pick<OwnTest, "program" | "name">, fault: number, seconds: number) =>
  `run_test ${shellWord(program)} ${shellWord(name)} ${fault} ${seconds}`;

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
  const { stdout } = await compiler.run(
    [RUN_TEST, ...listed.map((test) => toCall(test, 0, CLEAN_CPU_SECONDS))].join("\n"),
  );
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

/** Adds to `known` the tests that fail with the fault on. It stops counting once they are too many. */
export async function countNoticing(
  compiler: Compiler,
  tests: readonly OwnTest[],
  { number, functionNumber }: Switch,
  known: number,
): Promise<number> {
  const reaching = tests.filter(({ reached }) => reached.has(functionNumber));
  const quick = reaching
    .flatMap(({ seconds, ...test }) => (seconds === undefined ? [] : { ...test, seconds }))
    .sort((a, b) => a.seconds - b.seconds);
  const start = known + reaching.length - quick.length;
  if (quick.length === 0) return start;
  const calls = quick.map(
    (test) =>
      `((count > ${MAX_NOTICING})) || [[ $(${toCall(test, number, Math.ceil(SLOWDOWN * test.seconds + 0.1))}) == "0 "* ]] || ((++count))`,
  );
  const { stdout } = await compiler.run([RUN_TEST, `count=${start}`, ...calls, "echo $count"].join("\n"));
  return z.coerce
    .number()
    .int()
    .parse(stdout.trim() || undefined);
}
