import { PROVIDERS } from "./providers.ts";

/** Anything shorter is a placeholder for a local server, and masking it would mangle ordinary text. */
export const SHORTEST_KEY = 12;

/** Masks a key as it is, and as JSON and URLs spell it. */
export function withoutKey(text: string, key: string): string {
  const forms = [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)];
  return forms.reduce((rest, form) => rest.replaceAll(form, "[key]"), text);
}

/** Masks the providers' keys on this machine, wherever they came from: a command line, a server, a model. */
export function withoutKeys(text: string): string {
  return Object.values(PROVIDERS)
    .flatMap(({ keyVariables }) => keyVariables.map((name) => process.env[name]?.trim() ?? ""))
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((masked, key) => withoutKey(masked, key), text);
}
