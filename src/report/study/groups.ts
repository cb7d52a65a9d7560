import type { Protocol } from "../../dataset/index.ts";
import { counted, groupBy } from "../../platform/index.ts";
import { DEFAULT_TASK, describeLeftOut, findTask, type TaskName } from "../../tasks/index.ts";
import { formatCost, formatCount } from "../print/amounts.ts";
import {
  canScore,
  differingConditions,
  type Entry,
  type EntryHead,
  listPlanned,
  type Study,
  type StudyRun,
  whyMutantsDiffer,
} from "./entries.ts";
import { describeFilters, listChoices, selectEntries, type View } from "./view.ts";

/** What all the rows of one table have in common. */
export interface Setting {
  readonly task: TaskName;
  readonly hint?: string;
  readonly dataset: string;
  readonly planted?: true;
  readonly shownUnder: Protocol;
  readonly scoredUnder: Protocol;
}

export interface TableScope extends Setting {
  readonly split: string;
  readonly samples: number;
  readonly crates: number;
  /** The filters that chose its samples and entrants. It is empty if nothing was left out. */
  readonly filters: string;
  /** Sentences that belong under the table. */
  readonly notes: readonly string[];
}

/** Entries that may stand in one table: they met the same samples of the same split. */
export interface EntryGroup {
  readonly scope: TableScope;
  readonly entries: readonly Entry[];
}

export function resolveSetting({ task, hint, dataset, planted, shownUnder }: EntryHead, view: View): Setting {
  const scoredUnder = findTask(task).scoring.protocols.find((one) => one === view.protocol) ?? shownUnder;
  return { task, hint, dataset, ...(planted && { planted }), shownUnder, scoredUnder };
}

/** Entries that differ in this were asked different questions, and are never in one figure. */
export const keyOfSetting = ({ task, hint, dataset, shownUnder }: EntryHead) =>
  JSON.stringify([task, hint, dataset, shownUnder]);

const describeTask = ({ task, hint }: Pick<Setting, "task" | "hint">) =>
  `task ${task}${hint ? ` with the hint ${hint}` : ""}`;

export function describeSetting(setting: Setting): string {
  const { task, dataset, shownUnder, scoredUnder } = setting;
  if (task !== DEFAULT_TASK) return `${dataset}, ${describeTask(setting)}`;
  const protocol =
    shownUnder === scoredUnder
      ? `${shownUnder} protocol`
      : `shown under ${shownUnder}, scored under ${scoredUnder}`;
  return `${dataset}, ${protocol}`;
}

export function describeScope(scope: TableScope): string {
  return `${scope.split} split, ${counted(scope.samples, "sample")} of ${counted(scope.crates, "crate")} (${describeSetting(scope)})`;
}

const sampleIds = (entry: Entry) => [...new Set(listPlanned(entry).map(({ sample }) => sample))].sort();

function noteUnrecorded({ name, unrecorded: { tokens, cost } }: StudyRun): string | false {
  const amount = `${formatCount(tokens)} tokens${cost === null ? "" : ` (${formatCost(cost)})`}`;
  return (
    tokens > 0 &&
    `${name} also spent ${amount} on attempts that have no record, being under way or killed. No row includes that.`
  );
}

export const PLANTED_NOTE =
  "These bugs are planted, so their figures are not comparable with those of real ones.";

function listNotes(study: Study, entrants: readonly Entry[], { planted, scoredUnder }: Setting): string[] {
  const names = (entries: readonly Entry[]) => entries.map(({ name }) => name).join(", ");
  const unscored = entrants.filter((entry) => !canScore(entry, scoredUnder));
  const repeated = entrants.filter(({ epochs }) => epochs > 1);
  const withoutCwes = entrants.filter(({ run }) =>
    study.runs.some(({ name, asksForCwes }) => name === run && !asksForCwes),
  );
  const mutants = whyMutantsDiffer(entrants);
  const runs = study.runs.filter(({ name }) => entrants.some(({ run }) => run === name));
  const prompts = new Set(
    study.runs
      .filter(({ name }) => entrants.some(({ run, model }) => run === name && model !== null))
      .map(({ promptName }) => promptName),
  );
  const differing = differingConditions(entrants.map(({ conditions }) => conditions)).filter(
    (name) => name !== "--prompt" || prompts.size < 2,
  );
  return [
    planted === true && PLANTED_NOTE,
    differing.length > 0 && `The rows differ in ${differing.join(", ")}.`,
    prompts.size > 1 && `The rows had different prompts: ${[...prompts].join(", ")}.`,
    unscored.length > 0 &&
      `Left out, because blind scoring needs the source that their logs lack: ${names(unscored)}.`,
    mutants !== undefined && `The rows saw different mutants of these samples: ${mutants}.`,
    ...runs.map(noteUnrecorded),
    ...new Set(runs.flatMap(({ leftOut = [] }) => describeLeftOut(leftOut))),
    repeated.length > 0 &&
      `Each epoch's attempt counts: ${repeated.map(({ name, epochs }) => `${name} has ${epochs}`).join(", ")}.`,
    withoutCwes.length > 0 &&
      `The prompt asked for no CWE, so that figure says nothing: ${names(withoutCwes)}.`,
  ].filter((note) => note !== false);
}

/** One entrant's entries, one for each split. */
export type EntrantEntries = readonly [Entry, ...Entry[]];

/** A baseline is worked out for each set of samples. On each split its largest is kept, which pairs with most. */
export function groupByEntrant(entries: readonly Entry[]): EntrantEntries[] {
  return [...groupBy(entries, ({ name }) => [name]).values()].map((own) => {
    const bySize = own.toSorted((a, b) => b.rows.length - a.rows.length);
    return own.filter((entry) => entry === bySize.find(({ split }) => split === entry.split)) as [
      Entry,
      ...Entry[],
    ];
  });
}

/** A baseline does not stand beside a run of itself. */
export function listBaselinesBeside(entrants: readonly Entry[], entries: readonly Entry[]): Entry[] {
  return entries.filter(
    ({ isBaseline, agent }) => isBaseline && !entrants.some((other) => other.agent === agent),
  );
}

/** Of a table of these entrants, on the samples of `first`. */
export function buildScope(study: Study, view: View, first: Entry, entrants: readonly Entry[]): TableScope {
  const setting = resolveSetting(first, view);
  return {
    ...setting,
    split: first.split,
    samples: sampleIds(first).length,
    crates: new Set(listPlanned(first).map(({ crate }) => crate)).size,
    filters: [study.filters, describeFilters(view)].filter(Boolean).join("; "),
    notes: listNotes(study, entrants, setting),
  };
}

/** Vanilla first, and real before planted. Runs on different samples fall apart, until a filter leaves them the same ones. */
export function groupEntries(study: Study, view: View): EntryGroup[] {
  const { splits } = listChoices(study);
  const alike = groupBy(selectEntries(study, view), (entry) => [
    JSON.stringify([keyOfSetting(entry), entry.split, sampleIds(entry)]),
  ]);
  const groups = [...alike.values()].flatMap((entries) => {
    const entrants = entries.filter(({ isBaseline }) => !isBaseline);
    const [first] = entrants;
    if (!first) return [];
    const scope = buildScope(study, view, first, entrants);
    const scored = entrants.filter((entry) => canScore(entry, scope.scoredUnder));
    return { scope, entries: [...scored, ...groupByEntrant(listBaselinesBeside(entrants, entries)).flat()] };
  });
  const place = ({ split, planted }: TableScope) => 2 * splits.indexOf(split) + (planted ? 1 : 0);
  return groups.sort((a, b) => place(a.scope) - place(b.scope));
}
