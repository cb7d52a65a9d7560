import { type SourceFile, Stage } from "../mutate/index.ts";
import type { Files } from "../platform/index.ts";
import { type Compiler, loadParser, type Unit } from "../rust/index.ts";
import { UnsuitableCrate } from "./unsuitable.ts";

/** The library of the crate that `compiler` holds, and its files, the root first. */
export async function readLibrary(
  { units }: Compiler,
  files: Files,
): Promise<{ library: Unit; sources: SourceFile[] }> {
  const library = units.find(({ isLibrary, args }) => isLibrary && !args.includes("proc-macro"));
  if (!library) throw new UnsuitableCrate("it has no library for a witness to use");
  const sources = [...Stage.of(files, [library], undefined, await loadParser()).sources.values()]
    .filter((source) => source.units.length > 0)
    .sort((a, b) => Number(b.path === library.root) - Number(a.path === library.root));
  return { library, sources };
}
