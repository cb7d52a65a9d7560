import { Agent as Dispatcher, fetch, type RequestInit } from "undici";
import { z } from "zod";
import { codeOf, messageOf } from "../platform/errors.ts";
import { failureOf, RequestFailure } from "./failures.ts";

// By default fetch gives up after five minutes, and a model may think for longer. Callers set the deadline.
const dispatcher = new Dispatcher({ headersTimeout: 0, bodyTimeout: 0 });

/** A shorter key is a placeholder such as `test`, and hiding that would rewrite the model's commands. */
const SHORTEST_KEY = { inReplies: 12, inErrors: 4 };

const DROPPED = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];

const failed = z.object({ error: z.looseObject({ code: z.unknown().optional() }) });

/** OpenRouter and OpenAI report a failure under status 200 once the model has started. */
const lateFailure = z.union([
  failed,
  z.object({ choices: z.tuple([failed], z.unknown()) }).transform(({ choices }) => choices[0]),
]);

/** OpenRouter's code is a status; OpenAI's is a word. */
function statusOf(code: unknown): number {
  if (typeof code === "number" && code >= 400) return code;
  return /policy|invalid_prompt/.test(String(code)) ? 400 : 500;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON is written anew first, since a server may escape any character of the key. */
function withoutKey(text: string, key: string | undefined, shortest: number): string {
  if (key === undefined || key.length < shortest) return text;
  const forms = [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)];
  return forms.reduce((rest, form) => rest.replaceAll(form, "[key]"), JSON.stringify(parsed(text)) ?? text);
}

async function exchange(url: string, init: RequestInit) {
  try {
    // A redirect would carry the key's header to another host.
    const response = await fetch(url, { ...init, dispatcher, redirect: "manual" });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch (error) {
    init.signal?.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const code = codeOf(cause) ?? "";
    const said = (messageOf(cause) || code).trim();
    throw DROPPED.includes(code)
      ? new RequestFailure("transient", `the connection was dropped (${said})`)
      : new RequestFailure("unreachable", said);
  }
}

/**
 * The `fetch` that the SDK is given. All that a server says passes through here, so nothing later can
 * hold the key, and every failure is a `RequestFailure`.
 */
export function providerFetch(key: string | undefined): typeof globalThis.fetch {
  return async (url, init) => {
    const { status, headers, text } = await exchange(String(url), init as RequestInit);
    const isOk = status >= 200 && status < 300;
    const late = isOk ? lateFailure.safeParse(parsed(text)).data : undefined;
    if (isOk && !late) {
      if (/^\s*</.test(text)) throw new RequestFailure("not-found", "it answers with a web page");
      return new Response(withoutKey(text, key, SHORTEST_KEY.inReplies));
    }
    // The rest of a late failure's body is the model's own text, which must not be read as a cause.
    const body = withoutKey(late ? JSON.stringify(late) : text, key, SHORTEST_KEY.inErrors);
    throw failureOf({ status: late ? statusOf(late.error.code) : status, headers, body }, parsed(body));
  };
}
