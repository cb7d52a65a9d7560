import { z } from "zod";
import { createAgent, DEFAULT_AGENT_LIMITS } from "../../agents/index.ts";
import { type Dataset, listSampleCases, loadEach, type Protocol, type Sample } from "../../dataset/index.ts";
import { cachedJson, memoize } from "../../platform/index.ts";
import { type Crate, digestOfCrate } from "../../rust/index.ts";
import { type AnyGrade, type AnyScore, type AnyTask, findTask } from "../../tasks/index.ts";
import { tryOnce } from "../execute/attempt.ts";
import type { AttemptRow } from "./rows.ts";
import { judgeAlone, judgeUnderEach } from "./submissions.ts";

/** The text that one of the task's baselines hands in. */
async function baselineAnswer(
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

const judgementsSchema = z.record(z.string(), z.custom<AttemptRow["judged"]>());

/** How each baseline does on a sample, under every protocol, so that a run's summary spares its reports the work. */
export async function judgeBaselines(task: AnyTask, dataset: Dataset, sample: Sample, shownUnder: Protocol) {
  const crate = await dataset.load(sample);
  const judgeOnce = memoize(async () => {
    const judged: z.infer<typeof judgementsSchema> = {};
    for (const name of task.baselines) {
      const text = await baselineAnswer(task, name, crate, shownUnder);
      judged[name] = await judgeUnderEach(task, dataset, sample, { text }, task.scoring.protocols);
    }
    return judged;
  });
  const key = [task.name, shownUnder, sample, listSampleCases(dataset, sample), digestOfCrate(crate)];
  // A run can be read where the cache cannot be written.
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
