import {
  filterSamples,
  isInDateRange,
  LEVELS,
  type Protocol,
  type ReportFilters,
  type SampleFacts,
  SUITE_NAMES,
} from "../../dataset/index.ts";
import { TASK_NAMES, type TaskName } from "../../tasks/index.ts";
import { type Entry, type EntryHead, listPlanned, type Study } from "./entries.ts";

export const BUG_ORIGINS = ["real", "planted"] as const;
type BugOrigin = (typeof BUG_ORIGINS)[number];

const findOrigin = ({ planted }: EntryHead): BugOrigin => (planted ? "planted" : "real");

/** What a reader has chosen to see. An absent or empty list selects everything. */
export interface View extends ReportFilters {
  readonly task?: TaskName;
  /** Without it, both: each in tables of its own. */
  readonly bugs?: BugOrigin;
  readonly splits?: readonly string[];
  /** Each is an entrant's name, its model or its agent. Baselines stay. */
  readonly models?: readonly string[];
  /** The one to score under. Without it, the one that each run was shown under. */
  readonly protocol?: Protocol;
}

const allows = <T>(wanted: readonly T[] | undefined, own: readonly T[]) =>
  !wanted?.length || own.some((value) => wanted.includes(value));

export function listNames({ name, agent, model }: EntryHead): string[] {
  return model === null ? [name, agent] : [name, agent, model];
}

export function keepSamples(entry: Entry, keep: (facts: SampleFacts) => boolean): Entry {
  return { ...entry, rows: entry.rows.filter(keep), gaps: entry.gaps.filter(keep) };
}

function filterEntry(entry: Entry, view: View): Entry {
  // In a dataset's filters, an empty list selects nothing.
  const orAll = <T>(list?: readonly T[]) => (list?.length ? list : undefined);
  const filters = { ...view, levels: orAll(view.levels), cases: orAll(view.cases), cwes: orAll(view.cwes) };
  if (describeFilters({ ...view, models: undefined }) === "") return entry;
  const samples = new Map(listPlanned(entry).map(({ epoch, ...facts }) => [facts.sample, facts]));
  const kept = filterSamples([...samples.values()], filters);
  return keepSamples(entry, ({ sample }) => kept.has(sample));
}

/** The entries in view, each with only the attempts in view. One with none left is dropped. */
export function selectEntries({ entries }: Study, view: View): Entry[] {
  return entries
    .filter(({ task }) => task === (view.task ?? task))
    .filter((entry) => !view.bugs || findOrigin(entry) === view.bugs)
    .filter((entry) => allows(view.splits, [entry.split]))
    .filter((entry) => entry.isBaseline || allows(view.models, listNames(entry)))
    .map((entry) => filterEntry(entry, view))
    .filter(({ rows, gaps }) => rows.length + gaps.length > 0);
}

/** What a view leaves in, as in "suite quick; level file, function". A table names its task, split and protocol itself. */
export function describeFilters(view: View): string {
  const { suite, levels, cases, samples, year, cwes, since, until, witnessed, vulnerableOnly, limit } = view;
  const named = {
    suite,
    partition: view.partition,
    level: levels,
    case: cases,
    sample: samples,
    year,
    CWE: cwes,
    since,
    until,
    model: view.models,
  };
  return [
    ...Object.entries(named).map(
      ([name, value = []]) => String(value) && `${name} ${[value].flat().join(", ")}`,
    ),
    witnessed && "witnessed",
    vulnerableOnly && "vulnerable only",
    limit !== undefined && `at most ${limit} samples`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** How many samples `skipUndated` leaves out, for whoever sets it to say. */
export function countUndated(study: Study, view: View): number {
  const { year, since, until, ...rest } = view;
  const slots = year || since || until ? selectEntries(study, rest).flatMap(listPlanned) : [];
  return new Set(
    slots.filter(({ date }) => isInDateRange(date, view) === undefined).map(({ sample }) => sample),
  ).size;
}

const distinct = <T>(values: readonly T[]) => [...new Set(values)];
export const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** What each filter can be set to. */
export function listChoices({ entries }: Study) {
  const slots = entries.flatMap(listPlanned);
  const splits = distinct(entries.map(({ split }) => split));
  return {
    tasks: TASK_NAMES.filter((name) => entries.some(({ task }) => task === name)),
    bugs: BUG_ORIGINS.filter((origin) => entries.some((entry) => findOrigin(entry) === origin)),
    splits: splits.sort((a, b) => Number(b === "vanilla") - Number(a === "vanilla")),
    models: distinct(entries.filter(({ isBaseline }) => !isBaseline).map(({ name }) => name)),
    levels: LEVELS.filter((level) => slots.some((slot) => slot.level === level)),
    suites: SUITE_NAMES.filter((name) => slots.some(({ suites }) => suites.includes(name))),
    years: distinct(slots.flatMap(({ date }) => date?.slice(0, 4) ?? [])).sort(),
    cwes: distinct(slots.flatMap(({ cwes }) => cwes)).sort(inNaturalOrder),
    cases: distinct(slots.flatMap(({ cases }) => cases)).sort(inNaturalOrder),
    dates: distinct(slots.flatMap(({ date }) => date ?? [])).sort(),
  };
}
