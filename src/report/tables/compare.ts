import { realpathSync } from "node:fs";
import { isPlanted } from "../../dataset/index.ts";
import { counted, InputError } from "../../platform/index.ts";
import { diffSettings, listGrades, RunStore } from "../../run/index.ts";
import { type Dominant, type Paired, pairedDifferences } from "../../score/index.ts";
import { type AnyMetricId, listMetrics, summarize } from "../../tasks/index.ts";
import { checkView } from "../study/check-view.ts";
import { describeCitations, openCitations } from "../study/citations.ts";
import {
  canScore,
  type Entry,
  type EntryHead,
  GRADER,
  type Study,
  toEntryHead,
  whyMutantsDiffer,
} from "../study/entries.ts";
import { listBaselinesBeside, PLANTED_NOTE, resolveSetting, type Setting } from "../study/groups.ts";
import { computeFingerprint, datasetDifference } from "../study/same-dataset.ts";
import { openStudy } from "../study/study.ts";
import { selectEntries, type View } from "../study/view.ts";
import { buildSplitRow, listSeries, type SplitRow } from "./by-split.ts";
import { type SideOptions, type Sides, sidesAmong, sidesBetween } from "./sides.ts";

/** The two sides that `compare` sets against each other, and the samples that count. */
export interface CompareOptions extends SideOptions {
  readonly view?: View;
  /** Leaves the splits' seeds out of the citation. */
  readonly hideSeeds?: boolean;
}

export interface ComparedEntry extends EntryHead {
  readonly finished: boolean;
  readonly dominant: readonly Dominant[];
}

export interface Contrast extends Paired<AnyMetricId> {
  readonly first: ComparedEntry;
  readonly second: ComparedEntry;
}

/** The differences between two sides on the same samples, with their intervals. */
export interface Comparison extends Setting {
  /** False if a side has attempts that are missing or damaged. */
  readonly complete: boolean;
  readonly comparisons: readonly Contrast[];
  /** The paper's Table 9: each entrant's change from vanilla, when two were compared on it and on more. */
  readonly changes: readonly SplitRow[];
  readonly notes: readonly string[];
  /** Sentences with the catalog, the splits and the compiler. */
  readonly citation: string;
}

async function requireComparable(a: RunStore, b: RunStore): Promise<void> {
  if (a.task.name !== b.task.name) {
    throw new InputError(
      `Cannot compare runs of different tasks: ${a.folder} is of ${a.task.name} and ${b.folder} of ${b.task.name}. mizan report shows each in a table of its own.`,
    );
  }
  const [planted, ...more] = [a, b].filter((store) => isPlanted(store.firstSplit()));
  if (planted && more.length === 0) {
    throw new InputError(
      `Cannot compare planted bugs with real ones: of ${a.folder} and ${b.folder}, only ${planted.folder} is on planted bugs, so no sample pairs. mizan report shows them side by side.`,
    );
  }
  const [one, other] = [a.header.settings.protocol, b.header.settings.protocol];
  if (one !== other) {
    throw new InputError(
      `Cannot compare runs under different protocols: ${a.folder} was shown under ${one} and ${b.folder} under ${other}, so their agents saw different things. Run both with one --protocol.`,
    );
  }
  const difference = datasetDifference(await computeFingerprint(a), await computeFingerprint(b));
  if (!difference) return;
  throw new InputError(
    `Cannot compare runs of different datasets, ${a.folder} and ${b.folder}: ${difference}. Run both on one dataset; filters and --split may differ.`,
  );
}

function otherSettings(a: RunStore, b: RunStore): string[] {
  // The others say who the entrants are and which samples they met, which the tables show.
  const changes = diffSettings(a.header.settings, b.header.settings, ({ affects }) => affects !== "none");
  const names = changes.map(({ name }) => name);
  return names.length > 0 ? [`${a.folder} and ${b.folder} also differ in ${names.join(", ")}.`] : [];
}

function chooseSides(study: Study, folders: readonly string[], options: CompareOptions): Sides[] {
  const entries = selectEntries(study, options.view ?? {});
  if (folders.length !== 2) return sidesAmong(entries, options);
  const [first = [], second = []] = folders.map((folder) => {
    const run = study.runs.find((known) => realpathSync(known.folder) === realpathSync(folder))?.name;
    const own = entries.filter((entry) => entry.run === run && !entry.isBaseline);
    if (own.length === 0)
      throw new InputError(`The filters select no attempt of ${folder}. Loosen or drop one.`);
    const alike = entries.filter((entry) => own.some(({ splitDigest }) => splitDigest === entry.splitDigest));
    return [...own, ...listBaselinesBeside(own, alike)];
  });
  return sidesBetween(first, second, options);
}

