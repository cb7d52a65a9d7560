// Scores submissions that are in no run.
import pMap from "p-map";
import {
  type Dataset,
  type Filters,
  findCrateName,
  type Protocol,
  type Sample,
} from "../../dataset/index.ts";
import { choose } from "../../platform/index.ts";
import {
  type AnyGrade,
  type AnyScore,
  type AnyTask,
  DEFAULT_TASK,
  findTask,
  type GraderOptions,
  type Judged,
  type LeftOutSample,
  requireProtocol,
  selectForTask,
  TASK_NAMES,
  type TaskName,
} from "../../tasks/index.ts";
import type { AttemptRow } from "./rows.ts";
import { chooseGradingConcurrency } from "./run-grader.ts";

export async function judgeAlone(
  task: AnyTask,
  dataset: Dataset,
  sample: Sample,
  judged: Judged<unknown>,
): Promise<AnyGrade> {
  const { id, cases, level, vulnerable } = sample;
  const judgement = await task.judge(dataset, sample, judged);
  return { sample: id, crate: findCrateName(dataset, sample), cases, level, vulnerable, ...judgement };
}

/** The task that a file of answers is for and, if that runs them, where it does so. */
export interface AnswersOptions extends GraderOptions {
  /** By default, `locate`. */
  readonly task?: TaskName;
}

/** The score of a file of answers. */
export interface AnswersScore {
  readonly score: AnyScore;
  /** Each missing or invalid answer, and why. */
  readonly problems: readonly {
    readonly sample: string;
    readonly file?: string;
    readonly line?: number;
    readonly problem: string;
  }[];
  /** Under `reproduce`: the selected samples that it cannot use. */
  readonly left_out?: readonly LeftOutSample[];
}

export async function gradeAnswers(
  whole: Dataset,
  source: string,
  protocol: Protocol,
  filters: Filters,
  options: AnswersOptions = {},
) {
  const task = findTask(choose("task", options.task ?? DEFAULT_TASK, TASK_NAMES));
  requireProtocol(task, protocol);
  const { dataset, leftOut } = selectForTask(task, whole, filters);
  const submissions = task.readSubmissions(source, whole.samples, protocol);
  const grader = await task.grading?.open({ ...options, isCached: true });
  await grader?.rehearse();
  const rows = await pMap(
    dataset.samples,
    async (sample) => {
      const { text = null, refusal } = submissions.get(sample.id) ?? {};
      const evidence = text === null ? undefined : await grader?.grade(dataset, sample, text);
      return judgeAlone(task, dataset, sample, { text, refusal, protocol, evidence });
    },
    { concurrency: grader ? chooseGradingConcurrency() : 1 },
  );
  const problems: AnswersScore["problems"] = dataset.samples.flatMap(({ id: sample }) => {
    const { file, line, problem } = submissions.get(sample) ?? { problem: "no answer" };
    return problem === undefined ? [] : { sample, ...(file !== source && file && { file }), line, problem };
  });
  return { task, rows, problems, leftOut };
}

/** Scores a file of answers, one a line, against the dataset as it is stored. Under `reproduce` it may be a folder. */
export async function scoreAnswers(
  dataset: Dataset,
  file: string,
  protocol: Protocol = "blind",
  filters: Filters = {},
  options: AnswersOptions = {},
): Promise<AnswersScore> {
  const { task, rows, problems, leftOut } = await gradeAnswers(dataset, file, protocol, filters, options);
  return {
    score: task.scoring.toScore(rows, protocol),
    problems,
    ...(task.explainLeftOut && { left_out: leftOut }),
  };
}

export async function judgeUnderEach(
  task: AnyTask,
  dataset: Dataset,
  sample: Sample,
  own: Omit<Judged<unknown>, "protocol">,
  protocols: readonly Protocol[],
): Promise<AttemptRow["judged"]> {
  const judged = [];
  for (const protocol of protocols)
    judged.push([protocol, await task.judge(dataset, sample, { ...own, protocol })]);
  return Object.fromEntries(judged);
}
