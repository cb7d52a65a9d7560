import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Usage,
} from "@ai-sdk/provider";
import { dialectOf } from "../dialects.ts";
import type { Wire } from "./wires.ts";

const ANY_CALL: LanguageModelV3CallOptions = {
  prompt: [{ role: "user", content: [{ type: "text", text: "?" }] }],
};

const NOT_REPORTED: LanguageModelV3Usage = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

const BROKEN_OFF: LanguageModelV3GenerateResult = {
  content: [],
  finishReason: { unified: "error", raw: "error" },
  usage: NOT_REPORTED,
  warnings: [],
};

async function gathered(model: LanguageModelV3): Promise<LanguageModelV3GenerateResult> {
  const written = { text: "", reasoning: "" };
  const calls: LanguageModelV3Content[] = [];
  let ending = BROKEN_OFF;
  for await (const part of (await model.doStream(ANY_CALL)).stream) {
    if (part.type === "text-delta") written.text += part.delta;
    else if (part.type === "reasoning-delta") written.reasoning += part.delta;
    else if (part.type === "tool-call") calls.push(part);
    else if (part.type === "finish") {
      const { usage, finishReason } = part;
      const hasEnded = finishReason.raw !== undefined || !["other", "error"].includes(finishReason.unified);
      ending = { ...BROKEN_OFF, usage, ...(hasEnded && { finishReason }) };
    }
  }
  const { text, reasoning } = written;
  const thoughts: LanguageModelV3Content[] = reasoning ? [{ type: "reasoning", text: reasoning }] : [];
  return { ...ending, content: [...thoughts, { type: "text", text }, ...calls] };
}

/**
 * Reads a response that has passed through, by playing it to the SDK. So an outside agent's usage is
 * counted by the same code as `react`'s. One that the SDK cannot read counts as broken off.
 */
export async function readResponse(
  wire: Wire,
  modelId: string,
  body: string,
  isStream: boolean,
): Promise<LanguageModelV3GenerateResult> {
  const connection = { baseURL: "http://localhost", apiKey: "none", fetch: async () => new Response(body) };
  const { model } = await dialectOf(wire.reader, modelId, connection);
  return (isStream ? gathered(model) : model.doGenerate(ANY_CALL)).then(undefined, () => BROKEN_OFF);
}
