import { type Dataset, normalCwe, readExtra } from "../../dataset/index.ts";
import type { StudyCase } from "./entries.ts";

/** The cases that a split's samples hold. `name` is that of its dataset in the study. */
export function listStudyCases({ cases, samples }: Dataset, name: string): StudyCase[] {
  const held = new Set(samples.flatMap((sample) => sample.cases));
  return [...cases.values()]
    .filter(({ id }) => held.has(id))
    .map((one) => ({
      dataset: name,
      id: one.id,
      crate: one.crate,
      cwes: [...new Set(one.cwes.map(normalCwe))],
      date: one.date ?? one.year?.toString() ?? null,
      labelSource: one.author,
      advisory: readExtra(one, "advisory"),
      link: one.link,
      reason: one.planted?.summary || readExtra(one, "reason"),
      ...(one.planted && { planted: { kind: one.planted.kind, version: one.planted.version } }),
    }));
}
