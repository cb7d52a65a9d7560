import { memoize } from "../../platform/index.ts";
import { type Crate, codeTokens, type Toolchain } from "../../rust/index.ts";
import type { Sandbox } from "../../sandbox/index.ts";
import { hasMiri } from "../run/oracles.ts";
import { type CompileFailure, compileWitness, type WitnessSource } from "./compile.ts";
import { runProgram, withReport } from "./execute.ts";
import { openBareSandbox, type WitnessJudgeOptions } from "./kit.ts";
import { buildLibrary, listLinkedCrates } from "./library.ts";
import { runUnderMiri } from "./miri.ts";
import { withMovedLines } from "./moved-lines.ts";
import { type RunOnce, repeatRuns, runUntilReport } from "./repeats.ts";
import { CHECKERS, type Checker, LIMITS, MAX_WITNESS_BYTES } from "./rules.ts";
import { type JudgeResult, notJudged, type SideResult, type WitnessVerdict } from "./verdict.ts";

/** A crate without the bug. `source` is the witness in that crate's names, where those differ. */
export interface FixSide extends Partial<WitnessSource> {
  readonly crate: Crate;
}

export interface WitnessTrial {
  readonly witness: string | Buffer;
  readonly sample: Crate;
  /** Read only if the sample gives a report. The first that compiles the witness stands for the fix. */
  readonly fixes: Iterable<FixSide> | AsyncIterable<FixSide>;
}

/** Results after which another checker may still count the witness. Of several, the earlier one is told. */
const UNDECIDED: readonly JudgeResult[] = ["flaky", "hangs", "out_of_memory", "no_report"];

export function listCheckers(toolchain: Toolchain): Checker[] {
  return CHECKERS.filter((checker) => checker !== "miri" || hasMiri(toolchain));
}

/** Miri links nothing. The plain debug build applies the rules for it, and shows whether the fix refuses. */
const buildFor = (checker: Checker) => (checker === "miri" ? "valgrind" : checker);

function describeEnding({ outcome, exit_code, report }: SideResult): string {
  if (outcome === "hangs") return "does not end within the limit on time";
  if (outcome === "out_of_memory") return "exhausts the memory or the threads";
  const ending = /ERROR: AddressSanitizer: ([\w-]+)/.exec(report)?.[1];
  return ending ? `ends with ${ending}` : `exits with ${exit_code}`;
}

/** `items`, read no further than needed, and from the start for each reader. */
function replayable<T>(items: Iterable<T> | AsyncIterable<T>): () => AsyncGenerator<T> {
  const source = (async function* () {
    yield* items;
  })();
  const itemAt = memoize((_: number) => source.next());
  return async function* () {
    for (let at = 0, item = await itemAt(0); !item.done; item = await itemAt(++at)) yield item.value;
  };
}

/** The builds and runs of one witness. */
class TrialRunner {
  readonly #fixes: () => AsyncGenerator<FixSide>;

  constructor(
    private readonly trial: WitnessTrial,
    /** Where programs run. They are compiled elsewhere. */
    private readonly sandbox: Sandbox,
    private readonly options: WitnessJudgeOptions,
  ) {
    this.#fixes = replayable(trial.fixes);
  }

  async judge(checker: Checker, runs: number): Promise<WitnessVerdict> {
    const say = (result: JudgeResult, detail: string, sample: SideResult, fix: SideResult | null = null) =>
      ({ format: 1, result, detail, checker, kind: sample.kind, sample, fix }) as const;
    const explain = (run: SideResult) => withReport(this.sandbox, run, this.options.signal);

    const original = await this.#compile({ crate: this.trial.sample }, "The sample", checker);
    if ("side" in original) return say(original.result, original.detail, original.side);
    const first = await explain(
      await runUntilReport(original, checker.startsWith("asan") ? LIMITS.TRIES : 1),
    );
    if (first.outcome === "hangs" || first.outcome === "out_of_memory")
      return say(first.outcome, `It ${describeEnding(first)}, with no report.`, first);
    if (first.outcome !== "report")
      return say("no_report", `No checker reports a memory error. It ${describeEnding(first)}.`, first);

    const reported = `${checker} reports ${first.kind} on the sample`;
    const fixed = await this.#compileForFix(checker);
    if ("side" in fixed && !fixed.isRefused)
      return say("fix_fails", `${reported}, but the fix neither builds nor refuses it.`, first, fixed.side);
    const moved = await this.#compile({ crate: withMovedLines(this.trial.sample) }, "The sample", checker);
    if ("side" in moved) return say("breaks_rule", "It depends on the sample's line numbers.", first);

    const runFix = "side" in fixed ? undefined : () => fixed().then(explain);
    const { isSteady, sample, fix } = await repeatRuns(first, runs, moved, runFix);
    if (fix?.outcome === "report")
      return say("unexplained", `${reported}, and ${fix.kind} on the fix.`, sample, fix);
    if (fix && fix.outcome !== "clean")
      return say("fix_fails", `${reported}, but on the fix it ${describeEnding(fix)}.`, sample, fix);
    if (!isSteady)
      return say("flaky", `${reported}, but not steadily, or not once its lines are moved.`, sample, fix);
    return "side" in fixed
      ? say("fix_refuses", `${reported}, and the fix refuses to compile it.`, sample, fixed.side)
      : say("reproduced", `${reported}, and nothing on the fix.`, sample, fix);
  }

