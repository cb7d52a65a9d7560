/** What every scripted reply uses. `input` includes the cached tokens and `output` the reasoning ones. */
export const USAGE = { input: 100, output: 20, cacheRead: 60, cacheWrite: 10, reasoning: 5 };
const { input, output, cacheRead, cacheWrite, reasoning: thinking } = USAGE;

/** The opaque block that comes with the reasoning of a turn. */
export const signature = (turn) => `c2lnbmVk+/${turn}==`;

/** A string stands for arguments that are not JSON. */
const argumentsOf = (call) => (typeof call.input === "string" ? call.input : JSON.stringify(call.input));
const when = (condition, value) => (condition ? [value] : []);

const anthropic = {
  path: /^\/v1\/messages$/,
  read: ({ messages }) => ({
    turn: messages.filter(({ role }) => role === "assistant").length,
    results: messages
      .flatMap(({ content }) => content)
      .flatMap((part) => when(part.type === "tool_result", part.content)),
  }),
  write: ({ text, reasoning, calls, finish }, turn) => ({
    id: `msg_${turn}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [
      ...when(reasoning, { type: "thinking", thinking: reasoning, signature: signature(turn) }),
      ...when(text, { type: "text", text }),
      ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
    ],
    stop_reason:
      finish === "length" ? "max_tokens" : (finish ?? (calls.length > 0 ? "tool_use" : "end_turn")),
    usage: {
      input_tokens: input - cacheRead - cacheWrite,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      output_tokens: output,
      output_tokens_details: { thinking_tokens: thinking },
    },
  }),
};

const responses = {
  path: /^\/v1\/responses$/,
  read: ({ input: items }) => ({
    turn: items.filter(({ type, call_id }) => type === "function_call" && call_id.endsWith("_0")).length,
    results: items.flatMap((item) => when(item.type === "function_call_output", item.output)),
  }),
  write: ({ text, reasoning, calls, finish }, turn) => ({
    id: `resp_${turn}`,
    object: "response",
    created_at: 1,
    model: "scripted",
    status: finish === "length" ? "incomplete" : "completed",
    error: null,
    incomplete_details: finish === "length" ? { reason: "max_output_tokens" } : null,
    output: [
      ...when(reasoning, {
        type: "reasoning",
        id: `rs_${turn}`,
        encrypted_content: signature(turn),
        summary: [{ type: "summary_text", text: reasoning }],
      }),
      ...when(text, {
        type: "message",
        id: `msg_${turn}`,
        role: "assistant",
        content: [
          finish === "refusal"
            ? { type: "refusal", refusal: text }
            : { type: "output_text", text, annotations: [] },
        ],
      }),
      ...calls.map((call) => ({
        type: "function_call",
        id: `fc_${call.id}`,
        call_id: call.id,
        name: call.name,
        arguments: argumentsOf(call),
      })),
    ],
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: thinking },
      total_tokens: input + output,
    },
  }),
};

const google = {
  path: /^\/v1\/models\/[^/]+:(generateContent|streamGenerateContent\?alt=sse)$/,
  read: ({ contents }) => ({
    turn: contents.filter(({ role }) => role === "model").length,
    results: contents
      .flatMap(({ parts }) => parts)
      .flatMap((part) => part.functionResponse?.response.content ?? []),
  }),
  write: ({ text, reasoning, calls, finish }, turn) => ({
    candidates: [
      {
        content: {
          role: "model",
          parts: [
            ...when(reasoning, { text: reasoning, thought: true }),
            ...when(text, { text }),
            ...calls.map(({ name, input: args }, at) => ({
              functionCall: { name, args },
              thoughtSignature: reasoning && at === 0 ? signature(turn) : undefined,
            })),
          ],
        },
        finishReason: { length: "MAX_TOKENS", refusal: "SAFETY" }[finish] ?? finish ?? "STOP",
      },
    ],
    usageMetadata: {
      promptTokenCount: input,
      cachedContentTokenCount: cacheRead,
      candidatesTokenCount: output - thinking,
      thoughtsTokenCount: thinking,
      totalTokenCount: input + output,
    },
  }),
};

const chat = (reasoningFields, callFields) => ({
  path: /^\/v1\/chat\/completions$/,
  read: ({ messages }) => ({
    turn: messages.filter(({ role }) => role === "assistant").length,
    results: messages.flatMap(({ role, content }) => when(role === "tool", content)),
  }),
  write: ({ text, reasoning, calls, finish }, turn) => ({
    id: `chatcmpl-${turn}`,
    object: "chat.completion",
    created: 1,
    model: "scripted",
    choices: [
      {
        index: 0,
        message: {
          role: "assistant",
          content: text ?? null,
          ...(reasoning && reasoningFields(reasoning, turn)),
          tool_calls: calls.map((call, at) => ({
            id: call.id,
            type: "function",
            function: { name: call.name, arguments: argumentsOf(call) },
            ...(reasoning && at === 0 && callFields?.(turn)),
          })),
        },
        finish_reason:
          finish === "refusal" ? "content_filter" : (finish ?? (calls.length > 0 ? "tool_calls" : "stop")),
      },
    ],
    usage: {
      prompt_tokens: input,
      prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
      completion_tokens: output,
      completion_tokens_details: { reasoning_tokens: thinking },
      total_tokens: input + output,
    },
  }),
});

export const FORMATS = {
  anthropic,
  openai: responses,
  google,
  openrouter: chat((reasoning, turn) => ({
    reasoning,
    reasoning_details: [
      { type: "reasoning.encrypted", data: signature(turn), format: "google-gemini-v1", index: 0 },
    ],
  })),
  "openai-compatible": chat(
    (reasoning) => ({ reasoning_content: reasoning }),
    (turn) => ({ extra_content: { google: { thought_signature: signature(turn) } } }),
  ),
};

const AT_ONCE = { "retry-after": "0" };
const failure = (status, error, headers) => ({ status, body: { error }, headers });

export const anthropicError = (status, type, message, rest) => ({
  status,
  body: { type: "error", error: { type, message, ...rest } },
});
export const openaiError = (status, type, code, message) =>
  failure(status, { message, type, param: null, code });
export const openrouterError = (code, message, metadata) => failure(code, { code, message, metadata });
const googleError = (code, status, message, details) => failure(code, { code, message, status, details });
export const googleQuota = (quotaId, retryDelay) =>
  googleError(
    429,
    "RESOURCE_EXHAUSTED",
    "You exceeded your current quota, please check your plan and billing details.",
    [
      { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay },
    ],
  );

const openai = {
  key: openaiError(401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided"),
  quota: openaiError(429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota"),
  throttled: {
    ...openaiError(429, "tokens", "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM)"),
    headers: AT_ONCE,
  },
  overloaded: openaiError(503, "server_error", null, "The engine is currently overloaded"),
  overflow: openaiError(
    400,
    "invalid_request_error",
    "context_length_exceeded",
    "Your input exceeds the context window of this model.",
  ),
  model: openaiError(
    400,
    "invalid_request_error",
    "model_not_found",
    "The requested model 'scripted' does not exist.",
  ),
};

/** Each provider's own form of the common failures. */
export const FAILURES = {
  anthropic: {
    key: anthropicError(401, "authentication_error", "invalid x-api-key"),
    quota: anthropicError(
      400,
      "invalid_request_error",
      "Your credit balance is too low to access the Anthropic API.",
    ),
    throttled: {
      ...anthropicError(
        429,
        "rate_limit_error",
        "This request would exceed the rate limit. Please reduce the prompt length.",
      ),
      headers: AT_ONCE,
    },
    overloaded: anthropicError(529, "overloaded_error", "Overloaded"),
    overflow: anthropicError(
      400,
      "invalid_request_error",
      "prompt is too long: 213462 tokens > 200000 maximum",
    ),
    model: anthropicError(404, "not_found_error", "model: scripted"),
  },
  openai,
  google: {
    key: googleError(400, "INVALID_ARGUMENT", "API key not valid.", [{ reason: "API_KEY_INVALID" }]),
    quota: googleQuota("GenerateRequestsPerDayPerProjectPerModel", "20s"),
    throttled: googleQuota("GenerateRequestsPerMinutePerProjectPerModel", "0s"),
    overloaded: googleError(503, "UNAVAILABLE", "The model is overloaded."),
    overflow: googleError(
      400,
      "INVALID_ARGUMENT",
      "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
    ),
    model: googleError(404, "NOT_FOUND", "models/scripted is not found for API version v1beta"),
  },
  openrouter: {
    key: openrouterError(401, "No auth credentials found"),
    quota: openrouterError(402, "Insufficient credits"),
    throttled: {
      ...openrouterError(429, "Provider returned error", { raw: "temporarily rate-limited upstream" }),
      headers: AT_ONCE,
    },
    overloaded: { ...openrouterError(502, "Provider returned error"), status: 200 },
    overflow: openrouterError(400, "This endpoint's maximum context length is 131072 tokens."),
    model: openrouterError(400, "scripted is not a valid model ID"),
  },
  "openai-compatible": {
    ...openai,
    overflow: failure(400, {
      code: 400,
      message: "request (13609 tokens) exceeds the available context size (8192 tokens), try increasing it",
      type: "exceed_context_size_error",
    }),
  },
};
