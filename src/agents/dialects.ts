import type {
  LanguageModelV3,
  LanguageModelV3GenerateResult,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { z } from "zod";
import { chosenIn, type Sampling } from "./model-settings.ts";
import type { ProviderName } from "./providers.ts";

/** What differs between providers, beyond what the AI SDK evens out. */
export interface Dialect {
  readonly model: LanguageModelV3;
  /** A request that names its `conversation` will be continued, so its prompt is worth caching. */
  options(sampling: Sampling, conversation?: string): SharedV3ProviderOptions;
  /** Where each setting stands in a request's body. */
  readonly places: Readonly<Record<keyof Sampling, string>>;
  /** What must go back with a reply, beside its parts. */
  replay?(result: LanguageModelV3GenerateResult): SharedV3ProviderOptions;
}

export interface Connection {
  readonly baseURL: string;
  readonly apiKey: string | undefined;
  readonly fetch: typeof globalThis.fetch;
}

const CACHE = { type: "ephemeral" };
const PLACES = { temperature: "temperature", max_output_tokens: "max_tokens" };

const chatReplySchema = z.object({
  choices: z.array(
    z.object({
      message: z.object({
        reasoning: z.json().optional(),
        reasoning_content: z.json().optional(),
        reasoning_details: z.json().optional(),
      }),
    }),
  ),
});

const markableSchema = z.looseObject({
  mark_last_message: z.literal(true),
  messages: z.array(z.looseObject({ content: z.unknown() })),
});

/** A cache mark needs a message made of parts, and the SDK writes text. */
function withCacheMark(body: Record<string, unknown>): Record<string, unknown> {
  const markable = markableSchema.safeParse(body).data;
  if (!markable) return body;
  const { mark_last_message: _, messages, ...rest } = markable;
  const last = messages.at(-1);
  const content = [{ type: "text", text: last?.content, cache_control: CACHE }];
  return { ...rest, messages: [...messages.slice(0, -1), { ...last, content }] };
}

async function chat(modelId: string, connection: Connection): Promise<Dialect> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return {
    // The SDK files a call's thought signature under this name, but sends back only one under "google".
    model: createOpenAICompatible({ name: "google", transformRequestBody: withCacheMark, ...connection })(
      modelId,
    ),
    options: ({ effort }) => ({ openaiCompatible: { reasoningEffort: effort ?? undefined } }),
    places: { ...PLACES, effort: "reasoning_effort" },
    // It also drops signed reasoning and renames the plain kind. Each field goes back as it came.
    replay: ({ response }) => ({
      openaiCompatible: {
        reasoning_content: undefined,
        ...chatReplySchema.parse(response?.body).choices[0]?.message,
      },
    }),
  };
}

const DIALECTS: Record<ProviderName, (modelId: string, connection: Connection) => Promise<Dialect>> = {
  anthropic: async (modelId, connection) => ({
    model: (await import("@ai-sdk/anthropic")).createAnthropic(connection)(modelId),
    options: ({ effort }, conversation) => ({
      anthropic: {
        ...(conversation && { cacheControl: CACHE }),
        // Effort alone would leave thinking off on the models where that is the default.
        ...(effort && { effort, thinking: { type: "adaptive" } }),
      },
    }),
    places: { ...PLACES, effort: "output_config.effort" },
  }),
  openai: async (modelId, connection) => ({
    model: (await import("@ai-sdk/openai")).createOpenAI(connection).responses(modelId),
    options: ({ effort }, conversation) => ({
      // Without a store, reasoning travels encrypted in each request, which works where nothing may be retained.
      openai: { store: false, reasoningEffort: effort ?? undefined, promptCacheKey: conversation },
    }),
    places: { ...PLACES, effort: "reasoning.effort", max_output_tokens: "max_output_tokens" },
  }),
  google: async (modelId, connection) => ({
    model: (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection)(modelId),
    options: ({ effort }) => ({
      google: effort ? { thinkingConfig: { thinkingLevel: effort, includeThoughts: true } } : {},
    }),
    places: {
      temperature: "generationConfig.temperature",
      effort: "generationConfig.thinkingConfig.thinkingLevel",
      max_output_tokens: "generationConfig.maxOutputTokens",
    },
  }),
  openrouter: async (modelId, connection) => ({
    ...(await chat(modelId, connection)),
    // What stands under the model's provider name goes into the body as it is.
    options: (sampling, conversation) => ({
      google: {
        ...(sampling.effort && { reasoning: { effort: sampling.effort } }),
        // Otherwise it may choose a route that ignores a setting.
        ...(chosenIn(sampling).length > 0 && { provider: { require_parameters: true } }),
        // The other makers cache without being asked.
        ...(conversation && /^(anthropic|qwen)\//.test(modelId) && { mark_last_message: true }),
      },
    }),
    places: { ...PLACES, effort: "reasoning.effort" },
  }),
  "openai-compatible": chat,
};

export function dialectOf(provider: ProviderName, modelId: string, connection: Connection): Promise<Dialect> {
  return DIALECTS[provider](modelId, connection);
}