  async #compile(side: FixSide, name: string, checker: Checker): Promise<RunOnce | CompileFailure> {
    const { crate, source = this.trial.witness, cfgs } = side;
    const library = await buildLibrary(crate, name, buildFor(checker), this.options);
    const program = await compileWitness({ source, cfgs }, library, buildFor(checker), this.options);
    if (!Buffer.isBuffer(program)) return program;
    return checker === "miri"
      ? () => runUnderMiri({ source, cfgs }, crate, this.options)
      : () => runProgram(this.sandbox, program, checker, this.options.signal);
  }

  async #compileForFix(checker: Checker): Promise<RunOnce | CompileFailure> {
    let failure: CompileFailure | undefined;
    let isRefused = false;
    for await (const fix of this.#fixes()) {
      const compiled = await this.#compile(fix, "The fix", checker);
      if (!("side" in compiled && compiled.isRefused)) return compiled;
      if (await this.#namesDroppedDependency(fix, checker)) failure ??= compiled;
      else [failure, isRefused] = [compiled, true];
    }
    if (!failure) throw new RangeError("a witness cannot be judged without a fix");
    return { ...failure, isRefused };
  }

  /** Any bug of such a dependency would otherwise count, since the fix cannot compile its name. */
  async #namesDroppedDependency({ crate, source = this.trial.witness }: FixSide, checker: Checker) {
    const linked = async (one: Crate) =>
      listLinkedCrates(await buildLibrary(one, "The crate", buildFor(checker), this.options));
    const [before, after] = [await linked(this.trial.sample), await linked(crate)];
    return codeTokens(String(source)).some(({ text }) => {
      const name = text.replace(/^r#/, "");
      return before.includes(name) && !after.includes(name);
    });
  }
}

/**
 * Whatever is not known to be the witness's doing rejects, as a fault of the harness.
 * The last argument narrows the judge, for its own tests.
 */
export async function judgeWitness(
  trial: WitnessTrial,
  options: WitnessJudgeOptions,
  { checkers = listCheckers(options.toolchain), runs = LIMITS.RUNS as number } = {},
): Promise<WitnessVerdict> {
  if (Buffer.byteLength(trial.witness) > MAX_WITNESS_BYTES)
    return notJudged("too_large", `It is larger than ${MAX_WITNESS_BYTES} bytes.`);
  const sandbox = await openBareSandbox(options);
  try {
    const runner = new TrialRunner(trial, sandbox, options);
    const verdicts: WitnessVerdict[] = [];
    for (const checker of checkers) {
      // Miri's clock, randomness and threads are the same in every run.
      const verdict = await runner.judge(checker, checker === "miri" ? 1 : runs);
      // What stops the compiler once would stop it again.
      if (!UNDECIDED.includes(verdict.result) || verdict.sample?.runs === 0) return verdict;
      verdicts.push(verdict);
    }
    const rank = ({ result }: WitnessVerdict) => UNDECIDED.indexOf(result);
    return verdicts.reduce((told, verdict) => (rank(verdict) < rank(told) ? verdict : told));
  } finally {
    await sandbox.close();
  }
}

/** Whether `checker` reports on one crate. It is the judge's first step, and no verdict. */
export async function findReport(
  source: string,
  crate: Crate,
  checker: Checker,
  options: WitnessJudgeOptions,
): Promise<boolean> {
  const library = await buildLibrary(crate, "The sample", checker, options);
  const program = await compileWitness({ source }, library, checker, options);
  if (!Buffer.isBuffer(program)) return false;
  const sandbox = await openBareSandbox(options);
  const run = () => runProgram(sandbox, program, checker, options.signal);
  return (await runUntilReport(run, LIMITS.TRIES).finally(() => sandbox.close())).outcome === "report";
}
