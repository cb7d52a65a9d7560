import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { pMapIterable } from "p-map";
import {
  type Dataset,
  findCrateName,
  type LoadedSample,
  librariesWanted,
  type Sample,
} from "../dataset/index.ts";
import { choose, InputError, MissingToolError } from "../platform/index.ts";
import { type BuildOptions, chooseToolchain } from "../rust/index.ts";
import { chooseConcurrency, usesContainer } from "../sandbox/index.ts";
import { createBackendChooser } from "../sources/index.ts";
import { buildSample } from "./build.ts";
import {
  type AuditCheck,
  type AuditedSample,
  type DatasetFault,
  type SampleFact,
  toAuditedSample,
} from "./check.ts";
import { CHECKS } from "./checks/all.ts";
import { countCodeTokens, type SizeBaseline, sizeBaseline } from "./size-baseline.ts";
import { guessFunctions, type UncalledBaseline, uncalledBaseline } from "./uncalled-baseline.ts";

/** Which checks `audit` runs, and how it compiles. */
export interface AuditOptions extends BuildOptions {
  /** Names of checks; `compiler` stands for those that compile. By default all run. */
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
  onSample?(sample: Sample): void;
  /** Another name for `onProgress`. */
  onNote?(text: string): void;
}

/** A fault of a dataset, with the check that found it and the samples that it concerns. */
export interface AuditFinding extends DatasetFault {
  readonly check: string;
}

/** What `audit` found in a dataset. A sound dataset has no findings. */
export interface Audit {
  readonly samples: number;
  readonly checks: readonly string[];
  readonly skipped: readonly string[];
  readonly findings: readonly AuditFinding[];
  /** Where a check ran but could say little. */
  readonly caveats: readonly { readonly check: string; readonly message: string }[];
  /** Scores that need no reading of code. They are figures, not findings. */
  readonly baselines: { readonly size: SizeBaseline; readonly functions: UncalledBaseline };
}

const COMPILER = "compiler";
/** No check can run on a sample that cannot be read, so this one is never skipped. */
const LOADS = "loads";

function checksNamed(names: readonly string[]): AuditCheck[] {
  const known = [...CHECKS.map(({ name }) => name), COMPILER];
  const chosen = names.map((name) => choose("check", name, known));
  return CHECKS.filter(
    ({ name, compiles }) => chosen.includes(name) || (compiles && chosen.includes(COMPILER)),
  );
}

function checksChosen({ only, skip = [] }: AuditOptions): AuditCheck[] {
  const skipped = checksNamed(skip);
  const checks = (only ? checksNamed(only) : CHECKS).filter((check) => !skipped.includes(check));
  if (checks.length === 0) throw new InputError("No check is left to run. Loosen --only or --skip.");
  return checks;
}

/** What this machine lacks is no fault of the dataset's. */
async function requireLibraries(samples: readonly Sample[], { sandbox }: AuditOptions): Promise<void> {
  const { advice } = await librariesWanted(samples, await usesContainer(sandbox));
  if (advice) throw new MissingToolError(`${advice}\nOr leave the builds out with --skip ${COMPILER}.`);
}

async function readSubject(subject: AuditedSample, checks: readonly AuditCheck[]) {
  const facts = new Map<AuditCheck, unknown>();
  for (const check of checks) facts.set(check, await check.read(subject));
  return { facts, size: countCodeTokens(subject), guesses: guessFunctions(subject) };
}

/** Checks a dataset as it is stored, which is what the `paper` protocol shows. */
export async function audit(dataset: Dataset, options: AuditOptions = {}): Promise<Audit> {
  const checks = checksChosen(options);
  if (checks.some(({ compiles }) => compiles)) await requireLibraries(dataset.samples, options);
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const backendFor = createBackendChooser(options.sandbox);
  const build = async (loaded: LoadedSample) =>
    buildSample(loaded, await chooseToolchain(options), backendFor, signal);

  const readOne = async (sample: Sample) => {
    signal.throwIfAborted();
    const crate = await dataset.load(sample).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (crate instanceof InputError) return { sample, problem: crate.message };
    return { sample, fact: await readSubject(toAuditedSample({ sample, crate }, dataset, build), checks) };
  };
  const findings: AuditFinding[] = [];
  const readings: SampleFact<Awaited<ReturnType<typeof readSubject>>>[] = [];
  const { concurrency, note } = chooseConcurrency({
    requested: options.concurrency,
    wanted: Math.max(1, Math.min(availableParallelism(), 16, dataset.samples.length)),
    sandboxesPerJob: checks.some(({ compiles }) => compiles) ? 1 : 0,
  });
  if (note) (options.onProgress ?? options.onNote)?.(note);
  try {
    for await (const { sample, fact, problem = "" } of pMapIterable(dataset.samples, readOne, {
      concurrency,
      backpressure: concurrency * 8,
    })) {
      if (fact) readings.push({ sample, crate: findCrateName(dataset, sample), fact });
      else findings.push({ check: LOADS, samples: [sample.id], message: problem });
      options.onSample?.(sample);
    }
  } finally {
    stop.abort();
  }

  const part = <Fact>(pick: (fact: (typeof readings)[number]["fact"]) => Fact) =>
    readings.map((reading) => ({ ...reading, fact: pick(reading.fact) }));
  const caveats: Audit["caveats"][number][] = [];
  for (const check of checks) {
    const own = part(({ facts }) => facts.get(check));
    for (const fault of check.judge(own)) findings.push({ check: check.name, ...fault });
    const message = check.caveat?.(own);
    if (message) caveats.push({ check: check.name, message });
  }
  return {
    samples: dataset.samples.length,
    checks: checks.map(({ name }) => name),
    skipped: CHECKS.filter((check) => !checks.includes(check)).map(({ name }) => name),
    findings,
    caveats,
    baselines: {
      size: sizeBaseline(part(({ size }) => size)),
      functions: uncalledBaseline(part(({ guesses }) => guesses)),
    },
  };
}
