import { availableParallelism } from "node:os";
import pMap from "p-map";
import {
  chooseDefaultSeed,
  type Dataset,
  describePlanting,
  type Level,
  loadEach,
  requireVacant,
  type Sample,
  tally,
  writeFolder,
} from "../dataset/index.ts";
import { FailureError, groupBy, InputError, seededRandom } from "../platform/index.ts";
import { type BuildOptions, chooseToolchain } from "../rust/index.ts";
import { chooseBackend, chooseConcurrency } from "../sandbox/index.ts";
import { requireJudge } from "../witness/judge/index.ts";
import { drawFaults, orderCrates } from "./draw.ts";
import { explainFailure, type ProveOptions, Prover } from "./prove.ts";
import { listShippedReleases } from "./releases.ts";
import { type CrateSource, findCrateSource, fromRelease } from "./sound-crate.ts";
import { type PlantCandidate, surveyCrate } from "./survey/survey.ts";

/** Under a limit, another crate is surveyed before any gives more cases than this. */
const CASES_PER_CRATE = 3;
/** Whoever names a few crates wants to hear of each, however small the limit. */
const NAMED_AT_ONCE = 8;
/** One crate's candidates are proved in batches, so that a single crate keeps every core busy. */
const BATCH = 4;

/** Where `plant` plants, and how much. */
export interface PlantOptions extends BuildOptions {
  /** Folders, or releases as NAME@VERSION. Without any, the shipped list. */
  readonly crates?: readonly string[];
  /** New or empty. */
  readonly folder: string;
  /** Random by default. Whoever knows it can make the same dataset. */
  readonly seed?: number;
  /** At most this many cases, spread over crates, and at most a third of them of one kind. */
  readonly limit?: number;
  /** Smaller levels to write beside the crate level. */
  readonly levels?: readonly Level[];
  readonly concurrency?: number;
  readonly signal?: AbortSignal;
}

/** What one crate gave. */
export interface PlantedCrate {
  readonly crate: string;
  /** The faults that were tried. */
  readonly tried: number;
  /** Those that a safe program shows, and at most two of the crate's tests notice. */
  readonly candidates: number;
  readonly cases: number;
  /** Whether its cases have their sound twins. Those of a release that may have a further fault are left out. */
  readonly twins: boolean;
  /** Why it gave no case. */
  readonly reason?: string;
}

/** What `plant` wrote. */
export interface Planting {
  readonly output: string;
  readonly seed: number;
  readonly cases: number;
  readonly samples: number;
  /** How many cases each kind of fault gave. */
  readonly kinds: Readonly<Record<string, number>>;
  /** How many cases have each level. */
  readonly levels: Readonly<Record<string, number>>;
  readonly crates: readonly PlantedCrate[];
}

interface DrawnCandidate {
  readonly kind: string;
  readonly candidate: PlantCandidate;
  readonly pool: CratePool;
}

interface CratePool {
  readonly source: CrateSource;
  tried: number;
  found: number;
  reason?: string;
  open: DrawnCandidate[];
  readonly proved: { readonly kind: string; readonly dataset: Dataset }[];
}

interface Work extends ProveOptions {
  readonly concurrency: number;
  /** The fewest crates to survey in one step. */
  readonly atOnce: number;
}

async function openPool(source: CrateSource, work: Work): Promise<CratePool> {
  const pool: CratePool = { source, tried: 0, found: 0, open: [], proved: [] };
  try {
    const { tried, candidates } = await surveyCrate(await source.open(), work);
    const shuffled = seededRandom(work.seed, source.label).shuffled(candidates);
    pool.open = shuffled.map((candidate) => ({ kind: candidate.fault.kind, candidate, pool }));
    [pool.tried, pool.found] = [tried, candidates.length];
    work.say(`${source.label}: ${candidates.length} of ${tried} faults are worth proving.`);
  } catch (error) {
    pool.reason = explainFailure(error);
    work.say(`${source.label} is left out: ${pool.reason}`);
  }
  return pool;
}

async function proveAll(drawn: readonly DrawnCandidate[], work: Work): Promise<void> {
  const batches = [...groupBy(drawn, ({ pool }) => [pool.source.label]).values()].flatMap((own) =>
    own.flatMap((_, at) => (at % BATCH === 0 ? [own.slice(at, at + BATCH)] : [])),
  );
  let done = 0;
  const proveBatch = async (batch: readonly DrawnCandidate[]) => {
    const { pool } = batch[0] as DrawnCandidate;
    pool.open = pool.open.filter((one) => !batch.includes(one));
    const prover = new Prover(await pool.source.open(), work);
    try {
      for (const { kind, candidate } of batch) {
        const dataset = await prover.prove(candidate);
        if (typeof dataset !== "string") pool.proved.push({ kind, dataset });
        work.say(
          `[${++done}/${drawn.length}] ${pool.source.label}: ${kind} is ${typeof dataset === "string" ? `dropped: ${dataset}` : "proved"}.`,
        );
      }
    } catch (error) {
      pool.reason = explainFailure(error);
      work.say(`${pool.source.label}: some faults could not be judged: ${pool.reason}`);
    } finally {
      await prover.close();
    }
  };
  await pMap(batches, proveBatch, { concurrency: work.concurrency });
}

