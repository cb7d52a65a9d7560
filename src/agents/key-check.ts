import { RequestFailure } from "./failures.ts";
import { type Endpoint, headersOf } from "./providers.ts";
import { errorFor } from "./remedies.ts";
import { Transport } from "./transport.ts";

const TIMEOUT_MS = 15_000;

/** A key may be allowed to call models and not to list them. */
const LACKS_A_RIGHT = /^HTTP 403|scope|permission/i;

/** Asks for something free that needs the key. Only a plain refusal counts: a gateway may not have the route. */
export async function requireGoodKey(endpoint: Endpoint): Promise<void> {
  // OpenRouter lists its models to anyone.
  const url = `${endpoint.baseUrl}/${endpoint.provider === "openrouter" ? "key" : "models"}`;
  try {
    const init = { headers: headersOf(endpoint), signal: AbortSignal.timeout(TIMEOUT_MS) };
    await new Transport(endpoint.key?.value).fetch(url, init);
  } catch (error) {
    if (!(error instanceof RequestFailure)) throw error;
    if (error.kind === "key" && !LACKS_A_RIGHT.test(error.message))
      throw errorFor(endpoint, error, { retried: 0, hasReplied: false });
  }
}
