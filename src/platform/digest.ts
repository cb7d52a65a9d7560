import { createHash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** `digestOfJson` of a list whose JSON may be longer than a string can be. */
export function digestOfList(items: readonly object[]): string {
  const hash = createHash("sha256").update("[");
  for (const [at, item] of items.entries()) hash.update(`${at > 0 ? "," : ""}${JSON.stringify(item)}`);
  return hash.update("]").digest("hex");
}

/** Depends on the order of keys, so build the value in one place. */
export function digestOfJson(value: unknown): string {
  return sha256(JSON.stringify(value));
}
