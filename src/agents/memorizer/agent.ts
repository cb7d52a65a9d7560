import { type Answer, type Sample, trueAnswer } from "../../dataset/index.ts";
import { FatalAgentError } from "../../models/index.ts";
import { FailureError, type Files } from "../../platform/index.ts";
import type { Agent } from "../agent.ts";
import { asFile, buildAnswer } from "../analysers/findings.ts";
import { carryOver } from "./carry.ts";
import type { Memory } from "./memory.ts";
import { recall } from "./recall.ts";

/** `aligned` moves the remembered labels to where their code now is; `verbatim` repeats them as they were. */
export type RecallMode = "aligned" | "verbatim";

const recalling = ({ id }: Sample, answer: Answer) => ({ explanation: `Recalled from ${id}.`, ...answer });

async function answerFrom(memory: Memory, mode: RecallMode, files: Files): Promise<Answer> {
  const identical = memory.identical(files);
  if (identical) return recalling(identical, trueAnswer(identical));
  const found = await recall(memory, files);
  if (!found) return buildAnswer(files, [], "No remembered sample is like this one.");
  const { sample, pairs } = found;
  return recalling(
    sample,
    mode === "aligned" ? carryOver(sample, found.files, pairs, files) : trueAnswer(sample),
  );
}

/** Answers from memory alone. It knows nothing of what makes code unsafe. */
export function memorizer(memory: Memory, mode: RecallMode): Agent {
  return {
    async attempt({ files }) {
      try {
        return { answer: asFile(await answerFrom(memory, mode, files)) };
      } catch (error) {
        // With a part of its memory missing, it would make a split look stronger than it is.
        if (!(error instanceof FailureError)) throw error;
        throw new FatalAgentError(`The memorizer needs all that it remembers. ${error.message}`, 1);
      }
    },
  };
}
