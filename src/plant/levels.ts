// The file and function levels of a planted case, cut as the catalog's are.
import { editFiles, followLabels, type Level, type LoadedSample, mapAccepted } from "../dataset/index.ts";
import { FailureError } from "../platform/index.ts";
import {
  allowingDeadCode,
  checkedLock,
  collectDemands,
  cutSources,
  openReducible,
  prunedManifest,
  type Reduced,
  type Reducible,
  reduceLevels,
  withFewestDependencies,
  withPackages,
} from "../reduce/index.ts";
import { Compiler, formatManifest, LOCK_FILE, MANIFEST, readManifest, standalone } from "../rust/index.ts";
import { linkArgs } from "../witness/index.ts";
import { findLibrary } from "../witness/run/index.ts";
import type { PlantBuildOptions } from "./survey/survey.ts";
import type { PlantedTwins } from "./twins.ts";

interface LevelWitness {
  readonly witness: string;
  /** The sound twin does not compile it. */
  readonly isRefused: boolean;
}

async function toReducible(
  compiler: Compiler,
  { sample, crate }: LoadedSample,
  caseId: string,
  proof: LevelWitness,
): Promise<Reducible> {
  const library = findLibrary(compiler);
  const testCrate = {
    source: proof.witness,
    args: ["--edition=2021", "--crate-type=bin", ...linkArgs(library, "rmeta")],
    additions: [],
    isRejected: proof.isRefused && !sample.vulnerable,
    name: "The witness",
  };
  const witnesses = new Map([[caseId, [testCrate]]]);
  return openReducible(compiler, crate.files, library, { witnesses, witnessed: [caseId] });
}

async function finishTwins(whole: PlantedTwins, sides: readonly Reduced[]): Promise<PlantedTwins> {
  return withFewestDependencies(await collectDemands(sides), async (demands) => {
    const finish = async ({ sample, crate }: LoadedSample, reduced: Reduced): Promise<LoadedSample> => {
      const cut = cutSources(reduced, demands.allowedLints);
      const manifest = allowingDeadCode(prunedManifest(readManifest(crate.files, "The sample"), demands));
      const files = new Map(
        withPackages(new Map(cut.files).set(MANIFEST, formatManifest(manifest)), crate.files),
      );
      files.set(LOCK_FILE, crate.files.get(LOCK_FILE) ?? Buffer.of());
      files.set(LOCK_FILE, await checkedLock(reduced.reducer.trials.compiler, files));
      const kept = <Label extends { file: string }>(labels: readonly Label[]) =>
        labels.filter(({ file }) => files.has(file));
      const followed = followLabels(
        mapAccepted(sample, kept, kept),
        crate.files,
        editFiles(crate.files, cut.edits),
      );
      return { sample: followed, crate: standalone(files) };
    };
    return {
      planted: await finish(whole.planted, sides[0] as Reduced),
      sound: await finish(whole.sound, sides[1] as Reduced),
    };
  });
}

/** A level that would keep the whole crate, or that cannot be cut, is left out. */
export async function reducePlanted(
  whole: PlantedTwins,
  proof: LevelWitness,
  levels: readonly Level[],
  options: PlantBuildOptions,
  onFailure: (error: FailureError) => void,
): Promise<Map<Level, PlantedTwins>> {
  const made = new Map<Level, PlantedTwins>();
  if (levels.every((level) => level === "crate")) return made;
  const { sample } = whole.planted;
  const compilers: Compiler[] = [];
  const open = async (twin: LoadedSample) => {
    const compiler = await Compiler.open(twin.crate, "The sample", { ...options, codegen: true });
    compilers.push(compiler);
    return toReducible(compiler, twin, sample.cases[0] ?? "", proof);
  };
  try {
    const [planted, sound] = [await open(whole.planted), await open(whole.sound)];
    const cuts = await reduceLevels(sample, planted, sound, { withFileLevel: levels.includes("file") });
    for (const { level, sides } of cuts)
      if (levels.includes(level)) made.set(level, await finishTwins(whole, sides));
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
    onFailure(error);
  } finally {
    for (const compiler of compilers) await compiler.close();
  }
  return made;
}
