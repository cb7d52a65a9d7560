import { distance } from "fastest-levenshtein";
import { InputError } from "./errors.ts";

const LIST_ALL_UP_TO = 10;
const SUGGESTIONS = 3;

/** `vuln-1` is nearer to `vuln-0001` than to `vuln-0010`. */
const extractDigits = (name: string) => name.replace(/\D/g, "").replace(/^0+/, "");

/** The error for a mistyped name, with the nearest real ones. */
export function unknownName(what: string, typed: string, known: Iterable<string>): InputError {
  const wanted = typed.toLowerCase().slice(0, 200);
  const gap = (name: string) =>
    Math.min(distance(wanted, name.toLowerCase()), name.toLowerCase().includes(wanted) ? 1 : Infinity) -
    (extractDigits(name) === extractDigits(wanted) ? 2 : 0);
  const names = [...new Set(known)]
    .map((name) => ({ name, gap: gap(name) }))
    .sort((a, b) => a.gap - b.gap)
    .map(({ name }) => name);
  const hint =
    names.length <= LIST_ALL_UP_TO
      ? `Choose from: ${names.join(", ")}.`
      : `Did you mean: ${names.slice(0, SUGGESTIONS).join(", ")}?`;
  return new InputError(`Unknown ${what} "${typed}". ${names.length > 0 ? hint : "There are none."}`);
}

export function choose<Name extends string>(what: string, typed: string, known: readonly Name[]): Name {
  const name = known.find((candidate) => candidate === typed);
  if (name === undefined) throw unknownName(what, typed, known);
  return name;
}
