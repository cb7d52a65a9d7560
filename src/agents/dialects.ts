import type {
  LanguageModelV3,
  LanguageModelV3GenerateResult,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import { z } from "zod";
import type { Endpoint, ProviderName } from "./providers.ts";
import { providerFetch } from "./transport.ts";

/** What differs between providers, beyond what the AI SDK evens out. */
export interface Dialect {
  readonly model: LanguageModelV3;
  readonly options?: SharedV3ProviderOptions;
  /** What must go back with a reply, beside its parts. */
  replay?(result: LanguageModelV3GenerateResult): SharedV3ProviderOptions;
}

interface Connection {
  readonly baseURL: string;
  readonly apiKey: string | undefined;
  readonly fetch: typeof globalThis.fetch;
}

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

async function chat(modelId: string, connection: Connection): Promise<Dialect> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return {
    // The SDK files a call's thought signature under this name, but sends back only one under "google".
    model: createOpenAICompatible({ name: "google", ...connection })(modelId),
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
  }),
  openai: async (modelId, connection) => ({
    model: (await import("@ai-sdk/openai")).createOpenAI(connection).responses(modelId),
    // Reasoning then travels encrypted in each request, which also works where nothing may be retained.
    options: { openai: { store: false } },
  }),
  google: async (modelId, connection) => ({
    model: (await import("@ai-sdk/google")).createGoogleGenerativeAI(connection)(modelId),
  }),
  openrouter: chat,
  "openai-compatible": chat,
};

export function dialectOf({ provider, modelId, baseUrl, key }: Endpoint): Promise<Dialect> {
  const connection = { baseURL: baseUrl, apiKey: key?.value, fetch: providerFetch(key?.value) };
  return DIALECTS[provider](modelId, connection);
}
