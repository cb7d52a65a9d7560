import { FailureError } from "../platform/errors.ts";
import { FatalAgentError } from "./agent.ts";
import type { RequestFailure } from "./failures.ts";
import { type Endpoint, PROVIDERS } from "./providers.ts";

const ABOUT_A_SETTING = /temperature|effort|thinking|max_?(output_?|completion_)?tokens/i;

/** A failed request in the user's terms. It is fatal if every other attempt would meet it too. */
export function errorFor(
  endpoint: Endpoint,
  { kind, message }: RequestFailure,
  { retried, hasReplied }: { readonly retried: number; readonly hasReplied: boolean },
): Error {
  const { provider, modelId, baseUrl, key } = endpoint;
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
        hasReplied ? 1 : 2,
        `Cannot reach ${baseUrl}`,
        "Check the network, the server and --base-url, then repeat the command.",
      );
    default:
      if (kind === "rejected" && !hasReplied && ABOUT_A_SETTING.test(message)) {
        return fatal(2, `${model} does not take these settings`, "Change or drop the one that it names.");
      }
      return new FailureError(`${model} failed${retried > 0 ? ` ${retried + 1} times` : ""}: ${message}`);
  }
}
