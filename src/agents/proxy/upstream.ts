import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { createParser } from "eventsource-parser";
import type { Response } from "undici";
import { z } from "zod";
import { Caller, type Patience } from "../caller.ts";
import type { RequestFailure } from "../failures.ts";
import type { ModelSettings } from "../model-settings.ts";
import { type Pricer, pricerOf } from "../prices.ts";
import { type Endpoint, findEndpoint, headersOf } from "../providers.ts";
import { type Reply, readReply } from "../reply.ts";
import { parsed, Transport } from "../transport.ts";
import { type Admitted, admit } from "./admission.ts";
import { readResponse } from "./reading.ts";

/** They choose a version of the protocol. No other header of the agent's goes on. */
const PASSED_HEADERS = ["anthropic-version", "anthropic-beta", "openai-beta"];

const usageOnly = z.object({ choices: z.tuple([]), usage: z.object({}) });

export interface Passed {
  readonly reply: Reply;
  /** Unless it was streamed. */
  readonly body?: string;
  /** What a stream ended with, if that was an error. */
  readonly failure?: RequestFailure;
}

/** The proxy's outer end: one model at one provider, shared by all of a run's attempts. It holds the key. */
export class Upstream {
  readonly caller: Caller;
  readonly #endpoint: Endpoint;
  readonly #transport: Transport;

  private constructor(
    endpoint: Endpoint,
    private readonly pricer: Pricer | undefined,
    patience?: Patience,
  ) {
    this.#endpoint = endpoint;
    this.#transport = new Transport(endpoint.key?.value);
    this.caller = new Caller(endpoint, patience);
  }

  static async connect(model: string, settings: ModelSettings, patience?: Patience): Promise<Upstream> {
    const endpoint = findEndpoint(model, settings.base_url);
    return new Upstream(endpoint, await pricerOf(endpoint, settings.price), patience);
  }

  get model(): Pick<Endpoint, "provider" | "modelId"> {
    return { provider: this.#endpoint.provider, modelId: this.#endpoint.modelId };
  }

  admit(target: string, json: unknown): Admitted {
    return admit(this.#endpoint, target, json);
  }

  /**
   * Sends the request once. A stream is written to `client` as it arrives.
   * It rejects only while nothing has been written, so that the request can be sent again.
   */
  async send(
    request: Admitted,
    headers: IncomingHttpHeaders,
    client: ServerResponse,
    signal: AbortSignal,
  ): Promise<Passed> {
    const passed = PASSED_HEADERS.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : []));
    const response = await this.#transport.open(request.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...headersOf(this.#endpoint),
        ...Object.fromEntries(passed),
      },
      // Written anew, so that the provider reads exactly what was admitted.
      body: JSON.stringify(request.body),
      signal,
    });
    const replyIn = async (body: string, isStream: boolean) =>
      readReply(await readResponse(request.wire, this.#endpoint.modelId, body, isStream), this.pricer);
    if (!response.ok || !/event-stream/.test(response.headers.get("content-type") ?? "")) {
      const body = await this.#transport.read(response);
      return { reply: await replyIn(body, false), body };
    }
    const { text, last } = await this.#stream(response, request, client);
    return { reply: await replyIn(text, true), failure: this.#transport.failureIn(last) };
  }

  /** Reads to the end even if the agent has hung up, since the usage comes last. */
  async #stream(response: Response, { hidesUsage }: Admitted, client: ServerResponse) {
    const events: string[] = [];
    let last = "";
    client.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    const parser = createParser({
      onComment: () => client.write(":\n\n"),
      onEvent: ({ event, data }) => {
        const lines = this.#transport.mask(data).replace(/^/gm, "data: ");
        const text = `${event ? `event: ${event}\n` : ""}${lines}\n\n`;
        events.push(text);
        if (data !== "[DONE]") last = data;
        if (!(hidesUsage && usageOnly.safeParse(parsed(data)).success)) client.write(text);
      },
    });
    const decoder = new TextDecoder();
    try {
      for await (const chunk of response.body ?? []) parser.feed(decoder.decode(chunk, { stream: true }));
    } catch {
      // What came has no ending, which is how the reader knows that it was broken off.
    }
    return { text: events.join(""), last };
  }
}
