import {
  type Dispatcher,
  EnvHttpProxyAgent,
  fetch,
  type Response as Incoming,
  type RequestInit,
} from "undici";
import { z } from "zod";
import { codeOf, InputError, messageOf } from "../platform/errors.ts";
import { type ErrorResponse, failureOf, RequestFailure } from "./failures.ts";
import { SHORTEST_KEY, withoutKey } from "./keys.ts";

/** An error holds no command of the model's, so hiding even a short key there breaks nothing. */
const SHORTEST_KEY_IN_ERRORS = 4;

const DROPPED = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];

const failed = z.object({ error: z.looseObject({ code: z.unknown().optional() }) });

/** OpenRouter and OpenAI report a failure under status 200 once the model has started. */
const lateFailure = z.union([
  failed,
  z.object({ choices: z.tuple([failed], z.unknown()) }).transform(({ choices }) => choices[0]),
  z.object({ response: failed }).transform(({ response }) => response),
]);

/** OpenRouter's code is a status; OpenAI's is a word. */
function statusOf(code: unknown): number {
  if (typeof code === "number" && code >= 400) return code;
  return /policy|invalid_prompt/.test(String(code)) ? 400 : 500;
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON is written anew first, since a server may escape any character of the key. */
function masked(text: string, key: string | undefined, shortest = SHORTEST_KEY): string {
  if (key === undefined || key.length < shortest) return text;
  return withoutKey(JSON.stringify(parsed(text)) ?? text, key);
}

/** It obeys HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
function createDispatcher(): Dispatcher {
  const { emitWarning } = process;
  // It announces that it is experimental, which a user can do nothing about.
  process.emitWarning = () => {};
  try {
    // By default fetch gives up after five minutes, and a model may think for longer. Callers set the deadline.
    return new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 });
  } catch {
    throw new InputError("HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy.example:3128.");
  } finally {
    process.emitWarning = emitWarning;
  }
}

function networkFailure(error: unknown): never {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const code = codeOf(cause) ?? "";
  const said = (messageOf(cause) || code).trim();
  throw DROPPED.includes(code)
    ? new RequestFailure("transient", `the connection was dropped (${said})`)
    : new RequestFailure("unreachable", said);
}

/** All that a server says passes through here, so nothing later can hold the key, and every failure is a `RequestFailure`. */
export class Transport {
  readonly #dispatcher = createDispatcher();
  readonly #key: string | undefined;

  constructor(key: string | undefined) {
    this.#key = key;
  }

  /** Its body must go through `read` or `mask`. */
  open(url: string, init: RequestInit): Promise<Incoming> {
    // A redirect would carry the key's header to another host.
    return fetch(url, { ...init, dispatcher: this.#dispatcher, redirect: "manual" }).catch(networkFailure);
  }

  mask(text: string): string {
    return masked(text, this.#key);
  }

  /** The whole body of a response that succeeded. */
  async read(response: Incoming): Promise<string> {
    const { ok, status, headers } = response;
    const text = await response.text().catch(networkFailure);
    const failure = ok ? this.failureIn(text, headers) : this.#failureOf(status, headers, text);
    if (failure) throw failure;
    if (/^\s*</.test(text)) throw new RequestFailure("not-found", "it answers with a web page");
    return this.mask(text);
  }

  /** The failure that a body under status 200, or an event of its stream, reports. */
  failureIn(text: string, headers: ErrorResponse["headers"] = new Headers()): RequestFailure | undefined {
    const late = lateFailure.safeParse(parsed(text)).data;
    // The rest of the body is the model's own text, which must not be read as a cause.
    return late && this.#failureOf(statusOf(late.error.code), headers, JSON.stringify(late));
  }

  #failureOf(status: number, headers: ErrorResponse["headers"], text: string): RequestFailure {
    const body = masked(text, this.#key, SHORTEST_KEY_IN_ERRORS);
    return failureOf({ status, headers, body }, parsed(body));
  }

  /** For the SDK. */
  readonly fetch: typeof globalThis.fetch = async (url, init) =>
    new Response(await this.read(await this.open(String(url), init as RequestInit)));
}