/** Each step depends on the results before it and not on their timing, so one seed gives one dataset. */
async function fillPools(sources: readonly CrateSource[], limit: number, work: Work): Promise<CratePool[]> {
  const waiting = orderCrates(sources, work.seed);
  const pools: CratePool[] = [];
  for (;;) {
    const drawn = drawFaults(pools, limit, waiting.length > 0 ? CASES_PER_CRATE : Infinity);
    const missing = limit - drawn.length - pools.reduce((count, { proved }) => count + proved.length, 0);
    if (missing > 0 && waiting.length > 0) {
      const next = waiting.splice(0, Math.max(work.atOnce, Math.ceil(missing / CASES_PER_CRATE)));
      pools.push(
        ...(await pMap(next, (source) => openPool(source, work), { concurrency: work.concurrency })),
      );
    } else if (drawn.length > 0) await proveAll(drawn, work);
    else return pools;
  }
}

function describePool({ source, tried, found, reason, open, proved }: CratePool): PlantedCrate {
  const otherwise =
    tried === 0
      ? "no kind of fault fits its code"
      : open.length > 0
        ? "the limit was reached without it"
        : "no fault that ordinary use misses could be proved";
  return {
    crate: source.label,
    tried,
    candidates: found,
    cases: proved.length,
    twins: !source.hasFurtherFault,
    reason: reason ?? (proved.length > 0 ? undefined : otherwise),
  };
}

const withoutSoundTwins = (dataset: Dataset): Dataset => ({
  ...dataset,
  samples: dataset.samples.filter(({ vulnerable }) => vulnerable),
});

/** The cases are in the order of their ids, which says nothing of crates or kinds. */
async function writeCases(folder: string, seed: number, parts: readonly Dataset[]): Promise<Dataset> {
  const byCase = new Map(
    parts
      .map((part) => [part.samples[0]?.cases[0] ?? "", part] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  const partOf = ({ cases }: Sample) => byCase.get(cases[0] ?? "") as Required<Dataset>;
  const joined: Dataset = {
    information: describePlanting(seed),
    cases: new Map([...byCase.values()].flatMap(({ cases }) => [...cases])),
    samples: [...byCase.values()].flatMap(({ samples }) => samples),
    fixes: { has: ({ vulnerable }) => vulnerable, load: (sample) => partOf(sample).fixes.load(sample) },
    load: (sample) => partOf(sample).load(sample),
  };
  return writeFolder(folder, joined, loadEach(joined));
}

/** Plants faults in sound crates, and writes those that the judge proves as a dataset of twins. */
export async function plant(options: PlantOptions): Promise<Planting> {
  const { folder, crates = [], limit = Infinity, levels = [], signal, onProgress: say = () => {} } = options;
  const seed = options.seed ?? chooseDefaultSeed("fresh");
  requireVacant(folder);
  if (options.sandbox === "none")
    throw new InputError("Planted code runs only in a sandbox. Leave out --sandbox none.");
  const toolchain = await chooseToolchain(options);
  const shipped = listShippedReleases();
  const sources =
    crates.length > 0
      ? await pMap(new Set(crates), (typed) => findCrateSource(typed, shipped, toolchain), { concurrency: 1 })
      : shipped.map((release) => fromRelease(release, toolchain));
  const backend = await chooseBackend(options.sandbox, { mayGoWithout: false });
  const { concurrency, note } = chooseConcurrency({
    requested: options.concurrency,
    wanted: availableParallelism(),
  });
  if (note) say(note);
  say(`Planting with the seed ${seed}. If this is stopped, the same command with --seed ${seed} goes on.`);
  const atOnce = crates.length > 0 ? NAMED_AT_ONCE : 1;
  const work = { backend, toolchain, signal, seed, levels, concurrency, atOnce, say };
  await requireJudge(work);

  const pools = await fillPools(sources, limit, work);
  const described = pools.map(describePool).sort((a, b) => (a.crate < b.crate ? -1 : 1));
  const parts = pools.flatMap(({ source, proved }) =>
    proved.map(({ dataset }) => (source.hasFurtherFault ? withoutSoundTwins(dataset) : dataset)),
  );
  if (parts.length === 0)
    throw new FailureError(
      ["No fault could be planted.", ...described.map(({ crate, reason }) => `  ${crate}: ${reason}`)].join(
        "\n",
      ),
    );
  const { cases, samples } = await writeCases(folder, seed, parts);
  const vulnerable = samples.filter((sample) => sample.vulnerable);
  return {
    output: folder,
    seed,
    cases: cases.size,
    samples: samples.length,
    kinds: Object.fromEntries(tally([...cases.values()].flatMap(({ planted }) => planted?.kind ?? []))),
    levels: Object.fromEntries(tally(vulnerable.map(({ level }) => level))),
    crates: described,
  };
}
