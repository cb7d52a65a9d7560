import { digestOfJson, groupBy, memoize } from "../platform/index.ts";
import { digestOfCrate } from "../rust/index.ts";
import { readExtra } from "./census.ts";
import { mutationHistory } from "./history.ts";
import { type Case, type Dataset, type Fix, type Fixes, listSampleCases, type Sample } from "./sample.ts";

export function digestOfFix({ crates, oldNames }: Fix): string {
  return digestOfJson([crates.map(digestOfCrate), [...oldNames]]);
}

/** The fix of a sample that has since been renamed. `oldNames` leads from its new names to those it had before. */
export function followNames(fix: Fix, oldNames: ReadonlyMap<string, string> = new Map()): Fix {
  const chained = [...oldNames].map(([now, before]) => [now, fix.oldNames.get(before) ?? before] as const);
  return { ...fix, oldNames: new Map([...fix.oldNames, ...chained]) };
}

/**
 * The fixes that a dataset's own patched samples give: the twin, and the crate level of the same cases. A patched
 * sample that is the twin of only some of the cases may still hold the others, so it is no fix.
 */
export function findFixesAmongTwins(dataset: Pick<Dataset, "information" | "samples" | "load">): Fixes {
  // Twins that were mutated apart share their new names only where they share their code.
  const isMutated = mutationHistory(dataset).length > 0;
  const levelsOf = ({ level }: Sample) => new Set(isMutated ? [level] : [level, "crate"]);
  const patched = memoize(() =>
    groupBy(dataset.samples, ({ vulnerable, level, cases }) =>
      vulnerable ? [] : cases.map((id) => `${level} ${id}`),
    ),
  );
  const listTwins = (sample: Sample) =>
    [...levelsOf(sample)].flatMap(
      (level) =>
        patched()
          .get(`${level} ${sample.cases[0]}`)
          ?.find(({ cases }) => sample.cases.every((id) => cases.includes(id))) ?? [],
    );
  return {
    has: (sample) => sample.vulnerable && listTwins(sample).length > 0,
    load: async (sample) => ({
      crates: await Promise.all(listTwins(sample).map((twin) => dataset.load(twin))),
      oldNames: new Map(),
      witnesses: new Map(),
    }),
  };
}

/** Why the judge cannot count a test of this bug. Only a catalog knows; elsewhere every bug with a fix is tried. */
const explainUnreproducibleCase = (bug: Case) => readExtra(bug, "unreproducible");

/** Why no test of this sample could be counted, if so. One bug that the judge can show is enough. */
export function explainUnreproducible(dataset: Dataset, sample: Sample): string | undefined {
  if (!sample.vulnerable) return "It is patched.";
  if (!dataset.fixes?.has(sample)) return "It has no fix to compare with.";
  const reasons = listSampleCases(dataset, sample).map(explainUnreproducibleCase);
  return reasons.includes(undefined) || reasons.length === 0 ? undefined : [...new Set(reasons)].join(" ");
}
