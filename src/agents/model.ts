import {
  AISDKError,
  type LanguageModelV3CallOptions,
  type LanguageModelV3FunctionTool,
} from "@ai-sdk/provider";
import { InputError } from "../platform/errors.ts";
import type { Stop } from "./agent.ts";
import { type Asker, Caller, type Patience } from "./caller.ts";
import { type Dialect, dialectOf } from "./dialects.ts";
import { RequestFailure } from "./failures.ts";
import { chosenIn, type ModelSettings, SAMPLING_FLAGS, type Sampling } from "./model-settings.ts";
import { type Pricer, pricerOf } from "./prices.ts";
import { findEndpoint, parseModel } from "./providers.ts";
import { garbledReply, type Message, type Reply, readReply } from "./reply.ts";
import { Transport } from "./transport.ts";

export interface Question {
  readonly messages: Message[];
  readonly tools?: LanguageModelV3FunctionTool[];
  /** The same for requests that continue one another, which the provider is then asked to cache. */
  readonly conversation?: string;
}

export type Turn =
  /** `durationMs` leaves out failed requests and waits. */
  | { readonly reply: Reply; readonly durationMs: number }
  /** The provider would not take the conversation. */
  | { readonly reply?: never; readonly stop: Stop; readonly detail: string };

function callOf(question: Question, dialect: Dialect, sampling: Sampling): LanguageModelV3CallOptions {
  return {
    prompt: question.messages,
    tools: question.tools,
    temperature: sampling.temperature ?? undefined,
    maxOutputTokens: sampling.max_output_tokens ?? undefined,
    providerOptions: dialect.options(sampling, question.conversation),
  };
}

/**
 * The SDK drops or lowers a setting that it thinks a model won't take, and the run would record what was
 * never sent. So it writes a request that goes nowhere, and each setting is looked for in that.
 */
export async function requireSendable(model: string, sampling: Sampling): Promise<void> {
  const chosen = chosenIn(sampling);
  if (chosen.length === 0) return;
  const { provider, modelId } = parseModel(model);
  let body: unknown;
  const dialect = await dialectOf(provider, modelId, {
    baseURL: "http://localhost",
    apiKey: "none",
    async fetch(_url, init) {
      body = JSON.parse(String(init?.body));
      throw new Error("not sent");
    },
  });
  const messages: Message[] = [{ role: "user", content: [{ type: "text", text: "?" }] }];
  await dialect.model.doGenerate(callOf({ messages }, dialect, sampling)).then(undefined, () => {});
  const sent = (name: keyof Sampling) =>
    dialect.places[name].split(".").reduce((part, key) => Object(part)[key], body);
  // With no body at all, the SDK has refused the effort, since it checks nothing else.
  const lost = body === undefined ? "effort" : chosen.find((name) => sent(name) !== sampling[name]);
  if (lost === undefined) return;
  const typed = (name: keyof Sampling) => `${SAMPLING_FLAGS[name]} ${sampling[name]}`;
  const beside = lost === "temperature" && sampling.effort ? ` beside ${typed("effort")}` : "";
  const instead = sent(lost) === undefined ? "" : ` The nearest that it takes is ${sent(lost)}.`;
  throw new InputError(
    `${model} does not take ${typed(lost)}${beside}.${instead} Change or drop it; a study file can set it for each model.`,
  );
}

/** One model at one provider, shared by all of a run's attempts. */
export class Model {
  private constructor(
    private readonly caller: Caller,
    private readonly dialect: Dialect,
    private readonly sampling: Sampling,
    private readonly pricer: Pricer | undefined,
  ) {}

  static async connect(model: string, settings: ModelSettings, patience?: Patience): Promise<Model> {
    const endpoint = findEndpoint(model, settings.base_url);
    const { provider, modelId, baseUrl, key } = endpoint;
    const connection = { baseURL: baseUrl, apiKey: key?.value, fetch: new Transport(key?.value).fetch };
    return new Model(
      new Caller(endpoint, patience),
      await dialectOf(provider, modelId, connection),
      settings,
      await pricerOf(endpoint, settings.price),
    );
  }

  /** Gets the next reply, and records it and each retry that it takes. */
  async ask(question: Question, task: Asker): Promise<Turn> {
    let started = 0;
    const outcome = await this.caller.call(task, (signal) => {
      started = performance.now();
      return this.#request(question, task, signal);
    });
    const durationMs = performance.now() - started;
    if (!(outcome instanceof RequestFailure)) return { reply: outcome, durationMs };
    const { kind, message } = outcome;
    if (kind === "context-overflow" || kind === "refusal") return { stop: kind, detail: message };
    if (kind !== "garbled") throw this.caller.errorFor(outcome);
    const reply = garbledReply(outcome);
    task.record(reply.step);
    return { reply, durationMs };
  }

  async #request(question: Question, task: Asker, abortSignal: AbortSignal): Promise<Reply> {
    const { dialect } = this;
    const result = await dialect.model
      .doGenerate({ ...callOf(question, dialect, this.sampling), abortSignal })
      .then(undefined, (error: unknown) => {
        if (!AISDKError.isInstance(error)) throw error;
        const words = error.message.slice(0, 200);
        throw new RequestFailure("transient", `the reply is not in the provider's format (${words})`);
      });
    const reply = readReply(result, this.pricer, dialect.replay?.(result));
    const { step, brokenOff } = reply;
    // Recorded here, so that the budget has it before the next request takes this one's place.
    if (!brokenOff || step.usage.input > 0) task.record(step);
    if (!brokenOff) return reply;
    throw new RequestFailure("transient", `the reply was broken off (finish reason: ${step.finish})`);
  }
}
