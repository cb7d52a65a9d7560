import { groupBy } from "../../platform/index.ts";
import type { Sample } from "../sample.ts";

export const SIDES = ["vulnerable", "patched"] as const;
export type TwinSide = (typeof SIDES)[number];

export interface TwinFacts extends Pick<Sample, "cases" | "level" | "vulnerable"> {
  /** The sample's id. */
  readonly sample: string;
  /** In a run, twins are paired within an epoch. */
  readonly epoch?: number;
}

/**
 * Twins: two samples of one case and level with opposite verdicts, once however many cases they share.
 * A case may survive in a sample that was cut for another, so one that has a twin with the very same
 * cases has no other.
 */
export function findTwins<T extends TwinFacts>(rows: readonly T[]): [vulnerable: T, patched: T][] {
  const listKeys = ({ cases, level, epoch }: T) => cases.map((id) => `${epoch} ${level} ${id}`);
  const twins: [T, T][] = [];
  const shared = new Set<string>();
  for (const group of groupBy(rows, listKeys).values()) {
    for (const vulnerable of group.filter((row) => row.vulnerable)) {
      for (const patched of group.filter((row) => !row.vulnerable)) {
        // Only samples of several cases can meet in two groups.
        const key =
          vulnerable.cases.length > 1 && `${vulnerable.epoch}\n${vulnerable.sample}\n${patched.sample}`;
        if (!key || !shared.has(key)) twins.push([vulnerable, patched]);
        if (key) shared.add(key);
      }
    }
  }
  const isExact = ([a, b]: [T, T]) =>
    a.cases.length === b.cases.length && a.cases.every((id) => b.cases.includes(id));
  if (twins.every(isExact)) return twins;
  const matched = new Set(twins.filter(isExact).flat());
  return twins.filter((pair) => isExact(pair) || !pair.some((row) => matched.has(row)));
}
