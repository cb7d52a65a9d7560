import { z } from "zod";
import { createAgent, DEFAULT_AGENT_LIMITS } from "../../agents/index.ts";
import { type Dataset, loadEach, type Protocol } from "../../dataset/index.ts";
import { cachedJson, memoize } from "../../platform/index.ts";
import type { Crate } from "../../rust/index.ts";
import { type AnyGrade, type AnyScore, type AnyTask, findTask } from "../../tasks/index.ts";
import { tryOnce } from "../execute/attempt.ts";
import type { AttemptRow } from "./rows.ts";
import { judgeAlone } from "./submissions.ts";

/** The text that one of the task's baselines hands in. */
export async function baselineAnswer(
  task: AnyTask,
  name: string,
  crate: Crate,
  protocol: Protocol,
): Promise<string | null> {
  const { result } = await tryOnce(await createAgent(name), crate, {
    task,
    prompt: "",
    protocol,
    limits: DEFAULT_AGENT_LIMITS,
    signal: new AbortController().signal,
    openSandbox: () => Promise.reject(new Error("a baseline only reads")),
    permit: () => Promise.reject(new Error("a baseline calls no model")),
    onStep: () => {},
  });
  if (result.outcome === "harness-fault") throw new Error(`${name} failed: ${result.detail}`);
  return result.answer;
}

const judgementsSchema = z.array(z.custom<AttemptRow["judged"]>());

/** How each baseline did on the sample that `key` describes. A run can be read where the cache cannot be written. */
export function cachedBaselines(key: unknown, judge: () => Promise<AttemptRow["judged"][]>) {
  const judgeOnce = memoize(judge);
  return cachedJson("baselines", key, judgementsSchema, judgeOnce).catch(() => judgeOnce());
}

/** On a dataset that no run has shown. */
export async function scoreBaseline(
  name: string,
  dataset: Dataset,
  protocol: Protocol,
  task = findTask(),
): Promise<AnyScore> {
  const rows: AnyGrade[] = [];
  for await (const { sample, crate } of loadEach(dataset)) {
    const text = await baselineAnswer(task, name, crate, protocol);
    rows.push(await judgeAlone(task, { ...dataset, load: async () => crate }, sample, { text, protocol }));
  }
  return task.scoring.toScore(rows, protocol);
}
