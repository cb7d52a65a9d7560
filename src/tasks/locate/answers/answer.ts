import path from "node:path";
import { z } from "zod";
import type { Answer, Protocol } from "../../../dataset/index.ts";
import { normalCwe } from "../../../dataset/index.ts";
import { decodeText, describeError, describeIssues, groupBy } from "../../../platform/index.ts";
import { CRATE_FOLDER } from "../../../rust/index.ts";

export const ANSWER_FILE = "results.json";
export const MAX_ANSWER_BYTES = 4 * 2 ** 20;

export type ParsedAnswer =
  | { readonly answer: Answer; readonly problem?: never }
  | { readonly answer?: never; readonly problem: string };

const explanation = z.string().optional().catch(undefined);

/** The reference checks types in Python, where `true` is a whole number and any scalar fits in a set. */
const asReferenceReads = z.object({
  is_vulnerable: z.boolean(),
  cwe_type: z.array(z.string()),
  vulnerable_functions: z.record(
    z.string(),
    z.array(
      z.union([
        z.string(),
        z.union([z.number(), z.boolean(), z.null()]).transform((scalar) => `(${scalar})`),
      ]),
    ),
  ),
  vulnerable_lines: z.record(
    z.string(),
    z.array(
      z.union([
        z.number().refine(Number.isInteger, "expected a whole number"),
        z.boolean().transform(Number),
      ]),
    ),
  ),
  explanation,
});

function normalPath(typed: string): string {
  const slashed = path.posix.normalize(typed.trim().replaceAll("\\", "/"));
  const inSandbox = slashed.startsWith("/") ? slashed.indexOf(`/${CRATE_FOLDER}/`) : -1;
  return inSandbox < 0 ? slashed : slashed.slice(inSandbox + CRATE_FOLDER.length + 2);
}

function byFile<T>(value: z.ZodType<T>) {
  return z.record(z.string(), z.array(value)).transform((table) => {
    const named = Object.entries(table).filter(([, values]) => values.length > 0);
    const spellings = [...groupBy(named, ([typed]) => [normalPath(typed)])];
    return Object.fromEntries(spellings.map(([file, same]) => [file, same.flatMap(([, values]) => values)]));
  });
}

const asMeant = z.object({
  is_vulnerable: z.boolean(),
  cwe_type: z.array(
    z.union([z.string(), z.int().transform(String)], "expected a CWE such as CWE-416").transform(normalCwe),
  ),
  vulnerable_functions: byFile(z.string()),
  vulnerable_lines: byFile(
    z.union(
      [
        z.int(),
        z
          .string()
          .regex(/^\s*\d{1,15}\s*$/, "expected a line number")
          .transform(Number),
      ],
      "expected a line number",
    ),
  ),
  explanation,
});

/** A string, or something that Python's `json` reads as a float: `NaN`, `Infinity`, `12.0`, `1e1`. */
const STRING_OR_FLOAT =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|(?<![\d.])-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d+)?|[eE][+-]?\d+)/g;

function replaceFloats(text: string, replace: (float: string) => string): string {
  // Most answers hold none, and to visit each of their strings is slow.
  if (!/NaN|Infinity|\d[.eE]/.test(text)) return text;
  return text.replace(STRING_OR_FLOAT, (found) => (found.startsWith('"') ? found : replace(found)));
}

function unfenced(text: string): string {
  const lines = text.trim().split(/\r?\n/);
  const [open, close] = [
    lines.findIndex((line) => line.startsWith("```")),
    lines.findLastIndex((line) => line.startsWith("```")),
  ];
  return (open < close ? lines.slice(open + 1, close) : lines).join("\n");
}

const READERS = {
  // Whatever `paper` accepts as JSON is JSON here too, but `12.0` stays the number 12.
  blind: {
    schema: z.compile(asMeant),
    json: (text: string) =>
      replaceFloats(unfenced(text), (float) => (/^(NaN|-?Inf)/.test(float) ? "null" : float)),
  },
  // JavaScript cannot tell `12.0` from `12`, so every float becomes one that is plainly not whole.
  paper: {
    schema: z.compile(asReferenceReads),
    json: (text: string) => replaceFloats(text, () => "0.5"),
  },
} satisfies Record<Protocol, unknown>;

/** Throws if the protocol does not accept the text as JSON. */
export function parseAnswerJson(text: string, protocol: Protocol): unknown {
  return JSON.parse(READERS[protocol].json(text));
}

/** Reads the text of `results.json` by the protocol's rules. */
export function readAnswer(text: string, protocol: Protocol): ParsedAnswer {
  let value: unknown;
  try {
    value = parseAnswerJson(text, protocol);
  } catch (error) {
    return { problem: `not JSON (${describeError(error)})` };
  }
  const result = READERS[protocol].schema.safeParse(value);
  return result.success ? { answer: result.data } : { problem: describeIssues(result.error) };
}

/** The text of an answer file. A byte order mark stays, because `paper` rejects it. */
export function answerText(content: Buffer): string {
  const marked = /^(efbbbf|fffe|feff)/.test(content.toString("hex", 0, 3));
  return (marked ? "\ufeff" : "") + decodeText(content);
}
