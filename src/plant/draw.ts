// Which faults a limit takes: as evenly as can be from the crates, and within a crate from the kinds.

import { seededRandom } from "../platform/index.ts";

export interface Drawable {
  readonly kind: string;
}

export interface DrawPool<Item extends Drawable> {
  /** In the order of the seed. */
  readonly open: readonly Item[];
  readonly proved: readonly Drawable[];
}

/** Those that give no twins come last, so that a small limit takes none of them. */
export function orderCrates<Source extends { readonly hasFurtherFault?: boolean }>(
  sources: readonly Source[],
  seed: number,
): Source[] {
  const rank = ({ hasFurtherFault }: Source) => Number(hasFurtherFault === true);
  return seededRandom(seed)
    .shuffled(sources)
    .sort((a, b) => rank(a) - rank(b));
}

/** No kind gives more than a third of a limit. */
const limitOfKind = (limit: number) => Math.max(1, Math.floor(limit / 3));

/** The next items to prove, so that with the proved ones they are at most `limit`, and `perPool` of any pool. */
export function drawFaults<Item extends Drawable>(
  pools: readonly DrawPool<Item>[],
  limit: number,
  perPool: number,
): Item[] {
  const counts = new Map<string, number>();
  const countOf = ({ kind }: Drawable) => counts.get(kind) ?? 0;
  const proved = pools.flatMap((pool) => pool.proved);
  for (const item of proved) counts.set(item.kind, countOf(item) + 1);
  const drawn: Item[] = [];
  let left = pools.map(({ open, proved }) => ({ open, taken: proved.length }));
  for (let round = 0; round < perPool && left.length > 0; round++) {
    for (const pool of left.filter(({ taken }) => taken <= round)) {
      pool.open = pool.open.filter((item) => countOf(item) < limitOfKind(limit));
      const [rarest] = pool.open.toSorted((a, b) => countOf(a) - countOf(b));
      if (!rarest || proved.length + drawn.length >= limit) pool.open = [];
      else {
        drawn.push(rarest);
        counts.set(rarest.kind, countOf(rarest) + 1);
        pool.open = pool.open.filter((item) => item !== rarest);
        pool.taken++;
      }
    }
    left = left.filter(({ open }) => open.length > 0);
  }
  return drawn;
}
