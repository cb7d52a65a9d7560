// What may stay in a site that leaves something out. Any text that is not listed here is emptied.

import path from "node:path";
import type { TimedStep } from "../../models/index.ts";
import { keepTexts, type TextList } from "../../platform/index.ts";
import type { MissingAttempt } from "../../run/index.ts";
import { findTask } from "../../tasks/index.ts";
import { type Entry, listPlanned, type Study, type StudyRun } from "../study/entries.ts";
import type { AttemptData, Content } from "./data.ts";

export interface Publishing {
  readonly content: Content;
  readonly withUnexplained: boolean;
}

/** Whether the messages of errors may stay. They can quote the sample, or a report that nobody has read. */
const showsErrors = ({ content, withUnexplained }: Publishing, { task }: Pick<Entry, "task">) =>
  content === "all" && (withUnexplained || !findTask(task).scoring.isUnexplained);

/** A message names a file by its run, and not by its place on this machine. */
export function withinRun({ name, folder }: StudyRun, message: string): string {
  const start = path.join(folder, path.sep).replace(/^\.[/\\]$/, "");
  return message.startsWith(start) ? `${name}/${message.slice(start.length)}` : message;
}

/** The parser's complaint can quote the file, so without `showsErrors` only the file's name stays. */
export function describeDamage(publishing: Publishing, entry: Entry, message: string): string {
  return showsErrors(publishing, entry)
    ? message
    : `${/^.*?\.json\b/.exec(message)?.[0] ?? "A file"} cannot be read.`;
}

/** The agent's own words and commands. All that it was shown is left out. */
function listOwnWords(step: TimedStep): TextList<TimedStep> {
  if (step.kind === "reply") return true;
  if (step.kind === "prompt") return { kind: true, role: true, text: false };
  if (step.kind === "command") return { kind: true, callId: true, command: true, output: false };
  return { kind: true, reason: false };
}

const SCORED = {
  entry: true,
  sample: true,
  usage: true,
  // A task explains from the submission, the labels and the evidence, which it has redacted.
  scorings: true,
  answer: false,
  detail: false,
  buildError: false,
  damage: false,
  steps: false,
  findings: false,
  verdicts: false,
} satisfies TextList<AttemptData>;

/** Of an unexplained attempt, not even the number of its messages stays. */
export function publishAttempt({ content }: Publishing, attempt: AttemptData): AttemptData {
  if (attempt.isWithheld)
    return { ...keepTexts(attempt, SCORED), answer: null, steps: [], findings: [], verdicts: [] };
  if (content === "all") return attempt;
  return keepTexts(attempt, {
    ...SCORED,
    answer: true,
    damage: true,
    steps: listOwnWords,
    findings: ({ kind, step }) => ({
      kind: true,
      subject: true,
      recall: true,
      truths: true,
      // A judge has read the outputs.
      excerpt: kind === "hole" || (kind !== "judge" && attempt.steps[step]?.kind === "reply"),
    }),
    verdicts: { judge: true, rubric: true, reason: false },
  });
}

/** Without the folders of this machine, and without seeds, from which anyone could make the mutants again. */
export function publishStudy(publishing: Publishing, study: Study): Study {
  const seeds = [...new Set(study.entries.map(({ seed }) => seed))];
  const toReason = (run: StudyRun, entry: Entry, { why, reason }: MissingAttempt) => {
    if (reason && why === "damaged") return describeDamage(publishing, entry, withinRun(run, reason));
    return showsErrors(publishing, entry) ? reason : null;
  };
  const entries = study.runs.flatMap((run) =>
    study.entries
      .filter((entry) => entry.run === run.name)
      .map((entry) => ({
        ...entry,
        seed: seeds.indexOf(entry.seed),
        gaps: entry.gaps.map((gap) => ({ ...gap, reason: toReason(run, entry, gap) })),
      })),
  );
  const runs = study.runs.map((run) => ({ ...run, promptName: path.basename(run.promptName) }));
  const showsLabels = publishing.content !== "scores-only";
  // A case that the view leaves out may be a private one.
  const held = new Set(entries.flatMap(listPlanned).flatMap((one) => one.cases));
  return keepTexts(
    { ...study, runs, entries, cases: study.cases?.filter(({ id }) => held.has(id)) },
    {
      // Names, digests and counts: an entry quotes nothing but in the reasons above.
      entries: true,
      filters: true,
      cases: {
        dataset: true,
        id: true,
        crate: true,
        cwes: true,
        date: true,
        labelSource: true,
        advisory: true,
        link: true,
        reason: showsLabels,
        planted: { kind: true, version: true },
      },
      runs: {
        name: true,
        folder: false,
        created: true,
        promptName: true,
        unrecorded: true,
        // A recipe's note on why it has no witness may describe the bug.
        leftOut: { sample: true, cases: true, reason: showsLabels },
      },
    },
  );
}
