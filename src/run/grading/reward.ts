// One submission's reward, for a trainer: from a library call, or with a run's events.
import { LRUCache } from "lru-cache";
import { type Dataset, indexSamples, type Sample } from "../../dataset/index.ts";
import { choose, InputError, onceEach, unknownName } from "../../platform/index.ts";
import type { FileResult } from "../../sandbox/index.ts";
import {
  type AnyJudgement,
  type AnyTask,
  DEFAULT_TASK,
  findTask,
  type Submission,
  TASK_NAMES,
} from "../../tasks/index.ts";
import { judgeEnding, toSubmission } from "../execute/attempt.ts";
import { GradeStore } from "../store/grades.ts";
import type { Attempt, RunStore } from "../store/store.ts";
import type { AnswersOptions } from "./submissions.ts";

/** One submission, and the sample that it is for. */
export interface GradeOptions extends AnswersOptions {
  /** As the agent saw it, since lines are counted in its files. */
  readonly dataset: Dataset;
  /** A sample's id. */
  readonly sample: string;
  /** The text of `results.json` or, under `reproduce`, of `witness.rs`. Null if there is none. */
  readonly answer?: string | null;
}

/** A reward, with the counts that it comes from. */
export interface GradedAnswer extends AnyJudgement {
  /** From 0 to 1. */
  readonly reward: number;
  /** Why the submission is invalid, if its text shows that. */
  readonly problem?: string;
}

/** A trainer grades many answers on each of a few samples, and then goes on to others. */
const SAMPLES_KEPT = 64;

const prepareDataset = onceEach((dataset: Dataset) => {
  const recent = new LRUCache<Sample, ReturnType<Dataset["load"]>>({ max: SAMPLES_KEPT });
  const load = (sample: Sample) => {
    const loading = recent.get(sample) ?? dataset.load(sample);
    recent.set(sample, loading);
    return loading.catch((error: unknown) => {
      recent.delete(sample);
      throw error;
    });
  };
  return { ...dataset, load };
});

/** The graders, by their identities, that have passed their rehearsal in this process. */
const rehearsed = new Set<string>();

async function runSubmission(
  task: AnyTask,
  dataset: Dataset,
  sample: Sample,
  text: string,
  options: AnswersOptions,
) {
  const grader = await task.grading?.open({ ...options, isCached: true });
  if (!grader) return undefined;
  if (!rehearsed.has(grader.identity)) await grader.rehearse();
  rehearsed.add(grader.identity);
  return grader.grade(dataset, sample, text);
}

/** The task and the sample that a library call names. Throws unless the one can use the other. */
export function findTaskSample({ dataset, sample: id, task: name }: GradeOptions) {
  const task = findTask(choose("task", name ?? DEFAULT_TASK, TASK_NAMES));
  const byId = indexSamples(dataset);
  if (typeof id !== "string") throw new InputError("Give a sample's id, such as sample.id.");
  const sample = byId.get(id);
  if (!sample) throw unknownName("sample", id, byId.keys());
  const leftOut =
    task.explainLeftOut && (sample.vulnerable ? task.explainLeftOut(dataset, sample) : "It is patched.");
  if (leftOut) throw new InputError(`The task ${task.name} cannot use ${id}. ${leftOut}`);
  return { task, sample };
}

async function gradeSubmission(
  { task, sample }: ReturnType<typeof findTaskSample>,
  submission: Submission,
  options: GradeOptions,
): Promise<GradedAnswer> {
  const dataset = prepareDataset(options.dataset);
  const { text, refusal = "missing" } = submission;
  const { file, findProblem } = task.submission;
  const evidence = text === null ? undefined : await runSubmission(task, dataset, sample, text, options);
  const judgement = await task.judge(dataset, sample, { ...submission, evidence, protocol: "blind" });
  const explain = () =>
    text === null ? `${file} is ${refusal.replaceAll("-", " ")}` : findProblem(text, "blind");
  return {
    reward: task.scoring.reward(judgement),
    ...judgement,
    ...(!judgement.valid && { problem: explain() }),
  };
}

/**
 * Grades one submission under `blind`, and stores no run. It rejects for a fault of the harness or of the call, and
 * never for a bad submission, which gets 0.
 */
export async function grade({ answer = null, ...options }: GradeOptions): Promise<GradedAnswer> {
  const { task, sample } = findTaskSample(options);
  const { file, maxBytes } = task.submission;
  if (answer !== null && typeof answer !== "string")
    throw new InputError(
      `grade takes the text of ${file}. If you have an object, give JSON.stringify of it.`,
    );
  const isTooLarge = answer !== null && Buffer.byteLength(answer) > maxBytes;
  const submission: Submission = isTooLarge ? { text: null, refusal: "too-large" } : { text: answer };
  return gradeSubmission({ task, sample }, submission, options);
}

/** As `grade`, for the task's file wherever an agent left it. */
export async function gradeFile(
  options: GradeOptions,
  read: (file: string, maxBytes: number) => FileResult | Promise<FileResult>,
): Promise<GradedAnswer> {
  const { task, sample } = findTaskSample(options);
  const answer = await read(task.submission.file, task.submission.maxBytes);
  return gradeSubmission({ task, sample }, toSubmission(judgeEnding({ answer }, task, "blind")), options);
}

/** Null for a harness fault, and for a submission that is still to be run. */
export async function rewardAttempt(store: RunStore, attempt: Attempt): Promise<number | null> {
  if (attempt.outcome === "harness-fault") return null;
  const stored = new GradeStore(store).read(attempt);
  if (!stored || stored instanceof InputError || stored.fault !== undefined) return null;
  const judged = { text: attempt.answer, evidence: stored.evidence, protocol: "blind" } as const;
  const { task } = store;
  return task.scoring.reward(await task.judge(store.split(attempt.split), store.sampleOf(attempt), judged));
}
