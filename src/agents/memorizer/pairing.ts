import { memoize, onceEach } from "../../platform/index.ts";
import { ALONE, type Alignment, align } from "./alignment.ts";
import { countTokens, listNames, type PlacedChunk } from "./chunks.ts";
import { likenessAmong } from "./likeness.ts";
import { NAME } from "./symbols.ts";

/** A chunk that is less than this much as like as the likest is not considered. */
const NEAR = 0.5;
/** How often the renaming is learnt from the pairs, and the pairs are made again with it. */
const ROUNDS = 2;

export interface ChunkPair extends Alignment {
  readonly known: PlacedChunk;
  readonly shown: PlacedChunk;
}

export interface Pairing {
  readonly pairs: readonly ChunkPair[];
  /** What the pairs are worth, less 1 for each remembered token: code that is missing counts against. */
  readonly fit: number;
  readonly dictionary: Dictionary;
}

/** What a shown name or file was called in the remembered sample. */
type Dictionary = (shown: number) => number;

/** Each pair votes, and the more weakly the more lookalikes its chunk had. */
function dictionaryFrom(pairs: readonly ChunkPair[], lookalikes: (known: PlacedChunk) => number): Dictionary {
  const votes = new Map<number, Map<number, number>>();
  for (const { known, shown, partners, worth } of pairs) {
    const weight = Math.max(0, worth) / known.words.length / lookalikes(known);
    const vote = (from = 0, to = 0) => {
      const counts = votes.get(from) ?? new Map<number, number>();
      votes.set(from, counts.set(to, (counts.get(to) ?? 0) + weight));
    };
    for (const [at, word] of known.setting.entries()) vote(shown.setting[at], word);
    for (let at = 0; at < partners.length; at++) {
      const partner = partners[at] as number;
      if (partner !== ALONE && known.shapes[at] === NAME) vote(shown.words[partner], known.words[at]);
    }
  }
  const winners = new Map(
    [...votes].map(([word, counts]) => [word, [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))[0]]),
  );
  return (word) => winners.get(word) ?? word;
}

const listVocabulary = onceEach((chunk: PlacedChunk) => new Set([...listNames(chunk), ...chunk.setting]));

/** The share of a remembered chunk's names that a shown one has, once they are changed back. */
function agreementUnder(dictionary: Dictionary): (known: PlacedChunk, shown: PlacedChunk) => number {
  const restored = onceEach((shown: PlacedChunk) => new Set([...listVocabulary(shown)].map(dictionary)));
  return (known, shown) => {
    const [names, others] = [listVocabulary(known), restored(shown)];
    let shared = 0;
    for (const name of names) if (others.has(name)) shared++;
    return shared / names.size;
  };
}

/** Pairs the chunks of any remembered sample with these, one to one. Work on a chunk is shared by all that have it. */
export function pairerWith(shownChunks: readonly PlacedChunk[]): (known: readonly PlacedChunk[]) => Pairing {
  const likest = likenessAmong(shownChunks);
  const search = memoize(
    (known: PlacedChunk) => ({
      options: likest(known).filter(({ likeness }, _, [first]) => likeness >= NEAR * (first?.likeness ?? 0)),
      alignWith: memoize((shown: PlacedChunk) => align(known, shown)),
    }),
    ({ key }) => key,
  );
  const lookalikes = (known: PlacedChunk) =>
    search(known).options.filter(({ likeness }, _, [first]) => likeness === first?.likeness).length;

  function pairsUnder(dictionary: Dictionary, knownChunks: readonly PlacedChunk[]): ChunkPair[] {
    const agreement = agreementUnder(dictionary);
    const offers = knownChunks.flatMap((known) =>
      search(known).options.map(({ chunk: shown, likeness }) => ({
        known,
        shown,
        merit: likeness + agreement(known, shown),
      })),
    );
    const taken = new Set<PlacedChunk>();
    const pairs: ChunkPair[] = [];
    for (const { known, shown } of offers.sort((a, b) => b.merit - a.merit)) {
      if (taken.has(known) || taken.has(shown)) continue;
      taken.add(known).add(shown);
      pairs.push({ known, shown, ...search(known).alignWith(shown) });
    }
    return pairs;
  }

  return (known) => {
    let pairs = pairsUnder((word) => word, known);
    for (let round = 0; round < ROUNDS; round++) pairs = pairsUnder(dictionaryFrom(pairs, lookalikes), known);
    const worth = pairs.reduce((sum, pair) => sum + pair.worth, 0);
    return { pairs, fit: worth - countTokens(known), dictionary: dictionaryFrom(pairs, lookalikes) };
  };
}
