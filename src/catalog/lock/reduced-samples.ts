import { SIDES } from "../../dataset/index.ts";
import { digestOfJson, getFileText } from "../../platform/index.ts";
import {
  allowingDeadCode,
  checkedLock,
  collectDemands,
  cutSources,
  openReducible,
  prunedManifest,
  REDUCTION,
  type Reduced,
  type ReducedTwins,
  type Reducible,
  reduceLevels,
  type TestCrate,
  withFewestDependencies,
  withPackages,
} from "../../reduce/index.ts";
import {
  applyEdits,
  Compiler,
  codeTokens,
  type Edit,
  originalSpan,
  type WorkspaceOptions,
} from "../../rust/index.ts";
import { exportLines, linkArgs, listPrograms, type Witness } from "../../witness/index.ts";
import { findLibrary } from "../../witness/run/index.ts";
import { type Lock, type LockedSample, listAllSamples, type Samples } from "../recipe/lock-schema.ts";
import { digestOfRecipe, listCaseIds, type Recipe } from "../recipe/schema.ts";
import { toEdit } from "../replay.ts";
import { type TwinPlan, toChanges, withSharedComments } from "../twins/plan.ts";
import { addSample, buildCrate, type CargoLock, lockSample } from "./locked-sample.ts";

/** A release at crate level, whether or not that sample is left out. */
export interface CrateLevelSample {
  readonly plan: TwinPlan;
  readonly cargoLock: CargoLock;
  readonly sample: LockedSample;
}

const ofCases = (recipe: Recipe, witnesses: readonly Witness[]) =>
  witnesses.filter(({ id }) => listCaseIds(recipe).includes(id));

/** Covers all that decides the source of the smaller samples, which `lock` may hold too. */
export function digestOfReduction(recipe: Recipe, lock: Lock, witnesses: readonly Witness[]): string {
  const programs = ofCases(recipe, witnesses)
    .flatMap((witness) => SIDES.flatMap((side) => listPrograms(witness, side)))
    .map(({ witness, source, args, expected }) => [
      witness.id,
      codeTokens(source).map(({ text }) => text),
      args,
      expected,
      ...witness.exports,
    ]);
  const wholes = listAllSamples(lock)
    .filter(({ level }) => level === "crate")
    .map(({ digest }) => digest);
  const roots = recipe.cases.map(({ id, lines, items }) => [
    id,
    ...[lines, items].map((places) => places.map(({ file, line }) => [file, line])),
  ]);
  // A lock of format 1 covered the whole recipe.
  return digestOfJson([
    REDUCTION,
    lock.format === 1 ? digestOfRecipe(recipe) : roots,
    wholes,
    programs,
    ...recipe.build.no_decoys,
  ]);
}

/** The plan that also makes a reduction's edits, which refer to the crate-level text. */
function planAfter(plan: TwinPlan, reduced: Reduced, allowedLints: ReadonlySet<string>): TwinPlan {
  const { files, edits } = cutSources(reduced, allowedLints);
  const needed = withPackages(files, reduced.reducer.outline.files);
  const kept = Object.entries(plan.files).filter(([file]) => needed.has(file));
  const changes = kept.map(([file, earlier]) => {
    const edited = applyEdits(getFileText(plan.release, file) ?? "", earlier.map(toEdit));
    const later = (edits.get(file) ?? []).map((edit): Edit => ({ ...edit, ...originalSpan(edited, edit) }));
    return [file, toChanges([...earlier.map(toEdit), ...later])] as const;
  });
  return { ...plan, files: Object.fromEntries(changes) };
}

/** Whether twins have the same code, and so cannot have opposite verdicts. */
export function isOneProgram(plans: readonly TwinPlan[]): boolean {
  const codeOf = (plan: TwinPlan) =>
    digestOfJson(
      [...buildCrate(plan, Buffer.of()).files]
        .filter(([file]) => file.endsWith(".rs"))
        .map(([, content]) => codeTokens(content.toString()).map(({ text }) => text)),
    );
  return new Set(plans.map(codeOf)).size < plans.length;
}

async function lockTwins(
  recipe: Recipe,
  wholes: readonly CrateLevelSample[],
  cut: ReducedTwins,
  into: Samples,
): Promise<void> {
  const demands = await collectDemands(cut.sides);
  const twins = wholes.map((whole, at) => ({ ...whole, reduced: cut.sides[at] as Reduced }));
  const plans = withSharedComments(
    twins.map(({ plan, reduced }) => planAfter(plan, reduced, demands.allowedLints)),
  );
  const samples = await withFewestDependencies(demands, async (wanted) => {
    const checked: LockedSample[] = [];
    for (const [at, { cargoLock, reduced, plan: whole }] of twins.entries()) {
      const plan = {
        ...(plans[at] as TwinPlan),
        manifest: allowingDeadCode(prunedManifest(whole.manifest, wanted)),
      };
      const needed = await checkedLock(
        reduced.reducer.trials.compiler,
        buildCrate(plan, cargoLock.content).files,
      );
      checked.push(lockSample(recipe, plan, cut, cargoLock, needed));
    }
    return checked;
  });
  const unfixed = isOneProgram(plans) ? cut.cases : cut.unfixed;
  for (const sample of samples) addSample(recipe, into, sample, unfixed);
}

/** The file and function levels of a recipe. Each release is built and probed once, for all its cases. */
export async function reduceRecipe(
  recipe: Recipe,
  wholes: readonly CrateLevelSample[],
  witnesses: readonly Witness[],
  workspace: WorkspaceOptions,
  onProgress: (text: string) => void,
): Promise<Samples> {
  const compilers: Compiler[] = [];
  const open = async ({ plan, cargoLock, sample }: CrateLevelSample): Promise<Reducible> => {
    onProgress(`Building the ${plan.side} release.`);
    const crate = buildCrate(plan, cargoLock.content);
    const compiler = await Compiler.open(crate, sample.id, { ...workspace, codegen: true });
    compilers.push(compiler);
    const library = findLibrary(compiler);
    const testCrates = ofCases(recipe, witnesses).map((witness): [string, TestCrate[]] => [
      witness.id,
      listPrograms(witness, plan.side).map(({ source, args, expected, role }) => ({
        source,
        args: [...args, ...linkArgs(library, "rmeta")],
        additions: exportLines(witness),
        isRejected: expected === "rejected",
        name: `On the ${plan.side} release, the ${role} of ${witness.id}`,
      })),
    ]);
    const witnessed = witnesses.filter(({ oracle }) => oracle !== "none").map(({ id }) => id);
    return openReducible(
      compiler,
      crate.files,
      library,
      { witnesses: new Map(testCrates), witnessed },
      onProgress,
    );
  };
  try {
    const [vulnerable, patched] = wholes as [CrateLevelSample, CrateLevelSample?];
    const cuts = await reduceLevels(
      { ...vulnerable.sample.labels, cases: vulnerable.sample.cases },
      await open(vulnerable),
      patched && (await open(patched)),
      { noDecoys: recipe.build.no_decoys, onProgress },
    );
    const made: Samples = { samples: [], left_out: [] };
    for (const cut of cuts) {
      onProgress(`Finding the dependencies that ${cut.cases[0]} needs at ${cut.level} level.`);
      await lockTwins(recipe, wholes, cut, made);
    }
    return made;
  } finally {
    for (const compiler of compilers) await compiler.close();
  }
}
