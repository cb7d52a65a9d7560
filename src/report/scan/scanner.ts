import { listShippedRecipes } from "../../catalog/index.ts";
import { type Dataset, indexSamples, type Sample } from "../../dataset/index.ts";
import type { Step } from "../../models/index.ts";
import { InputError, onceEach } from "../../platform/index.ts";
import type { AttemptKey, RunStore } from "../../run/index.ts";
import { collectFacts } from "./facts.ts";
import { cutExcerpt, type ScanFinding } from "./finding.ts";
import { findLookups } from "./lookups.ts";
import { findRecalls } from "./recall.ts";
import { readVerdict, storedQuestions } from "./verdicts.ts";

/** Only a model's replies are scanned: a command's log does not say which of its words were input. */
export const hasReplies = (steps: readonly Step[]) => steps.some(({ kind }) => kind === "reply");

const findFacts = onceEach((dataset: Dataset) =>
  onceEach((sample: Sample) =>
    collectFacts(
      dataset,
      sample,
      listShippedRecipes().map(({ recipe }) => recipe),
    ),
  ),
);

/** They are in the submission, whoever wrote it. Each is put at the last message that has its text, or the last of all. */
function findHoles(store: RunStore, key: AttemptKey, steps: readonly Step[]): ScanFinding[] {
  const attempt = store.task.findHoles && store.read(key);
  const text = attempt instanceof InputError ? null : attempt?.answer;
  if (!text) return [];
  return (store.task.findHoles?.(text) ?? []).map(({ subject, start, end }) => {
    const quoted = JSON.stringify(text.slice(start, end).trim()).slice(1, -1);
    const written = steps.findLastIndex(
      (step) => step.kind === "reply" && JSON.stringify(step).includes(quoted),
    );
    const step = written < 0 ? Math.max(0, steps.length - 1) : written;
    return { kind: "hole", step, subject, excerpt: cutExcerpt(text, start, end) };
  });
}

/** All that is found in one attempt, in the order of its messages, with what judges matched to `questions`. */
export function scanAttempt(
  store: RunStore,
  key: AttemptKey,
  steps: readonly Step[],
  questions = storedQuestions(store),
): ScanFinding[] {
  const dataset = store.split(key.split);
  const sample = indexSamples(dataset).get(key.sample);
  const holes = findHoles(store, key, steps);
  if (!sample || !hasReplies(steps)) return holes;
  const judged = questions.flatMap((question): ScanFinding[] => {
    const verdict = readVerdict(store, question, key, steps);
    if (verdict instanceof InputError || !verdict?.matches) return [];
    const { step, rubric, judge, reason } = verdict;
    return [{ kind: "judge", step, subject: rubric, excerpt: `${judge}: ${reason}` }];
  });
  return [...findRecalls(steps, findFacts(dataset)(sample)), ...findLookups(steps), ...holes, ...judged].sort(
    (a, b) => a.step - b.step,
  );
}
