import { PROVIDERS } from "../agents/providers.ts";

/** Anything shorter is a placeholder for a local server, and masking it would mangle ordinary text. */
const SHORTEST_KEY = 12;

/** Masks the providers' keys on this machine, wherever they came from: a command line, a server, a model. */
export function withoutKeys(text: string): string {
  const keys = Object.values(PROVIDERS).flatMap(({ keyVariables }) =>
    keyVariables.map((name) => process.env[name]?.trim() ?? ""),
  );
  return keys
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((masked, key) => masked.replaceAll(key, "[key]"), text);
}
