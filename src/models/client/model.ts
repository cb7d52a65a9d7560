import { randomBytes } from "node:crypto";
import type { LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { activeNow, memoize } from "../../platform/index.ts";
import type { Metered } from "../prices.ts";
import type { ModelAccess, Sampling } from "../settings.ts";
import type { Stop } from "../stops.ts";
import { RequestFailure } from "./endings/failures.ts";
import { ProviderClient, type RequestContext, type RetryPolicy } from "./http/provider-client.ts";
import { garbledReply, type ModelMessage, type Reply } from "./reply.ts";
import { DIALECTS, PROVIDER_APIS, type Question, writeCall } from "./sdk/dialects.ts";
import { type Extra, REASONING_TEXT, STREAMING } from "./sdk/extras.ts";
import { generate, meteredReply, respondWith } from "./sdk/reading.ts";

export type Turn =
  /** `durationMs` leaves out failed requests and waits. */
  | { readonly reply: Reply; readonly durationMs: number }
  /** The provider would not take the conversation. */
  | { readonly reply?: never; readonly stop: Stop; readonly detail: string };

/** A result is tied to its call by the id, and local servers may send none or repeat one. */
function withDistinctIds(result: LanguageModelV3GenerateResult, history: readonly ModelMessage[]) {
  const earlier = history.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const taken = new Set(["", ...earlier.map((part) => (part.type === "tool-result" ? part.toolCallId : ""))]);
  const content = result.content.map((part) => {
    if (part.type !== "tool-call") return part;
    // Mistral's models take only ids of nine letters and digits.
    const toolCallId = taken.has(part.toolCallId) ? randomBytes(5).toString("hex").slice(1) : part.toolCallId;
    taken.add(toolCallId);
    return { ...part, toolCallId };
  });
  return { ...result, content };
}

/** A model to which mizan writes the requests itself. */
export class Model {
  /** Those that the server has not refused. */
  readonly #extras = new Set([REASONING_TEXT, STREAMING]);
  /** How to send each request that is in flight, by a signal that the SDK hands on to `fetch`. */
  readonly #senders = new WeakMap<AbortSignal, typeof fetch>();

  /** Made once, because the SDK builds its schemas anew for each model. */
  readonly #openDialect = memoize(() => {
    const { provider, modelId, baseUrl, key } = this.client.endpoint;
    return DIALECTS[provider](modelId, {
      baseURL: baseUrl,
      apiKey: key?.value,
      fetch: (address, init) => {
        const send = init?.signal && this.#senders.get(init.signal);
        if (!send) throw new Error("the SDK sent a request without its signal");
        return send(address, init);
      },
    });
  });

  private constructor(
    private readonly client: ProviderClient,
    private readonly sampling: Sampling,
  ) {}

  static async connect(model: string, access: ModelAccess, policy?: RetryPolicy): Promise<Model> {
    // The headers stay with the client, since they are secrets.
    const { headers: _, ...sampling } = access;
    return new Model(await ProviderClient.connect(model, access, policy), sampling);
  }

  /** Gets the next reply, and records it and each retry that it takes. */
  async ask(question: Question, task: RequestContext): Promise<Turn> {
    let started = 0;
    const outcome = await this.client.call(task, (signal) => {
      started = activeNow();
      return this.#negotiate(question, task, signal, [...this.#extras]);
    });
    const durationMs = activeNow() - started;
    if (!(outcome instanceof RequestFailure)) return { reply: outcome, durationMs };
    const { kind, message } = outcome;
    if (kind === "context-overflow" || kind === "refusal") return { stop: kind, detail: message };
    if (kind !== "garbled") throw this.client.explain(outcome);
    const reply = garbledReply(outcome);
    task.record(reply.step);
    return { reply, durationMs };
  }

  /** Asks again without an extra that an error names. It is given up for good only if that helps. */
  async #negotiate(
    question: Question,
    task: RequestContext,
    signal: AbortSignal,
    extras: Extra[],
  ): Promise<Reply> {
    try {
      return await this.#request(question, task, signal, extras);
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      const refused = extras.find((extra) => extra.isRefusedBy(error, this.client.endpoint.provider));
      if (!refused) throw error;
      const rest = extras.filter((extra) => extra !== refused);
      const reply = await this.#negotiate(question, task, signal, rest);
      if (this.#extras.delete(refused))
        task.record({ kind: "retry", reason: `${refused.loss}, after ${error.message}`, waitMs: 0 });
      return reply;
    }
  }

  async #request(
    question: Question,
    task: RequestContext,
    signal: AbortSignal,
    extras: Extra[],
  ): Promise<Reply> {
    const { endpoint, transport, pricer } = this.client;
    const api = PROVIDER_APIS[endpoint.provider];
    // The SDK may send several requests for one long reply of Gemini's.
    const metered: Metered[] = [];
    // It is never aborted, so that the SDK cannot drop a reply that has been paid for.
    const abortSignal = new AbortController().signal;
    this.#senders.set(abortSignal, async (address, init) => {
      const plain = { url: String(address), body: JSON.parse(String(init?.body)) };
      const { url, body } = extras.includes(STREAMING) ? api.askForStream(plain) : plain;
      const headers = [...new Headers(init?.headers)];
      const received = await transport.send(api, url, { headers, body: JSON.stringify(body), signal });
      if (received.metered) metered.push(received.metered);
      return respondWith(api, received);
    });
    const dialect = await this.#openDialect();
    const call = writeCall(dialect, question, this.sampling, extras.includes(REASONING_TEXT));
    const result = await generate(dialect.model, { ...call, abortSignal });
    const reply =
      result instanceof RequestFailure
        ? meteredReply(result, metered, pricer)
        : meteredReply(withDistinctIds(result, question.messages), metered, pricer, dialect.replay?.(result));
    // Recorded here, so that the budget has it before the next request takes this one's place.
    if (!reply.failure || metered.length > 0) task.record(reply.step);
    if (reply.failure && !(reply.isEmpty && (await question.isWorkDone?.()))) throw reply.failure;
    return reply;
  }
}
