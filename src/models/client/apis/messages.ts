// Anthropic's Messages API.
import { z } from "zod";
import { parseJson } from "../json.ts";
import { type Api, counts, type Gatherer, type JsonObject, jsonObject, overlay, tokenCount } from "./api.ts";
import { messagesSchema, readMessage } from "./conversation.ts";

const eventSchema = z.object({
  type: z.string().optional(),
  index: z.int().default(0),
  message: jsonObject.default({}),
  content_block: jsonObject.default({}),
  delta: jsonObject.default({}),
});

const pieceSchema = z.string();

/** The fields of a delta that continue the block's field of the same name. */
const CONTINUED = ["text", "thinking", "partial_json"];

/** Arguments that were cut off, or are no JSON, stay text. */
function finishBlock({ partial_json: json, ...block }: JsonObject): JsonObject {
  if (block.type === "thinking") return { signature: "", ...block };
  return typeof json === "string" && json ? { ...block, input: parseJson(json) ?? json } : block;
}

function gather(): Gatherer {
  let message: JsonObject = {};
  const blocks = new Map<number, JsonObject>();
  return {
    add(json) {
      const { type, index, delta, ...event } = eventSchema.parse(json);
      if (type === "message_start") message = event.message;
      else if (type === "message_delta") message = overlay(message, delta);
      else if (type === "content_block_start") blocks.set(index, event.content_block);
      else if (type === "content_block_delta") {
        const block = jsonObject.parse(blocks.get(index));
        for (const field of CONTINUED.filter((name) => name in delta))
          block[field] = `${block[field] ?? ""}${pieceSchema.parse(delta[field])}`;
        if (delta.signature) block.signature = delta.signature;
        blocks.set(index, block);
      }
    },
    body: () => ({ type: "message", ...message, content: [...blocks.values()].map(finishBlock) }),
    hasOutput: () => blocks.size > 0,
    hasEnded: () => message.stop_reason != null,
  };
}

const bodySchema = z.looseObject({ content: z.array(jsonObject) });

const usageSchema = z.object({
  input_tokens: tokenCount,
  output_tokens: tokenCount,
  cache_read_input_tokens: tokenCount,
  cache_creation_input_tokens: tokenCount,
  cache_creation: counts("ephemeral_1h_input_tokens"),
  output_tokens_details: counts("thinking_tokens"),
  iterations: z
    .array(z.object({ type: z.string(), input_tokens: tokenCount, output_tokens: tokenCount }))
    .catch([]),
});

export const messagesApi: Api = {
  providers: ["anthropic"],
  route: /^messages$/,
  countRoute: /^messages\/count_tokens$/,
  readConversation: (body) => [
    ...readMessage("system", body.system),
    ...messagesSchema.parse(body.messages).flatMap(({ role, content }) => readMessage(role, content)),
  ],
  askForStream: ({ url, body }) => ({ url, body: { ...body, stream: true } }),
  gather,
  standardise(json) {
    const body = bodySchema.parse(json);
    const content = body.content.map((block) =>
      block.type === "tool_use" ? overlay({ id: "", input: {} }, block) : block,
    );
    return { ...body, content, usage: { input_tokens: 0, output_tokens: 0 } };
  },
  meter(json) {
    const usage = usageSchema.parse(json);
    const { cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite } = usage;
    // The totals leave out what it took to compact the conversation, which an outside agent may ask for.
    const passes = [usage, ...usage.iterations.filter(({ type }) => type === "compaction")];
    const total = (name: "input_tokens" | "output_tokens") =>
      passes.reduce((sum, pass) => sum + pass[name], 0);
    return {
      usage: {
        input: total("input_tokens") + cacheRead + cacheWrite,
        output: total("output_tokens"),
        cacheRead,
        cacheWrite,
        reasoning: usage.output_tokens_details.thinking_tokens,
      },
      bill: { hourWrites: usage.cache_creation.ephemeral_1h_input_tokens },
    };
  },
};
