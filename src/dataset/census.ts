import { groupBy } from "../platform/index.ts";
import { type Case, type Dataset, LEVELS, listSampleCases, type Sample } from "./sample.ts";

export type Frequencies = readonly (readonly [name: string, count: number])[];

/** The most frequent first. */
export function tally(names: readonly string[]): Frequencies {
  const counts = new Map<string, number>();
  for (const name of names.toSorted()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

/** A field that the catalog adds to its cases, and that other datasets lack. */
export function readExtra(
  { extra }: Case,
  name: "advisory" | "license" | "reason" | "witness" | "unreproducible",
): string | undefined {
  const value = extra?.[name];
  return typeof value === "string" ? value : undefined;
}

/** Counts of what the samples hold. A dataset's other cases, which a filter left without one, don't count. */
export function takeCensus(dataset: Pick<Dataset, "cases" | "samples">) {
  const { samples } = dataset;
  const cases = [...new Set(samples.flatMap((sample) => listSampleCases(dataset, sample)))];
  const byCrate = groupBy(cases, ({ crate }) => (crate ? [crate] : []));
  // A label has one id in all the samples of a release, whose cases the crate level lists.
  const byCase = groupBy(samples, (sample) => sample.cases);
  const releaseOf = ({ cases: [first = ""] }: Sample) =>
    byCase.get(first)?.find(({ level }) => level === "crate")?.cases[0] ?? first;
  const sourcesOf = (kind: "lines" | "functions") => {
    const labels = samples.flatMap((sample) =>
      sample[kind].map(({ id, source = "not stated" }) => [`${releaseOf(sample)} ${id}`, source] as const),
    );
    return tally([...new Map(labels).values()]);
  };
  const cwesOf = ({ id, cwes }: Case) =>
    cwes.length > 0 ? cwes : [...new Set(byCase.get(id)?.flatMap((one) => one.cwes))];
  return {
    cases,
    crates: [...byCrate.keys()],
    samples: samples.length,
    patched: samples.filter(({ vulnerable }) => !vulnerable).length,
    years: tally(cases.flatMap(({ year }) => year?.toString() ?? [])).toSorted(([a], [b]) =>
      a < b ? -1 : 1,
    ),
    cwes: tally(cases.flatMap(cwesOf)),
    levels: LEVELS.map((level) => {
      const own = samples.filter((sample) => sample.level === level);
      const [vulnerable, patched] = [
        own.filter((one) => one.vulnerable),
        own.filter((one) => !one.vulnerable),
      ];
      const held = (list: typeof own) => new Set(list.flatMap((sample) => sample.cases)).size;
      return {
        level,
        vulnerable: vulnerable.length,
        patched: patched.length,
        cases: held(vulnerable),
        twinned: held(patched),
      };
    }),
    lines: sourcesOf("lines"),
    items: sourcesOf("functions"),
    witnesses: tally(cases.flatMap((one) => readExtra(one, "witness") ?? [])),
    /** Of each crate. One that changed its licence counts under both. */
    licences: tally(
      [...byCrate.values()].flatMap((own) => [
        ...new Set(own.map((one) => normalLicence(readExtra(one, "license") ?? "not stated"))),
      ]),
    ),
  };
}
export type Census = ReturnType<typeof takeCensus>;

/** The order of alternatives means nothing. */
function normalLicence(expression: string): string {
  return /[()]| AND /.test(expression)
    ? expression
    : expression
        .split(/\s*\/\s*| OR /)
        .sort()
        .join(" OR ");
}
