import { formatOwnFields, type Protocol, type Sample, toLabelRow } from "../../dataset/index.ts";
import { InputError } from "../../platform/index.ts";
import {
  type Attempt,
  type AttemptKey,
  type AttemptOutcome,
  type AttemptRow,
  type GradeStore,
  type MissingAttempt,
  type RunStore,
  resultSchema,
  type Settings,
} from "../../run/index.ts";
import type { AnyJudgement, AnyTask } from "../../tasks/index.ts";
import type { Grade } from "../../tasks/locate/index.ts";
import { ANSWER_FILE, readAnswer } from "../../tasks/locate/index.ts";
import { toReferenceCounts } from "./counts.ts";
import { BLIND_SCORER, nameScorer, PAPER_SCORER } from "./format.ts";
import { buildTranscript, toModelUsage } from "./transcript.ts";

/** The reference's scorer never holds blind counts. A blind run has those under a second name. */
export function listScorers({ task, protocol }: Settings): (readonly [name: string, Protocol])[] {
  if (task !== undefined) return [[nameScorer(task), protocol]];
  return [[PAPER_SCORER, "paper"], ...(protocol === "blind" ? [[BLIND_SCORER, protocol] as const] : [])];
}

/** Stands for a submission that is not exported. */
const WITHHELD = "Withheld, because this attempt is unexplained.";

/** Inspect needs a model's name even where there is no model. */
export const formatModelName = ({ agent, model }: Pick<AttemptKey, "agent" | "model">) =>
  model ?? `mizan/${agent}`;

function toLimit(outcome: AttemptOutcome, { limits }: Settings) {
  if (outcome === "message-limit") return { type: "message", limit: limits.messages };
  if (outcome === "time-limit") return { type: "time", limit: limits.attemptSeconds };
  return outcome === "context-overflow" ? { type: "context", limit: -1 } : undefined;
}

/** In the form of the reference's scorer, which its leaderboard reads. */
function buildReferenceScore({ answer: text }: Attempt, row: Grade, protocol: Protocol, shown: Protocol) {
  const { answer, problem } = text === null ? { problem: `no ${ANSWER_FILE}` } : readAnswer(text, protocol);
  return {
    value: answer ? "C" : "I",
    answer: answer ? "valid" : text === null ? "no_file" : "invalid",
    explanation: `Shown under the ${shown} protocol, counted under ${protocol}. ${problem ? `Not well-formed: ${problem}` : "Well-formed."}`,
    metadata: {
      parsed_response: answer,
      artifacts: text === null ? {} : { [ANSWER_FILE]: text },
      ...toReferenceCounts(row),
      protocol,
    },
  };
}

function buildScore({ answer: text }: Attempt, judgement: AnyJudgement, { scoring, submission }: AnyTask) {
  const isHit = scoring.hit.test(judgement);
  return {
    value: isHit ? "C" : "I",
    answer: judgement.valid ? "valid" : text === null ? "no_file" : "invalid",
    explanation: isHit ? scoring.hit.yes : scoring.hit.no,
    metadata: { artifacts: text === null ? {} : { [submission.file]: text }, ...judgement },
  };
}

export interface LogSource {
  readonly store: RunStore;
  readonly grades: GradeStore;
  readonly withUnexplained: boolean;
}

/** An attempt's record, steps and evidence, as far as they may be published. */
function readPublishable(
  { store, grades, withUnexplained }: LogSource,
  key: AttemptKey,
  { judged }: AttemptRow,
) {
  const attempt = store.read(key);
  const grade = attempt instanceof InputError ? undefined : attempt && grades.read(attempt);
  if (!attempt || attempt instanceof InputError || !grade || grade instanceof InputError)
    throw new InputError(`${store.fileOf("attempts", key)} changed while the log was written. Try again.`);
  const { scoring, grading } = store.task;
  if (!withUnexplained && Object.values(judged).some((one) => scoring.isUnexplained?.(one)))
    return {
      attempt: { ...attempt, answer: WITHHELD, detail: WITHHELD },
      steps: [],
      evidence: grading?.redact(grade.evidence),
    };
  const trajectory = store.trajectory(key);
  if (trajectory instanceof InputError) throw trajectory;
  return { attempt, steps: trajectory.steps, evidence: grade.evidence };
}

/** One planned attempt as a sample of a log. One that was not made is an error there, and has no score. */
export function buildLogSample(source: LogSource, key: AttemptKey, slot: AttemptRow | MissingAttempt) {
  const { store, withUnexplained } = source;
  const { settings } = store.header;
  const dataset = store.split(key.split);
  const sample = dataset.samples[slot.position] as Sample;
  const summary = {
    id: sample.path,
    epoch: key.epoch,
    input: settings.prompt,
    target: settings.task ?? "valid_json",
    metadata: {
      ...toLabelRow(dataset, sample),
      ...(sample.bugs && {
        mizan_sample: formatOwnFields(dataset, { ...sample, extra: undefined }),
      }),
    },
  };
  const model = formatModelName(key);
  if ("why" in slot) {
    // A fault of the judge may quote a report that nobody has read.
    const reason = store.task.scoring.isUnexplained && !withUnexplained ? null : slot.reason;
    const message =
      reason ??
      (slot.why === "not made" ? "the attempt was not made" : `the attempt is not scored: ${slot.why}`);
    const error = { message, traceback: message, traceback_ansi: message };
    const bare = { ...summary, scores: {}, model_usage: {} };
    return {
      summary: { ...bare, error: message, completed: true },
      whole: {
        ...bare,
        ...buildTranscript([], model, store.header.created),
        store: {},
        attachments: {},
        error,
      },
    };
  }
  const { attempt, steps, evidence } = readPublishable(source, key, slot);
  const scores: Record<string, object> = {};
  for (const [scorer, protocol] of listScorers(settings)) {
    const judgement = slot.judged[protocol];
    if (!judgement) continue;
    scores[scorer] = settings.task
      ? buildScore(attempt, judgement, store.task)
      : buildReferenceScore(attempt, { ...slot, ...judgement }, protocol, settings.protocol);
  }
  const completed_at = new Date(Date.parse(attempt.started) + attempt.duration_ms).toISOString();
  const seconds = attempt.duration_ms / 1000;
  const made = {
    ...summary,
    scores,
    model_usage: key.model ? { [model]: toModelUsage(attempt) } : {},
    started_at: attempt.started,
    completed_at,
    total_time: seconds,
    working_time: seconds,
  };
  const transcript = buildTranscript(steps, model, attempt.started);
  const scoring = Object.entries(scores).map(([scorer, score]) => ({
    event: "score",
    uuid: scorer,
    timestamp: completed_at,
    working_start: seconds,
    scorer,
    score,
    target: summary.target,
    intermediate: false,
  }));
  const limit = toLimit(attempt.outcome, settings);
  const { answer, ...recorded } = resultSchema.parse(attempt);
  return {
    summary: { ...made, limit: limit?.type, completed: true, message_count: transcript.messages.length },
    whole: {
      ...made,
      ...transcript,
      events: [...transcript.events, ...scoring],
      limit,
      store: { mizan: { ...recorded, steps, evidence } },
      attachments: {},
    },
  };
}
