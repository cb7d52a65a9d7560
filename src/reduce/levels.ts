/**
 * Chooses what the file and function levels of some cases keep, and reduces both twins to that.
 *
 * Say vuln-1 is in `push`, and vuln-2 is in `grow`, which `push` calls. The reduction for vuln-2 keeps `grow`,
 * what its witness needs, and a few decoys. That for vuln-1 cannot do without `grow`, so it keeps all of vuln-2
 * too, and is a sample of both. A reduction that keeps the whole crate, or what another keeps, is no new sample.
 */
import type { Sample } from "../dataset/index.ts";
import { type Files, memoize, unknownName } from "../platform/index.ts";
import { type Compiler, type ItemNode, isItem, loadParser, type Unit } from "../rust/index.ts";
import { findCallers } from "./dead-code.ts";
import { decoyOrder, pickDecoys } from "./decoys.ts";
import { CrateItems } from "./graph/outline.ts";
import type { Reduced } from "./output/finish.ts";
import { Reducer } from "./reducer.ts";
import { findLineItems, findRoots, type ReducedLevel } from "./roots.ts";
import type { TestCrate } from "./trials/test-crates.ts";
import { counterparts, isChanged, reduceTogether } from "./twins.ts";

/** Changing one of these, or how reduction works, calls for a new `version`: every recipe is then reduced again. */
export const REDUCTION = { version: 1, decoys: 3, seed: 0, budget: 6 } as const;

/** One twin at crate level, ready to be reduced. */
export interface Reducible {
  readonly reducer: Reducer;
  /** The programs of each case's witness. */
  readonly witnesses: ReadonlyMap<string, readonly TestCrate[]>;
  /** The cases whose programs tell the twins apart. */
  readonly witnessed: readonly string[];
}

/** `compiler` holds `files`, built with `codegen`, and `library` is the unit that the witnesses use. */
export async function openReducible(
  compiler: Compiler,
  files: Files,
  library: Unit,
  cases: Omit<Reducible, "reducer">,
  onProgress?: (text: string) => void,
): Promise<Reducible> {
  const outline = new CrateItems(files, [library], await loadParser());
  const testCrates = [...cases.witnesses.values()].flat();
  return { reducer: await Reducer.open(compiler, outline, testCrates, onProgress), ...cases };
}

/** Twins at one level. */
export interface ReducedTwins {
  readonly level: ReducedLevel;
  /** First the cases that it was cut for, then the others that survive in it. */
  readonly cases: readonly string[];
  /** The vulnerable one, then the patched one if there is such a release. */
  readonly sides: readonly Reduced[];
  /** Cases whose code is the same in both twins, with no witness to show that the fix is there. */
  readonly unfixed: readonly string[];
}

interface LevelOptions {
  readonly noDecoys?: readonly string[];
  readonly withFileLevel?: boolean;
  readonly onProgress?: (text: string) => void;
}

type CaseLabels = Pick<Sample, "cases" | "lines" | "functions">;

/** What one case keeps at each level. */
interface CaseRoots extends Record<ReducedLevel, ItemNode[]> {
  readonly id: string;
  readonly files: readonly string[];
  readonly labelled: readonly ItemNode[];
}

/** What all the reductions of two twins share. */
interface Releases {
  readonly vulnerable: Reducible;
  readonly patched: Reducible | undefined;
  /** Each item's counterpart in the other release. */
  readonly pairs: ReadonlyMap<ItemNode, ItemNode>;
  readonly decoys: readonly ItemNode[];
  readonly cases: readonly CaseRoots[];
  reduce(level: ReducedLevel, cases: readonly CaseRoots[]): Promise<Reduced[]>;
}

async function findCaseRoots(reducer: Reducer, labels: CaseLabels, id: string): Promise<CaseRoots> {
  const lines = [...labels.lines, ...labels.functions]
    .filter(({ cases }) => cases?.includes(id))
    .flatMap(({ file, spans = [] }) => spans.map(([line]) => ({ file, line })));
  const labelled = lines.flatMap((line) => findLineItems(reducer.outline, line));
  return { id, files: lines.map(({ file }) => file), labelled, ...(await findRoots(reducer, lines)) };
}

const listTestCrates = ({ witnesses }: Reducible, cases: readonly CaseRoots[]) =>
  cases.flatMap(({ id }) => witnesses.get(id) ?? []);

function chooseRoots(
  { vulnerable, decoys }: Releases,
  level: ReducedLevel,
  cases: readonly CaseRoots[],
): ItemNode[] {
  const { reducer } = vulnerable;
  const needed = [
    ...cases.flatMap((one) => one.function),
    ...reducer.neededBy(listTestCrates(vulnerable, cases)),
  ];
  // Half of twice the number, so that a crate with few other functions still loses half of them.
  const spare = pickDecoys(reducer.graph, decoys, needed, 2 * REDUCTION.decoys);
  return [...needed, ...cases.flatMap((one) => one[level]), ...spare.slice(0, Math.floor(spare.length / 2))];
}

