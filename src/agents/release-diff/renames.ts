import { type Files, memoize } from "../../platform/index.ts";
import { splitIntoChunks } from "../memorizer/chunks.ts";
import { pairerWith } from "../memorizer/pairing.ts";
import { hashText } from "../memorizer/symbols.ts";
import { listComparedItems } from "./definitions.ts";

const listNames = (files: Files) => new Set(listComparedItems(files).map(({ item }) => item.name));

/** Gives a word of a sample as its release has it. The memorizer's alignment tells what a split renamed. */
export function learnRenames(release: Files, files: Files): (word: string) => string {
  const [oldNames, names] = [listNames(release), listNames(files)];
  // A helper that a harmless edit makes is named after its caller.
  const isKnown = (name: string) => oldNames.has(name) || oldNames.has(name.replace(/^[a-z]+_/, ""));
  if ([...names].every(isKnown)) return (word) => word;
  const known = new Map(
    listComparedItems(release).flatMap(({ words }) => words.map((word) => [hashText(word), word] as const)),
  );
  const { dictionary } = pairerWith(splitIntoChunks(files))(splitIntoChunks(release));
  return memoize((word: string) => {
    const old = known.get(hashText(word)) ?? known.get(dictionary(hashText(word))) ?? word;
    return names.has(word) && !oldNames.has(old) ? word : old;
  });
}
