import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "../../platform/index.ts";
import { type AttemptData, DATA_FOLDER, keyOfAttempt, RECEIVER } from "./data.ts";

/** In characters. Small enough to load for one attempt, large enough that a search needs few files. */
const SHARD_SIZE = 2 ** 20;

/** A name that changes with the content, so that no browser's cache can mix two builds of a site. */
export const contentName = (kind: string, content: string | Buffer) =>
  `${kind}-${sha256(content).slice(0, 16)}`;

/** V8 is slow to make and to free very long strings, so a shard stays in pieces. */
const joinBytes = (pieces: readonly string[]) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

/** As a string for JSON.parse, since in an object literal a key `__proto__` would not be data. */
export const toScript = (...json: readonly string[]) =>
  joinBytes([`${RECEIVER}("`, ...json.map((piece) => JSON.stringify(piece).slice(1, -1)), '")\n']);

/** Writes the site's data, and keeps no more than one shard of attempts in memory. */
export class DataFiles {
  readonly shards: string[] = [];
  readonly shardOf = new Map<string, number>();
  readonly #folder: string;
  #pending: string[] = [];
  #size = 0;

  constructor(site: string) {
    this.#folder = path.join(site, DATA_FOLDER);
    mkdirSync(this.#folder);
  }

  fileOf(name: string): string {
    return path.join(this.#folder, `${name}.js`);
  }

  write(name: string, ...json: readonly string[]): string {
    writeFileSync(this.fileOf(name), toScript(...json));
    return name;
  }

  add(kind: string, ...json: readonly string[]): string {
    return this.write(contentName(kind, joinBytes(json)), ...json);
  }

  addAttempt(attempt: AttemptData): void {
    const json = JSON.stringify(attempt);
    if (this.#size + json.length > SHARD_SIZE) this.closeShard();
    this.shardOf.set(keyOfAttempt(attempt), this.shards.length);
    this.#pending.push(this.#pending.length > 0 ? "," : "[", json);
    this.#size += json.length;
  }

  closeShard(): void {
    if (this.#pending.length > 0) this.shards.push(this.add("attempts", ...this.#pending, "]"));
    [this.#pending, this.#size] = [[], 0];
  }
}
