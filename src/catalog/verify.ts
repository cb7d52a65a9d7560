import { availableParallelism } from "node:os";
import path from "node:path";
import pMap from "p-map";
import { type Filters, select } from "../dataset/filters.ts";
import type { Level } from "../dataset/sample.ts";
import { DEFAULT_SEED, defaultSeedOf, type Split } from "../mutate/split-names.ts";
import { mutationsOfSplit } from "../mutate/splits.ts";
import { InputError } from "../platform/errors.ts";
import { toolchainFor } from "../rust/image-toolchain.ts";
import { chooseBackend } from "../sandbox/backends.ts";
import type { Backend } from "../sandbox/sandbox.ts";
import { type Entry, openCatalog, readEntries } from "./catalog.ts";
import { caseIdsOf, type Side } from "./recipe.ts";
import { CHECKS, type Check, verifySubject } from "./verify-sample.ts";
import { subjectsOf } from "./verify-subjects.ts";
import { type Oracle, readWitnesses, WITNESSES_FILE } from "./witness.ts";

export interface VerifyOptions {
  /** A catalog's folder, if not the one that comes with mizan. */
  readonly catalog?: string;
  readonly filters?: Filters;
  readonly splits?: readonly Split[];
  readonly seed?: number;
  readonly sandbox?: Backend;
  readonly toolchain?: string;
  readonly concurrency?: number;
  /** For one run of a witness. */
  readonly timeoutSeconds?: number;
  onSample?(result: SampleResult, done: number, total: number): void;
}

type Status = Check["status"];

export interface SampleResult {
  readonly id: string;
  readonly split: Split;
  readonly level: Level;
  readonly side: Side;
  /** A patched release that is no sample, because it holds another advisory's bug. */
  readonly left_out: boolean;
  readonly status: Status;
  readonly checks: readonly Check[];
}

export interface CaseResult {
  readonly id: string;
  readonly witness: Oracle | null;
  /** Of its witness and control in every sample and split that was verified. Null without a witness. */
  readonly status: Status | null;
  /** Those on which the witness was tried. It tells twins apart only if it passed with both. */
  readonly sides: readonly Side[];
  /** Why it has no witness. */
  readonly reason?: string;
}

export interface Verification {
  readonly status: Status;
  readonly toolchain: string;
  readonly sandbox: Backend;
  readonly splits: readonly Split[];
  /** Of every split but `fresh`. */
  readonly seed: number;
  readonly fresh_seed?: number;
  readonly totals: Readonly<Record<string, Readonly<Record<Status, number>>>>;
  readonly cases: readonly CaseResult[];
  readonly samples: readonly SampleResult[];
}

function worstOf(results: readonly { readonly status: Status }[]): Status {
  return (
    (["failed", "unchecked"] as const).find((bad) => results.some(({ status }) => status === bad)) ?? "passed"
  );
}

/** Each case with its oracle or the reason why it has none. A case with neither is an oversight. */
function evidenceOf({ folder, recipe }: Entry): Pick<CaseResult, "id" | "witness" | "reason">[] {
  const { witnesses, reasons } = readWitnesses(folder);
  const [file, ids] = [path.join(folder, WITNESSES_FILE), caseIdsOf(recipe)];
  const known = [...ids, ...recipe.other_bugs.map(({ advisory }) => advisory)];
  const stranger = [...witnesses.map(({ id }) => id), ...reasons.keys()].find((id) => !known.includes(id));
  if (stranger) throw new InputError(`${file}: the recipe has no ${stranger}. It has ${known.join(", ")}.`);
  return ids.map((id) => {
    const [witness, reason] = [witnesses.find((one) => one.id === id), reasons.get(id)];
    if (!witness && !reason)
      throw new InputError(`${file} lacks ${id}. Give it a witness, or oracle = "none" and a reason.`);
    return { id, witness: witness?.oracle ?? null, reason };
  });
}

function caseResult(
  evidence: ReturnType<typeof evidenceOf>[number],
  samples: readonly SampleResult[],
): CaseResult {
  const isOwn = (check: Check) => check.case === evidence.id;
  const tried = samples.filter(({ checks }) => checks.some(isOwn));
  return {
    ...evidence,
    status: evidence.witness && worstOf(tried.flatMap(({ checks }) => checks.filter(isOwn))),
    sides: [...new Set(tried.map(({ side }) => side))],
  };
}

function totalsOf(samples: readonly SampleResult[]): Verification["totals"] {
  const checks = samples.flatMap((sample) => sample.checks);
  return Object.fromEntries(
    CHECKS.map((name) => {
      const count = (wanted: Status) =>
        checks.filter(({ check, status }) => check === name && status === wanted).length;
      return [name, { passed: count("passed"), failed: count("failed"), unchecked: count("unchecked") }];
    }),
  );
}

/** Checks the selected samples against their recipes, builds them and tries their witnesses. */
export async function verifyCatalog(options: VerifyOptions = {}): Promise<Verification> {
  const { catalog, filters = {}, splits = ["vanilla"], seed = DEFAULT_SEED, timeoutSeconds } = options;
  const fresh_seed = splits.includes("fresh") ? (options.seed ?? defaultSeedOf("fresh")) : undefined;
  const dataset = select(openCatalog(catalog), filters);
  const selected = new Set(dataset.samples.flatMap(({ cases }) => cases));
  const entries = readEntries(catalog).filter(({ recipe }) =>
    recipe.cases.some(({ id }) => selected.has(id)),
  );
  const evidence = entries.flatMap(evidenceOf).filter(({ id }) => selected.has(id));
  const subjects = entries.flatMap((entry) => subjectsOf(entry, dataset));
  const jobs = splits.flatMap((split) => {
    const mutations = mutationsOfSplit(split);
    const own = split === "fresh" ? (fresh_seed ?? seed) : seed;
    return subjects.map((subject) => ({ subject, split, mutations, seed: own }));
  });
  const toolchain = await toolchainFor(options);
  const backend = await chooseBackend(options.sandbox, { mayGoWithout: false });

  let done = 0;
  const samples = await pMap(
    jobs,
    async ({ subject, split, mutations, seed }): Promise<SampleResult> => {
      const checks = await verifySubject(subject, { backend, toolchain, mutations, seed, timeoutSeconds });
      const { id, level, vulnerable } = subject.sample;
      const side = vulnerable ? "vulnerable" : "patched";
      const result = {
        id,
        split,
        level,
        side,
        left_out: subject.isLeftOut,
        status: worstOf(checks),
        checks,
      } as const;
      options.onSample?.(result, ++done, jobs.length);
      return result;
    },
    { concurrency: options.concurrency ?? Math.min(availableParallelism(), 8) },
  );
  return {
    status: worstOf(samples),
    toolchain: toolchain.version,
    sandbox: backend,
    splits,
    seed,
    fresh_seed,
    totals: totalsOf(samples),
    cases: evidence.map((one) => caseResult(one, samples)).sort((a, b) => (a.id < b.id ? -1 : 1)),
    samples,
  };
}
