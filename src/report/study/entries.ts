import type { PlantedFault, Protocol } from "../../dataset/index.ts";
import { onceEach } from "../../platform/index.ts";
import type { AttemptRow, MissingAttempt, PlannedAttempt } from "../../run/index.ts";
import { findTask, type LeftOutSample, type TaskName } from "../../tasks/index.ts";

/** What identifies an entry of a study, without its attempts. */
export interface EntryHead {
  /** Unique in the study, and safe in a URL or a file name. */
  readonly id: string;
  /** The same on each split. The run's name is added where two entrants would otherwise share one. */
  readonly name: string;
  /** The name of a run in `Study.runs`. */
  readonly run: string;
  readonly task: TaskName;
  /** What the prompts said of each sample. */
  readonly hint?: string;
  readonly agent: string;
  readonly model: string | null;
  readonly split: string;
  /** Two entries with the same value saw the same bytes. */
  readonly splitDigest: string;
  readonly seed: number;
  readonly epochs: number;
  /** Unique in the study. Runs share one if they agree on every sample that both have. */
  readonly dataset: string;
  /** Its bugs are planted. Those of one dataset all are, or none. */
  readonly planted?: true;
  readonly shownUnder: Protocol;
  readonly hasSource: boolean;
  /** Worked out for the report, so it has no attempt files. */
  readonly isBaseline: boolean;
}

/** For each setting that shaped an entry's attempts, by its flag, a digest of its value. */
export type ConditionDigests = Readonly<Record<string, string>>;

/** The condition that is no setting: a run can be graded again. */
export const GRADER = "their judge's version or toolchain";

/** One entrant on one split of one run. It is finished if it has no gaps. */
export interface Entry extends EntryHead {
  readonly conditions: ConditionDigests;
  readonly splitVersion: number;
  /** The `splitDigest` of each split of this name that shows one of these samples in other bytes. */
  readonly otherMutants: readonly string[];
  readonly rows: readonly AttemptRow[];
  readonly gaps: readonly MissingAttempt[];
}

export interface StudyRun {
  /** The shortest end of its path that is unique in the study. */
  readonly name: string;
  /** As the user gave it. */
  readonly folder: string;
  readonly created: string;
  readonly promptName: string;
  readonly asksForCwes: boolean;
  /** The selected samples that its task cannot use. */
  readonly leftOut?: readonly LeftOutSample[];
  /** What the run paid for attempts that left no readable record, as after a kill. It is in no entry. */
  readonly unrecorded: { readonly tokens: number; readonly cost: number | null };
}

/** One bug of one of a study's datasets. */
export interface StudyCase {
  readonly dataset: string;
  readonly id: string;
  readonly crate: string;
  /** Its own, where a sample has those of all its cases. */
  readonly cwes: readonly string[];
  /** YYYY-MM-DD, or YYYY where only the year is known. */
  readonly date: string | null;
  readonly labelSource: string;
  readonly advisory?: string;
  /** As the dataset gives it, so it may be empty or no web address. */
  readonly link: string;
  /** What the bug is, in a sentence. */
  readonly reason?: string;
  /** Its summary is the `reason`. */
  readonly planted?: Omit<PlantedFault, "summary">;
}

/** Plain data: it survives JSON, and holds no answer, trajectory or source. */
export interface Study {
  readonly runs: readonly StudyRun[];
  readonly entries: readonly Entry[];
  readonly cases?: readonly StudyCase[];
  /** If it holds only some of its runs' attempts, as a site may, the filters that chose them. */
  readonly filters?: string;
}

const indexCases = onceEach(
  (cases: readonly StudyCase[]) => new Map(cases.map((one) => [`${one.dataset}\n${one.id}`, one])),
);

export const findCase = ({ cases }: Study, { dataset }: Pick<EntryHead, "dataset">, id: string) =>
  cases && indexCases(cases).get(`${dataset}\n${id}`);

export function toEntryHead(entry: Entry): EntryHead {
  const { rows, gaps, conditions, splitVersion, otherMutants, ...head } = entry;
  return head;
}

export function listPlanned({ rows, gaps }: Entry): PlannedAttempt[] {
  return [...rows, ...gaps];
}

export function canScore(
  { task, hasSource }: Pick<EntryHead, "task" | "hasSource">,
  protocol: Protocol,
): boolean {
  const { protocols, needsSource } = findTask(task).scoring;
  return protocols.includes(protocol) && (hasSource || !needsSource.includes(protocol));
}

/** The names of the conditions that do not have one value wherever they apply. */
export function differingConditions(all: readonly ConditionDigests[]): string[] {
  const names = new Set(all.flatMap(Object.keys));
  return [...names].filter((name) => new Set(all.flatMap((one) => one[name] ?? [])).size > 1);
}

/** Why entries of one split saw different mutants of a sample, if they did. */
export function whyMutantsDiffer(entries: readonly Entry[]): string | undefined {
  if (entries.some(({ split }) => split === "vanilla" || split !== entries[0]?.split)) return undefined;
  const versions = [...new Set(entries.map(({ splitVersion }) => splitVersion))].sort((a, b) => a - b);
  if (versions.length > 1) return `they ran on versions ${versions.join(" and ")} of the split`;
  if (new Set(entries.map(({ seed }) => seed)).size > 1) return "their seeds differ";
  const differ = entries.some((a) => entries.some((b) => a.otherMutants.includes(b.splitDigest)));
  return differ ? "one seed gave other bytes, as with another compiler or release of mizan" : undefined;
}