function buildContrast([first, second]: Sides, setting: Setting): Contrast {
  const { scoredUnder } = setting;
  const sourceless = [first, second].find((entry) => !canScore(entry, scoredUnder));
  if (sourceless) {
    throw new InputError(
      `Scoring under the blind protocol needs source code, and ${sourceless.run} has none. Add --protocol paper, or import it again with --dataset.`,
    );
  }
  const sideOf = (entry: Entry, other: Entry): ComparedEntry => {
    const shared = new Set(other.rows.map(({ sample }) => sample));
    const { dominant } = summarize(
      listGrades(entry, scoredUnder).filter(({ sample }) => shared.has(sample)),
      setting,
    );
    return { ...toEntryHead(entry), finished: entry.gaps.length === 0, dominant };
  };
  const paired = pairedDifferences(
    listGrades(first, scoredUnder),
    listGrades(second, scoredUnder),
    listMetrics(setting),
  );
  return { first: sideOf(first, second), second: sideOf(second, first), ...paired };
}

function listChanges(sides: readonly Sides[], setting: Setting): SplitRow[] {
  const entries = [...new Set(sides.filter(([a, b]) => a.split === b.split).flat())];
  return listSeries(entries).map((series) => buildSplitRow(series, setting));
}

function listNotes(sides: readonly Sides[]): string[] {
  return [
    ...(sides[0]?.[0].planted ? [PLANTED_NOTE] : []),
    ...sides.flatMap((pair) => {
      const why = whyMutantsDiffer(pair);
      return why ? `The sides saw different mutants in ${pair[0].split}: ${why}.` : [];
    }),
    ...sides.flatMap(([a, b]) =>
      a.conditions[GRADER] === b.conditions[GRADER] ? [] : `The sides differ in ${GRADER}.`,
    ),
    ...sides.flat().flatMap(({ name, split, rows, gaps }) => {
      if (gaps.length === 0) return [];
      const damaged = gaps.filter(({ why }) => why === "damaged").map(({ reason }) => `Damaged: ${reason}`);
      return [
        `${name} is unfinished on ${split}, with ${rows.length} of ${counted(rows.length + gaps.length, "attempt")}.`,
        ...damaged,
      ];
    }),
  ];
}

/**
 * Paired differences, the second side less the first. Two folders are the two sides. One folder, or more
 * than two, are a pool from which the options choose.
 */
export async function compare(folders: readonly string[], options: CompareOptions = {}): Promise<Comparison> {
  const { view = {} } = options;
  const stores = folders.map((folder) => new RunStore(folder));
  const couples = stores.flatMap((a, at) => stores.slice(at + 1).map((b) => [a, b] as const));
  const baselines = stores
    .flatMap(({ task }) => task.baselines)
    .some((name) => name === options.first || name === options.second);
  const study = await openStudy(folders, { baselines });
  if (
    new Set(study.entries.map(({ task, dataset, shownUnder }) => `${task} ${shownUnder} ${dataset}`)).size > 1
  ) {
    for (const [a, b] of couples) await requireComparable(a, b);
  }
  checkView(study, view);
  const sides = chooseSides(study, folders, options);
  const [[some] = []] = sides;
  if (!some)
    throw new InputError("There is nothing to compare: both sides are the same entrant on the same split.");
  // The sides may differ in their hints, which the notes then say.
  const isOneHint = sides.flat().every(({ hint }) => hint === some.hint);
  const setting = { ...resolveSetting(some, view), hint: isOneHint ? some.hint : undefined };
  const comparisons = sides.map((pair) => buildContrast(pair, setting));
  if (comparisons.every(({ samples }) => samples === 0)) {
    throw new InputError(
      "The two sides have no scored sample in common, so there is nothing to pair. Run both on the same samples of one dataset.",
    );
  }
  const runOf = ({ folder }: RunStore) => study.runs.find((run) => run.folder === folder)?.name;
  const met = couples.filter((couple) =>
    sides.some((pair) => couple.every((store) => pair.some(({ run }) => run === runOf(store)))),
  );
  return {
    ...setting,
    complete: sides.flat().every(({ gaps }) => gaps.length === 0),
    comparisons,
    changes: listChanges(sides, setting),
    notes: [...new Set([...listNotes(sides), ...met.flatMap(([a, b]) => otherSettings(a, b))])],
    citation: describeCitations(sides.flat(), openCitations(study, options)),
  };
}