/** The patched release follows the vulnerable one. Of its own it keeps only what the fix added to a labelled file. */
async function reduceTwins(
  releases: Releases,
  level: ReducedLevel,
  cases: readonly CaseRoots[],
  callers: readonly ItemNode[] = [],
): Promise<Reduced[]> {
  const { vulnerable, patched, pairs } = releases;
  const roots = [...chooseRoots(releases, level, cases), ...callers];
  const goals = [{ reducer: vulnerable.reducer, roots, testCrates: listTestCrates(vulnerable, cases) }];
  if (patched) {
    const files = level === "file" ? cases.flatMap((one) => one.files) : [];
    const own = patched.reducer.outline.nodes.filter((node) => isItem(node) && files.includes(node.file));
    goals.push({ reducer: patched.reducer, roots: own, testCrates: listTestCrates(patched, cases) });
  }
  const sides = await reduceTogether(goals, pairs, REDUCTION.budget);
  const more = await findCallers(
    sides[0] as Reduced,
    cases.flatMap(({ labelled }) => labelled),
  );
  const isSettled = more.length === 0 || callers.length >= REDUCTION.budget;
  return isSettled ? sides : reduceTwins(releases, level, cases, [...callers, ...more]);
}

/** A case that survives in part is made whole, so that its labels and its witness hold in the sample. */
async function reduceWithSurvivors(
  releases: Releases,
  level: ReducedLevel,
  cases: readonly CaseRoots[],
): Promise<{ cases: readonly CaseRoots[]; sides: Reduced[] } | undefined> {
  const { graph, outline } = releases.vulnerable.reducer;
  const findSurvivors = (kept: ReadonlySet<ItemNode>) =>
    releases.cases.filter((one) => cases.includes(one) || one.labelled.some((node) => kept.has(node)));
  const isWhole = (kept: ReadonlySet<ItemNode>) =>
    [...kept].filter(isItem).length === outline.nodes.filter(isItem).length;
  // The graph alone may show that compiling would be in vain.
  const least = graph.closure(chooseRoots(releases, level, cases));
  const isInVain = isWhole(least) || findSurvivors(least).length > cases.length;
  const sides = isInVain ? [] : await releases.reduce(level, cases);
  const kept = sides[0]?.selection.kept ?? least;
  if (findSurvivors(kept).length > cases.length)
    return reduceWithSurvivors(releases, level, findSurvivors(kept));
  return isWhole(kept) ? undefined : { cases, sides };
}

function isUnfixed({ vulnerable, patched, pairs }: Releases, { id, function: roots }: CaseRoots): boolean {
  if (!patched || vulnerable.witnessed.includes(id)) return false;
  const there = patched.reducer.graph.closure(roots.flatMap((node) => pairs.get(node) ?? []));
  return ![...vulnerable.reducer.graph.closure(roots), ...there].some((node) => isChanged(node, pairs));
}

/**
 * Cuts twins to the function level, and to the file level where that keeps more. `whole` is the vulnerable one at
 * crate level.
 */
export async function reduceLevels(
  whole: CaseLabels,
  vulnerable: Reducible,
  patched: Reducible | undefined,
  { noDecoys = [], withFileLevel = true, onProgress }: LevelOptions = {},
): Promise<ReducedTwins[]> {
  const { graph, outline } = vulnerable.reducer;
  const pairs = patched ? counterparts(outline, patched.reducer.outline) : new Map<ItemNode, ItemNode>();
  const names = outline.nodes.concat(patched?.reducer.outline.nodes ?? []).map(({ name }) => name);
  for (const name of noDecoys)
    if (!names.includes(name)) throw unknownName("function in no_decoys", name, names);
  const isBarred = (node: ItemNode) =>
    [...graph.closure([node]), ...(patched?.reducer.graph.closure([pairs.get(node) ?? node]) ?? [])].some(
      ({ name }) => noDecoys.includes(name),
    );
  const isEligible = (node: ItemNode) =>
    (!patched || pairs.has(node)) && !(noDecoys.length > 0 && isBarred(node));
  const decoys = decoyOrder(graph, REDUCTION.seed, isEligible);
  const all: CaseRoots[] = [];
  for (const id of whole.cases) all.push(await findCaseRoots(vulnerable.reducer, whole, id));
  const reduce: Releases["reduce"] = memoize(
    (level, cases) => {
      onProgress?.(`Reducing ${cases.map(({ id }) => id).join(", ")} at ${level} level.`);
      return reduceTwins(releases, level, cases);
    },
    (level, cases) => [level, ...cases.map(({ id }) => id)].join(),
  );
  const releases: Releases = { vulnerable, patched, pairs, decoys, cases: all, reduce };

  const byKeptItems = new Map<string, ReducedTwins & { readonly cutFor: string[] }>();
  const levels: ReducedLevel[] = withFileLevel ? ["function", "file"] : ["function"];
  for (const level of levels) {
    for (const one of all) {
      const { cases, sides } = (await reduceWithSurvivors(releases, level, [one])) ?? {};
      if (!cases || !sides) continue;
      const key = outline.nodes
        .map((node) => Number(isItem(node) && sides[0]?.selection.kept.has(node)))
        .join("");
      const unfixed = cases.filter((other) => isUnfixed(releases, other)).map(({ id }) => id);
      const cut = byKeptItems.get(key) ?? {
        level,
        sides,
        cases: cases.map(({ id }) => id),
        cutFor: [],
        unfixed,
      };
      if (cut.level === level) cut.cutFor.push(one.id);
      byKeptItems.set(key, cut);
    }
  }
  return [...byKeptItems.values()].map(({ cutFor, cases, ...cut }) => ({
    ...cut,
    cases: [...new Set([...cutFor, ...cases])],
  }));
}
