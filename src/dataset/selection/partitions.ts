// The site's pages import this, so it must not reach Node's modules.
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { memoize } from "../../platform/index.ts";

export const PARTITIONS = ["train", "test"] as const;
/** One of two sets of crates that share none. About a quarter of all crates are in `test`. */
export type Partition = (typeof PARTITIONS)[number];

/** Only the name decides, so a crate is on one side in every dataset. Models were trained by this: never change it. */
export const findPartition = memoize((crate: string): Partition => {
  const [byte = 0] = sha256(utf8ToBytes(crate.toLowerCase().replaceAll("_", "-")));
  return byte < 64 ? "test" : "train";
});
