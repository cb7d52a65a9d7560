import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateSync, inflateSync } from "node:zlib";
import { cachedFolder } from "../../platform/index.ts";
import { compilerKey } from "../../rust/index.ts";
import { MUTATIONS } from "../mutations/all.ts";
import type { MutantOptions } from "./mutant.ts";

const FILE = "value";

/**
 * What `make` gives for `subject`, which is JSON, under these options. The value may hold maps and buffers. It needs
 * no schema, since only the code that wrote an entry reads it.
 */
export async function cachedMutation<T extends object>(
  subject: unknown,
  { mutations, seed, protocol, toolchain }: MutantOptions,
  make: () => Promise<T>,
): Promise<T> {
  // Nothing tells when a plugin, or something that it imports, has changed.
  if (!mutations.every((mutation) => MUTATIONS.includes(mutation))) return make();
  const names = mutations.map(({ name }) => name);
  // An older Node cannot read what a newer one serialized.
  const machine = [compilerKey(toolchain), process.platform, process.arch, process.versions.v8];
  let made: T | undefined;
  const folder = await cachedFolder("mutants", [subject, names, seed, protocol, machine], async (draft) => {
    made = await make();
    writeFileSync(path.join(draft, FILE), deflateSync(serialize(made), { level: 1 }));
  });
  return made ?? deserialize(inflateSync(readFileSync(path.join(folder, FILE))));
}
