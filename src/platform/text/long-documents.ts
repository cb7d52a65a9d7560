// A JSON object that ends in a list, and may be longer than a string can be. A long one has an item on each line.
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { sizeOfInput } from "../fs/single-file.ts";
import { MAX_DOCUMENT_BYTES, parseJsonAs, readJsonAs } from "./documents.ts";

/** A list of up to this many items is indented, for people to read and edit. */
const MOST_INDENTED = 1000;
const MAX_LONG_BYTES = 2 ** 31 - 1;
const END = "\n]}\n";

const INDENTED = { indent: 2, lineBreak: "\n    ", end: "\n  ]\n}\n" };
const ITEM_A_LINE = { indent: 0, lineBreak: "\n", end: END };

/** Writes `head`, with `items` under `key` as its last field. Only one item is text at a time. */
export function writeLongJson<T>(
  file: string,
  head: object,
  key: string,
  items: readonly T[],
  toJson: (item: T) => unknown = (item) => item,
): void {
  const descriptor = openSync(file, "w");
  const write = (text: string) => writeFileSync(descriptor, text);
  try {
    const { indent, lineBreak, end } = items.length <= MOST_INDENTED ? INDENTED : ITEM_A_LINE;
    const empty = JSON.stringify({ ...head, [key]: [] }, null, indent);
    const list = empty.lastIndexOf("]");
    write(empty.slice(0, list));
    for (const [at, item] of items.entries()) {
      const text = JSON.stringify(toJson(item), null, indent).replaceAll("\n", lineBreak);
      write(`${at > 0 ? "," : ""}${lineBreak}${text}`);
    }
    write(items.length > 0 ? end : `${empty.slice(list)}\n`);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads any such object within the limit of a document, and a longer one as `writeLongJson` lays it out. */
export function readLongJson<Key extends string, Shape extends Record<Key, z.ZodArray>>(
  schema: z.ZodObject<Shape>,
  key: Key,
  file: string,
  maxWholeBytes = MAX_DOCUMENT_BYTES,
): z.infer<typeof schema> {
  if (sizeOfInput(file, MAX_LONG_BYTES) <= maxWholeBytes) return readJsonAs(schema, file);
  const bytes = readFileSync(file);
  const [first, last] = [bytes.indexOf("\n"), bytes.length - END.length];
  if (first > maxWholeBytes || bytes.toString("utf8", last) !== END) {
    throw new InputError(
      `${file} is larger than the limit of ${maxWholeBytes / 2 ** 20} MiB, unless it has each of its ${key} on one line, as mizan writes them.`,
    );
  }
  const head = parseJsonAs(schema, `${bytes.toString("utf8", 0, first)}]}`, `${file}, line 1`);
  const item = z.lazy(() => schema.shape[key].element);
  const items: unknown[] = [];
  for (let start = first + 1; start < last; ) {
    const end = bytes.indexOf("\n", start);
    const line = bytes.toString("utf8", start, Math.min(end, start + maxWholeBytes)).replace(/,$/, "");
    items.push(parseJsonAs(item, line, `${file}, line ${items.length + 2}`));
    start = end + 1;
  }
  return { ...head, [key]: items };
}
