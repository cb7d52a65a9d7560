// Tool calls in OpenAI's chat form, as local servers really write them. Any field may be missing, and the
// arguments may be an object. What stays unclear is passed on, so that the agent corrects the model.
//
//   {"function":{"name":"bash","arguments":{"command":"ls"}}}
//   => {"id":"","function":{"name":"bash","arguments":"{\"command\":\"ls\"}"}}
import { z } from "zod";
import { parseJson } from "../json.ts";
import { type JsonObject, jsonObject, overlay } from "./api.ts";

/** A call, or the piece of one that an event holds. What is missing is empty. */
export interface ChatCall {
  readonly index?: number | null;
  id: string;
  name: string;
  arguments: string;
  /** Such as Gemini's thought signature. */
  rest: JsonObject;
}

const functionSchema = z.object({ name: z.string().nullish(), arguments: z.unknown().optional() });

const toText = (value: unknown) =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

const callSchema = functionSchema
  .extend({ index: z.int().nullish(), id: z.unknown().optional(), function: functionSchema.nullish() })
  .loose()
  .transform(
    ({ index, id, function: inner, name, arguments: input, ...rest }): ChatCall => ({
      index,
      id: toText(id),
      name: inner?.name ?? name ?? "",
      arguments: toText(inner?.arguments ?? input),
      rest,
    }),
  );

const callsSchema = z.array(callSchema);

/** The calls of a message or a delta. `function_call` is the API's older form. */
export function readCalls({ tool_calls: calls, function_call: older }: JsonObject): ChatCall[] {
  const listed = [calls ?? []].flat();
  return callsSchema.parse(listed.length === 0 && older ? [older] : listed);
}

const isObjectText = (text: string) => text.trimEnd().endsWith("}") && parseJson(text) !== undefined;

/**
 * Adds a piece of a stream to the call that it continues, or else as a new call. The index alone cannot decide
 * that: some servers send none, and Ollama has sent 0 for every call.
 */
export function addCallPiece(calls: ChatCall[], piece: ChatCall): void {
  const candidates = calls.filter(({ index }) => piece.index == null || index === piece.index);
  const call = candidates.findLast(({ id }) => id && id === piece.id) ?? candidates.at(-1);
  const differs = (field: "id" | "name") => call?.[field] && piece[field] && call[field] !== piece[field];
  if (!call || differs("name") || (piece.name && differs("id"))) {
    calls.push(piece);
    return;
  }
  if (piece.arguments.trimStart().startsWith("{") && isObjectText(call.arguments)) {
    // A server may open a call with empty arguments, or close it by repeating them.
    if (call.arguments !== "{}" && call.arguments !== piece.arguments) {
      calls.push({ ...piece, name: call.name });
      return;
    }
    call.arguments = "";
  }
  call.id ||= piece.id;
  call.name ||= piece.name;
  call.arguments += piece.arguments;
  call.rest = overlay(call.rest, piece.rest);
}

/** Arguments as text, which is JSON of bounded depth if they are JSON. Some servers encode them twice. */
export function standardArguments(value: unknown): string {
  const text = toText(value).trim() || "{}";
  const json = parseJson(text);
  if (json === undefined) return text;
  const inner = typeof json === "string" ? jsonObject.safeParse(parseJson(json)).data : undefined;
  return JSON.stringify(inner ?? json);
}

/** An entry with neither a name nor arguments is no call. */
export function writeCalls(calls: readonly ChatCall[]): JsonObject[] {
  return calls
    .filter((call) => call.name || call.arguments)
    .map(({ id, name, arguments: input, rest }) => ({
      ...rest,
      id,
      function: { name, arguments: standardArguments(input) },
    }));
}
