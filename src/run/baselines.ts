import { DEFAULT_AGENT_LIMITS } from "../agents/agent.ts";
import { createAgent } from "../agents/registry.ts";
import { readAnswer } from "../dataset/answer.ts";
import { loadEach } from "../dataset/folder.ts";
import type { Dataset, Protocol } from "../dataset/sample.ts";
import { type Score, scoreRows } from "../score/score.ts";
import type { Row } from "../score/totals.ts";
import { tryOnce } from "./attempt.ts";
import { grade } from "./grade.ts";

/** They need no key and no compiler, so they can stand beside every result. */
export const BASELINES = ["always-vulnerable", "unsafe-lines", "every-line"] as const;

export async function scoreBaseline(
  name: (typeof BASELINES)[number],
  dataset: Dataset,
  protocol: Protocol,
): Promise<Score> {
  const agent = await createAgent(name);
  const rows: Row[] = [];
  for await (const { sample, crate } of loadEach(dataset)) {
    const { result } = await tryOnce(agent, crate, {
      prompt: "",
      protocol,
      limits: DEFAULT_AGENT_LIMITS,
      signal: new AbortController().signal,
      openSandbox: () => Promise.reject(new Error("a baseline only reads")),
      permit: () => Promise.reject(new Error("a baseline calls no model")),
      onStep: () => {},
    });
    if (result.outcome === "harness-fault")
      throw new Error(`${name} failed on ${sample.id}: ${result.detail}`);
    const { answer } = readAnswer(result.answer ?? "", protocol);
    rows.push(await grade({ ...dataset, load: async () => crate }, sample, answer, protocol));
  }
  return scoreRows(rows, protocol);
}
