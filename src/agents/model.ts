import { setTimeout as sleep } from "node:timers/promises";
import { AISDKError, type LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import { FailureError } from "../platform/errors.ts";
import { FatalAgentError, type Stop, type Task } from "./agent.ts";
import { type Dialect, dialectOf } from "./dialects.ts";
import { type FailureKind, RequestFailure } from "./failures.ts";
import { type Pricer, pricerOf } from "./prices.ts";
import { type Endpoint, PROVIDERS } from "./providers.ts";
import { garbledReply, type Message, type Reply, readReply } from "./reply.ts";

export interface Patience {
  /** The wait before the first retry, unless the provider names one. It doubles up to `longestWaitMs`. */
  readonly firstWaitMs: number;
  readonly longestWaitMs: number;
  /** A request may take as long as a whole attempt, within these bounds, before it counts as hung. */
  readonly requestMs: readonly [least: number, most: number];
}

const PATIENCE: Patience = { firstWaitMs: 1000, longestWaitMs: 60_000, requestMs: [30_000, 30 * 60_000] };

type Retries = Partial<Record<FailureKind, number>>;
const RETRIES: Retries = { throttled: 15, transient: 6, unreachable: 6, hung: 1 };
/** Until a model has replied once, no work is at stake and a mistake in the settings is the likelier cause. */
const FIRST_RETRIES: Retries = { ...RETRIES, transient: 3, unreachable: 1 };

export type Turn =
  /** `durationMs` leaves out failed requests and waits. */
  | { readonly reply: Reply; readonly durationMs: number }
  /** The provider would not take the conversation. */
  | { readonly reply?: never; readonly stop: Stop; readonly detail: string };

/** One model at one provider, shared by all of a run's attempts. */
export class Model {
  readonly #endpoint: Endpoint;
  #hasReplied = false;

  private constructor(
    endpoint: Endpoint,
    private readonly dialect: Dialect,
    private readonly patience: Patience,
    private readonly pricer: Pricer | undefined,
  ) {
    this.#endpoint = endpoint;
  }

  static async connect(endpoint: Endpoint, patience: Patience = PATIENCE): Promise<Model> {
    return new Model(endpoint, await dialectOf(endpoint), patience, await pricerOf(endpoint, null));
  }

  /** Gets the next reply, and records each retry that it takes. */
  async ask(messages: Message[], tools: LanguageModelV3FunctionTool[], task: Task): Promise<Turn> {
    const failures: RequestFailure[] = [];
    for (;;) {
      const started = performance.now();
      const outcome = await this.#request(messages, tools, task);
      if (!(outcome instanceof RequestFailure)) {
        this.#hasReplied = true;
        return { reply: outcome, durationMs: performance.now() - started };
      }
      const { kind, message, retryAfterMs } = outcome;
      if (kind === "context-overflow" || kind === "refusal") return { stop: kind, detail: message };
      const retried = failures.filter((earlier) => earlier.kind === kind).length;
      if (retried >= ((this.#hasReplied ? RETRIES : FIRST_RETRIES)[kind] ?? 0))
        throw this.#errorFor(outcome, retried);
      failures.push(outcome);
      const backOff = Math.min(this.patience.firstWaitMs * 2 ** retried, this.patience.longestWaitMs);
      // The jitter keeps concurrent attempts from coming back together.
      const waitMs = Math.ceil((retryAfterMs ?? backOff) * (1 + Math.random() / 4));
      task.record({ kind: "retry", reason: message, waitMs });
      await sleep(waitMs, undefined, { signal: task.signal }).catch(() => task.signal.throwIfAborted());
    }
  }

  async #request(prompt: Message[], tools: LanguageModelV3FunctionTool[], { signal, limits }: Task) {
    signal.throwIfAborted();
    const [least, most] = this.patience.requestMs;
    const timeoutMs = Math.min(Math.max(limits.attemptSeconds * 1000, least), most);
    // On Node 20, AbortSignal.any leaks into the run's long-lived signal and can lose a timeout.
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal.addEventListener("abort", abort);
    try {
      const { model, options: providerOptions } = this.dialect;
      const result = await model.doGenerate({ prompt, tools, providerOptions, abortSignal: request.signal });
      return readReply(result, this.dialect, this.pricer);
    } catch (error) {
      signal.throwIfAborted();
      if (request.signal.aborted) return new RequestFailure("hung", `no reply within ${timeoutMs / 1000} s`);
      if (error instanceof RequestFailure) return error.kind === "garbled" ? garbledReply(error) : error;
      if (!AISDKError.isInstance(error)) throw error;
      return new RequestFailure(
        "transient",
        `the reply is not in the provider's format (${error.message.slice(0, 200)})`,
      );
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }

  #errorFor({ kind, message }: RequestFailure, retried: number): Error {
    const { provider, modelId, baseUrl, key } = this.#endpoint;
    const model = `${provider}/${modelId}`;
    const fatal = (exitCode: 1 | 2, what: string, remedy: string) =>
      new FatalAgentError(`${what}: ${message}\n${remedy}`, exitCode);
    switch (kind) {
      case "key":
        return key
          ? fatal(
              2,
              `${provider} refused the key in ${key.variable}`,
              `Check the key, and that it may use ${modelId}.`,
            )
          : fatal(
              2,
              `${baseUrl} wants a key`,
              `Set ${PROVIDERS[provider].keyVariables[0]} in the environment.`,
            );
      case "quota":
        return fatal(
          1,
          `The quota for ${model} is spent or too small`,
          "Add credit, raise the limit or wait for it to reset, then repeat the command.",
        );
      case "not-found":
        return fatal(
          2,
          `${baseUrl} does not serve the model ${modelId}`,
          "Check --model and --base-url, which mostly ends in a version such as /v1.",
        );
      case "unsupported":
        return fatal(
          2,
          `${model} cannot call tools`,
          "Choose another model, or turn on the server's tool calling.",
        );
      case "unreachable":
        return fatal(
          this.#hasReplied ? 1 : 2,
          `Cannot reach ${baseUrl}`,
          "Check the network, the server and --base-url, then repeat the command.",
        );
      default:
        return new FailureError(`${model} failed${retried > 0 ? ` ${retried + 1} times` : ""}: ${message}`);
    }
  }
}
