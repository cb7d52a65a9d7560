import { createHash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Depends on the order of keys, so build the value in one place. */
export function digestOfJson(value: unknown): string {
  return sha256(JSON.stringify(value));
}
