import { InputError, unknownName } from "../../platform/index.ts";
import type { Dataset, Level } from "../sample.ts";
import { drawSamples } from "./draw.ts";
import { listSampleFacts, normalCwe, type SampleFacts } from "./facts.ts";
import { findPartition, type Partition } from "./partitions.ts";
import type { Suite } from "./suites.ts";

/** Which samples to take. A sample must pass every filter that is given. */
export interface Filters {
  /** Selects every sample that holds one of its cases. */
  readonly suite?: Suite;
  /** Selects by crate, in the same way in every dataset and under every seed. */
  readonly partition?: Partition;
  readonly levels?: readonly Level[];
  /** Selects every sample that holds one of these cases. */
  readonly cases?: readonly string[];
  /** The ids of samples. Their twins come only if they are listed too. */
  readonly samples?: readonly string[];
  readonly year?: number;
  readonly cwes?: readonly string[];
  /** YYYY-MM-DD; that day is included. */
  readonly since?: string;
  /** Selects every sample that holds a case with a witness, and its twin. */
  readonly witnessed?: boolean;
  readonly vulnerableOnly?: boolean;
  /** At most this many samples: twins, drawn across crates. A larger limit includes a smaller one. */
  readonly limit?: number;
  /** Decides what `limit` draws. Without it, the seed of the run or the mutation, or else 42. */
  readonly seed?: number;
}

/** The filters of a report, which can also close the range of dates. */
export interface ReportFilters extends Filters {
  /** YYYY-MM-DD; that day is included. */
  readonly until?: string;
  /** Leaves out a sample that `year`, `since` or `until` cannot place. Without it, such a sample is an error. */
  readonly skipUndated?: boolean;
}

/** Undefined if the date is too vague to tell: there is none, or it is a year that the range cuts. */
export function isInDateRange(
  date: string | null,
  { year, since, until }: ReportFilters,
): boolean | undefined {
  if (date === null) return year || since || until ? undefined : true;
  if (year !== undefined && !date.startsWith(String(year))) return false;
  const [first, last] = date.includes("-") ? [date, date] : [`${date}-01-01`, `${date}-12-31`];
  if ((since && last < since) || (until && first > until)) return false;
  return (since && first < since) || (until && last > until) ? undefined : true;
}

function passesFilters(facts: SampleFacts, filters: ReportFilters): boolean {
  const { suite, partition, levels, cwes, year, since, until, witnessed, vulnerableOnly } = filters;
  const passesOthers =
    (!suite || facts.suites.includes(suite)) &&
    (!levels || levels.includes(facts.level)) &&
    (!partition || findPartition(facts.crate) === partition) &&
    (!cwes || cwes.some((cwe) => facts.cwes.includes(normalCwe(cwe)))) &&
    (!witnessed || facts.witnessed) &&
    (!vulnerableOnly || facts.vulnerable);
  if (!passesOthers) return false;
  const isInRange = isInDateRange(facts.date, filters);
  if (isInRange !== undefined || filters.skipUndated) return isInRange === true;
  const range = Object.entries({ year, since, until })
    .flatMap(([flag, value]) => (value ? `--${flag} ${value}` : []))
    .join(" ");
  const problem = facts.planted
    ? "is planted, and so has no date. Drop that filter or, in a report, add --bugs real."
    : facts.date === null
      ? 'has no date. Add a "date" to its case, or select with --vuln-ids.'
      : `has only a year, ${facts.date}. Add a "date" to its case, or filter by whole years.`;
  throw new InputError(`${range} cannot place ${facts.sample}, which ${problem}`);
}

/** The ids of the samples that pass every filter. Datasets and reports are both filtered here. */
export function filterSamples(samples: readonly SampleFacts[], filters: ReportFilters): Set<string> {
  const [listed, cases] = [filters.samples, filters.cases].map((ids) => ids && new Set(ids));
  const passing = samples.filter(
    (facts) =>
      listed?.has(facts.sample) !== false &&
      (!cases || facts.cases.some((id) => cases.has(id))) &&
      passesFilters(facts, filters),
  );
  if (filters.limit !== undefined) return drawSamples(passing, filters.limit, filters.seed);
  return new Set(passing.map(({ sample }) => sample));
}

export function requireKnown(what: string, typed: readonly string[], known: readonly string[]): void {
  const names = new Set(known);
  const stranger = typed.find((name) => !names.has(name));
  if (stranger !== undefined) throw unknownName(what, stranger, known);
}

/** The dataset with only the samples that pass every filter. Selecting none is an error. */
export function select(dataset: Dataset, filters: Filters): Dataset {
  const { cases, cwes, witnessed } = filters;
  const isFiltered = Object.values({ ...filters, seed: undefined }).some((value) => value !== undefined);
  if (!isFiltered && dataset.samples.length > 0) return { ...dataset };
  const facts = listSampleFacts(dataset);
  requireKnown("case", cases ?? [], [
    ...dataset.cases.keys(),
    ...dataset.samples.flatMap((sample) => sample.cases),
  ]);
  requireKnown(
    "sample",
    filters.samples ?? [],
    facts.map(({ sample }) => sample),
  );
  if (cwes)
    requireKnown(
      "CWE",
      cwes.map(normalCwe),
      facts.flatMap((own) => own.cwes),
    );
  if (witnessed && ![...dataset.cases.values()].some(({ extra }) => extra?.witness !== undefined)) {
    throw new InputError(
      "--witnessed needs a dataset that names its cases' witnesses, as the catalog and its checkouts do. Drop the flag.",
    );
  }
  const kept = filterSamples(facts, filters);
  const samples = dataset.samples.filter(({ id }) => kept.has(id));
  if (samples.length === 0) {
    const present = [...new Set(dataset.samples.map(({ level }) => level))].join(", ");
    const crates = filters.partition ? `; crates: ${new Set(facts.map(({ crate }) => crate)).size}` : "";
    throw new InputError(
      dataset.samples.length === 0
        ? "The dataset has no samples."
        : `The filters select none of the ${dataset.samples.length} samples (levels: ${present}${crates}). Loosen or drop one.`,
    );
  }
  return { ...dataset, samples };
}
