import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { parse as parseWithPositions } from "@humanwhocodes/momoa";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { describeError, InputError } from "../errors.ts";
import { readInput } from "../fs/single-file.ts";

export const MAX_DOCUMENT_BYTES = 128 * 2 ** 20;

/** UTF-8, or whatever a byte order mark says. A byte that is neither becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** Counts without splitting, since an array of a huge text's lines can fill the heap. */
export function countLineBreaks(text: string, start: number, end: number): number {
  let breaks = 0;
  for (let at = start; at < end; at++)
    if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) breaks++;
  return breaks;
}

/** A text file that the user named. One in another encoding is refused, since its text would be a guess. */
export function readText(file: string, maxBytes = MAX_DOCUMENT_BYTES): string {
  const bytes = readInput(file, maxBytes);
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // UTF-16 without a byte order mark is valid UTF-8 too, with zeros in between.
    if (!text.includes("\0")) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const text = decodeText(bytes);
  const line = 1 + countLineBreaks(text, 0, text.search(/[\0\ufffd]/));
  throw new InputError(
    `${file}, line ${line} is not plain text in ${encoding.toUpperCase()}. If the file is in another encoding, such as Windows-1252, save it as UTF-8.`,
  );
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join("; ");
}

function parseDocument<T>(where: string, schema: z.ZodType<T>, parse: () => unknown): T {
  let value: unknown;
  try {
    value = parse();
  } catch (error) {
    throw new InputError(
      `${where} cannot be read: ${describeError(error)
        .split("\n")
        .slice(0, 8)
        .map((line) => line.slice(0, 200))
        .join("\n")
        .trimEnd()}`,
    );
  }
  return parseAs(schema, value, where);
}

export function parseAs<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new InputError(`${where}: ${describeIssues(result.error)}`);
  return result.data;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The built-in parser is much quicker, but often does not say where the fault is.
    try {
      parseWithPositions(text);
    } catch (located) {
      throw new SyntaxError(
        describeError(located).replace(/\.? \((\d+):(\d+)\)$/, " at line $1, column $2."),
      );
    }
    throw error;
  }
}

/** Errors name `where` and the line or field at fault. */
export function parseJsonAs<T>(schema: z.ZodType<T>, text: string, where: string): T {
  return parseDocument(where, schema, () => parseJson(text));
}

export function parseTomlAs<T>(schema: z.ZodType<T>, text: string, where: string): T {
  return parseDocument(where, schema, () => parseToml(text));
}

export function readJsonAs<T>(schema: z.ZodType<T>, file: string): T {
  return parseJsonAs(schema, readText(file), file);
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The version field of a stored format, of which this mizan reads `versions`. */
export function formatVersion<const Version extends number>(...versions: Version[]) {
  const known = versions.join(" or ");
  return z.literal(versions, {
    error: ({ input }) =>
      typeof input === "number"
        ? `this mizan reads format version ${known}. If a newer one wrote the file, upgrade mizan.`
        : `expected the number ${known}, which is the format's version`,
  });
}
