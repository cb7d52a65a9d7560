// Turns a candidate into a case: twins with harmless edits, which the judge tells apart by a witness.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { type Dataset, type Level, openFolder } from "../dataset/index.ts";
import {
  cachedFolder,
  cachedJson,
  digestOfJson,
  FailureError,
  InputError,
  memoize,
  seededRandom,
} from "../platform/index.ts";
import { Compiler, compilerKey, digestOfCrate, loadParser } from "../rust/index.ts";
import { findReport, identifyJudge, isReproduced, judgeWitness } from "../witness/judge/index.ts";
import { describeCase, listEffectCwes, writeCase } from "./case.ts";
import { addHarmlessEdits } from "./harmless/index.ts";
import { reducePlanted } from "./levels.ts";
import { readLibrary } from "./library.ts";
import type { SoundCrate } from "./sound-crate.ts";
import type { PlantBuildOptions, PlantCandidate } from "./survey/survey.ts";
import { concealTwin, findAccess, listUnsafeLines, type PlantedTwins, plantFault } from "./twins.ts";
import { createWarningCheck } from "./warnings.ts";

const DRAWS_OF_EDITS = 3;
/** The sanitizer found the fault, so the slower checkers are not asked. The judge tries these two first. */
const CHECKERS = ["asan-release", "asan-debug"] as const;
const REASON_FILE = "dropped";
/** A line for each smaller level that failed. */
const NOTES_FILE = "notes";

const proofSchema = z.object({
  witness: z.string(),
  checker: z.enum(CHECKERS),
  isRefused: z.boolean(),
  cwes: z.array(z.string()),
  access: z.string().optional(),
});
type PlantProof = z.infer<typeof proofSchema>;

export interface ProveOptions extends PlantBuildOptions {
  readonly seed: number;
  readonly levels: readonly Level[];
  say(text: string): void;
}

/** What stops one crate does not stop the others. A missing tool or an interruption stops them all. */
export function explainFailure(error: unknown): string {
  if (error instanceof FailureError || error instanceof InputError)
    return error.message.split("\n").slice(0, 2).join(" ");
  throw error;
}

/** A proof by the first witness that counts, or why the last does not. */
async function judgeTwins(
  { sound, planted }: PlantedTwins,
  witnesses: readonly string[],
  options: PlantBuildOptions,
): Promise<PlantProof | string> {
  let reason = "";
  for (const witness of witnesses) {
    const trial = { witness, sample: planted.crate, fixes: [{ crate: sound.crate }] };
    const verdict = await judgeWitness(trial, options, { checkers: [...CHECKERS] });
    const report = verdict.sample?.report ?? "";
    reason = `the judge says ${verdict.result}`;
    if (!isReproduced(verdict)) continue;
    return proofSchema.parse({
      witness,
      checker: verdict.checker,
      isRefused: verdict.result === "fix_refuses",
      cwes: listEffectCwes(verdict.kind, report),
      access: findAccess(planted.sample, report),
    });
  }
  return reason;
}

/** Proves the candidates of one crate, one after another. */
export class Prover {
  #compiler?: Compiler;

  constructor(
    private readonly sound: SoundCrate,
    private readonly options: ProveOptions,
  ) {}

  /** Nothing is compiled for a case that the cache has. */
  readonly #open = memoize(async () => {
    const { crate, name } = this.sound;
    this.#compiler = await Compiler.open(crate, name, this.options);
    const { library, sources } = await readLibrary(this.#compiler, crate.files);
    const isClean = await createWarningCheck(this.#compiler, library, crate.files);
    return { isClean, unsafeLines: listUnsafeLines(sources, crate.files) };
  });

  /** A dataset of the one case, or why there is none. Both lie in the cache, which is how a stopped command goes on. */
  async prove(candidate: PlantCandidate): Promise<Dataset | string> {
    const { toolchain, backend, seed, levels, say } = this.options;
    const key = [
      compilerKey(toolchain),
      backend,
      identifyJudge(toolchain),
      digestOfCrate(this.sound.crate),
      candidate,
    ];
    const folder = await cachedFolder("planted-cases", [key, seed, levels], async (draft) => {
      const reason = await this.#write(draft, candidate, key);
      if (reason) writeFileSync(path.join(draft, REASON_FILE), reason);
    });
    const file = path.join(folder, REASON_FILE);
    if (existsSync(file)) return readFileSync(file, "utf8");
    for (const note of readFileSync(path.join(folder, NOTES_FILE), "utf8").split("\n").filter(Boolean))
      say(`${this.sound.name}@${this.sound.version}: ${candidate.fault.kind} ${note}`);
    return openFolder(folder);
  }

  async close(): Promise<void> {
    await this.#compiler?.close();
  }

  async #makeTwins({ fault }: PlantCandidate): Promise<PlantedTwins | string> {
    const { isClean, unsafeLines } = await this.#open();
    const bare = plantFault(this.sound.crate, fault, unsafeLines);
    for (let draw = 0; draw < DRAWS_OF_EDITS; draw++) {
      const random = seededRandom(this.options.seed, this.sound.name, digestOfJson(fault), draw);
      const { sound, planted } = addHarmlessEdits(bare, await loadParser(), random);
      if ((await isClean(planted.crate.files)) && (await isClean(sound.crate.files)))
        return { sound: concealTwin(sound), planted: concealTwin(planted) };
      if (draw === 0 && !(await isClean(bare.planted.crate.files)))
        return "it gives an error or a new warning";
    }
    return "the harmless edits give an error or a new warning";
  }

  async #write(draft: string, candidate: PlantCandidate, key: unknown): Promise<string | undefined> {
    const { options } = this;
    const twins = await this.#makeTwins(candidate);
    if (typeof twins === "string") return twins;
    let isJudged = false;
    const proof = await cachedJson("plant-proofs", key, proofSchema.or(z.string()), () => {
      isJudged = true;
      return judgeTwins(twins, candidate.witnesses, options);
    });
    if (typeof proof === "string") return proof;
    // Under another seed only the harmless edits differ, so one run shows that the fault is still there.
    if (!isJudged && !(await findReport(proof.witness, twins.planted.crate, proof.checker, options)))
      return "its witness gives no report under this seed";

    const { planted, whole } = describeCase(this.sound, candidate.fault, twins, proof);
    const levels = new Map<Level, PlantedTwins>([["crate", whole]]);
    const notes: string[] = [];
    const cuts = await reducePlanted(whole, proof, options.levels, options, (error) =>
      notes.push(`cannot be cut to a smaller level: ${explainFailure(error)}`),
    );
    for (const [level, reduced] of cuts) {
      const verdict = await judgeTwins(reduced, [proof.witness], options);
      if (typeof verdict === "string") notes.push(`is dropped at ${level} level: ${verdict}.`);
      else levels.set(level, reduced);
    }
    await writeCase(draft, planted, levels, proof.witness);
    writeFileSync(path.join(draft, NOTES_FILE), notes.join("\n"));
    return undefined;
  }
}
