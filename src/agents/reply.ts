import type {
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Message,
  LanguageModelV3Usage,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { z } from "zod";
import type { Stop } from "./agent.ts";
import type { RequestFailure } from "./failures.ts";
import { type Bill, costOf, type Pricer } from "./prices.ts";
import { NO_SPENDING, type Step, type Usage } from "./trajectory.ts";

export type Message = LanguageModelV3Message;
export type ReplyStep = Extract<Step, { kind: "reply" }>;
export type Call = ReplyStep["calls"][number];

export interface Reply {
  readonly step: ReplyStep;
  /** The reply as it goes back in later requests, signed blocks intact. Absent if it was empty. */
  readonly message?: Message;
  /** Set when the reply was cut off or withheld. */
  readonly stop?: Stop;
  /** The model tried to call a tool, and the provider could not read the call. */
  readonly garbled: boolean;
  /** The provider gave up halfway, which must not pass for the model being done. */
  readonly brokenOff: boolean;
}

/** Arguments that are not JSON stay text. */
function inputOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Providers reject a history that holds a name or arguments of another form, even their own model's. */
const toolNameOf = (name: string) => name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
const argumentsSchema = z.record(z.string(), z.unknown()).catch({});

export function resultMessage({ id, tool }: Call, value: string): Message {
  return {
    role: "tool",
    content: [
      { type: "tool-result", toolCallId: id, toolName: toolNameOf(tool), output: { type: "text", value } },
    ],
  };
}

type Part = Extract<Message, { role: "assistant" }>["content"][number];

function replayed(part: LanguageModelV3Content): Part[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "reasoning" || (part.type === "text" && part.text.trim() !== "")) {
    return [{ type: part.type, text: part.text, providerOptions }];
  }
  if (part.type !== "tool-call") return [];
  const [toolName, input] = [toolNameOf(part.toolName), argumentsSchema.parse(inputOf(part.input))];
  return [{ type: "tool-call", toolCallId: part.toolCallId, toolName, input, providerOptions }];
}

const count = z.int().nonnegative().catch(0);

/** What the SDK leaves out of a chat completion's usage. */
const chatUsageSchema = z.object({
  prompt_tokens: z.int(),
  total_tokens: count,
  prompt_tokens_details: z.object({ cache_write_tokens: count }).nullish(),
});

function usageOf({ inputTokens, outputTokens, raw }: LanguageModelV3Usage): Usage {
  const chat = chatUsageSchema.safeParse(raw).data;
  return {
    input: count.parse(inputTokens.total),
    // Some servers count reasoning in the total only.
    output: Math.max(count.parse(outputTokens.total), chat ? chat.total_tokens - chat.prompt_tokens : 0),
    cacheRead: count.parse(inputTokens.cacheRead),
    cacheWrite: count.parse(inputTokens.cacheWrite ?? chat?.prompt_tokens_details?.cache_write_tokens),
    reasoning: count.parse(outputTokens.reasoning),
  };
}

const billSchema = z.object({
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish().catch(null),
  cost: z.number().nonnegative().optional().catch(undefined),
  /** With the user's own key at the provider behind it, OpenRouter's cost is only its fee. */
  is_byok: z.boolean().catch(false),
});

function billOf({ raw }: LanguageModelV3Usage): Bill {
  const bill = billSchema.safeParse(raw).data;
  return {
    hourWrites: bill?.cache_creation?.ephemeral_1h_input_tokens,
    charged: bill?.is_byok ? undefined : bill?.cost,
  };
}

function stopOf({ finishReason: { unified, raw } }: LanguageModelV3GenerateResult): Stop | undefined {
  if (raw === "model_context_window_exceeded" || raw === "model_length") return "context-overflow";
  if (unified === "length") return "token-limit";
  return unified === "content-filter" ? "refusal" : undefined;
}

/** Some servers answer with an error when their model writes a bad call. That is the model's turn, not a fault. */
export function garbledReply({ message }: RequestFailure): Reply {
  return {
    step: { kind: "reply", text: "", reasoning: "", calls: [], finish: message, ...NO_SPENDING },
    garbled: true,
    brokenOff: false,
  };
}

const GARBLED = ["MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"];
const BROKEN_OFF = ["error", "abort", "insufficient_system_resource"];

/** `replay` is what must go back with the reply, beside its parts. */
export function readReply(
  result: LanguageModelV3GenerateResult,
  pricer: Pricer | undefined,
  replay?: SharedV3ProviderOptions,
): Reply {
  const { content, finishReason } = result;
  const usage = usageOf(result.usage);
  const finish = finishReason.raw ?? finishReason.unified;
  const [stop, garbled, parts] = [stopOf(result), GARBLED.includes(finish), content.flatMap(replayed)];
  const isUnexplained = parts.length === 0 && finishReason.unified === "other" && !stop && !garbled;
  const brokenOff = BROKEN_OFF.includes(finish) || isUnexplained;
  const textOf = (type: "text" | "reasoning") =>
    content.flatMap((part) => (part.type === type && part.text ? part.text : [])).join("\n");
  const calls = content.flatMap((part) =>
    part.type === "tool-call" ? { id: part.toolCallId, tool: part.toolName, input: inputOf(part.input) } : [],
  );
  return {
    step: {
      kind: "reply",
      text: textOf("text"),
      reasoning: textOf("reasoning"),
      calls,
      finish,
      usage,
      // A request that failed and reported nothing is taken to be free.
      cost: brokenOff && usage.input === 0 ? 0 : costOf(pricer, usage, billOf(result.usage)),
    },
    message: parts.length > 0 ? { role: "assistant", content: parts, providerOptions: replay } : undefined,
    stop,
    garbled,
    brokenOff,
  };
}
