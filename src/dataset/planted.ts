// How planted cases and their samples are named and marked. A dataset's cases are all planted or all real.
import { z } from "zod";
import { digestOfJson, InputError, version } from "../platform/index.ts";
import { type Crate, digestOfCrate } from "../rust/index.ts";
import type { Case, Dataset, Level, PlantedFault, Sample } from "./sample.ts";

const PREFIX = "planted-";
/** With 64 bits, a million cases have a clash once in thirty million times. */
const DIGITS = 16;
const PLANTED_ID = new RegExp(`^${PREFIX}[0-9a-f]{${DIGITS}}$`);

export const plantedFaultSchema = z.object({ kind: z.string(), summary: z.string(), version: z.string() });

/** What is known of a planted case whose description another tool has dropped. */
const UNDESCRIBED: PlantedFault = { kind: "not stated", summary: "", version: "" };

/** Other tools keep a case's id or its samples' mark when they lose the rest. Either is enough. */
export function recognizePlanted(id: string, hasMarkedSample: boolean): PlantedFault | undefined {
  return hasMarkedSample || PLANTED_ID.test(id) ? UNDESCRIBED : undefined;
}

interface PlantedCaseFacts extends PlantedFault, Pick<Case, "crate" | "cwes"> {
  readonly license?: string;
  /** At crate level. */
  readonly twins: readonly [vulnerable: Crate, patched: Crate];
}

/** Ids get published, so they come from the twins' bytes: a hash of the seed could be tried for every seed. */
export function createPlantedCase({ twins, crate, cwes, license, ...fault }: PlantedCaseFacts): Case {
  return {
    id: PREFIX + digestOfJson(twins.map(digestOfCrate)).slice(0, DIGITS),
    crate,
    cwes,
    author: "planted",
    link: "",
    planted: plantedFaultSchema.parse(fault),
    extra: { license, witness: "judge" },
  };
}

/** A sample of a planted case, but for its labels. */
export function namePlantedSample(
  { id: caseId }: Case,
  level: Level,
  vulnerable: boolean,
): Pick<Sample, "id" | "path" | "cases" | "level" | "vulnerable"> {
  const id = `sample-${vulnerable ? 0 : 1}${caseId.slice(PREFIX.length)}-${level}`;
  return { id, path: `${caseId}/${id}`, cases: [caseId], level, vulnerable };
}

/** The `information` of a planted dataset. Whoever has the seed can plant the same faults. */
export function describePlanting(seed: number): Dataset["information"] {
  return { benchmark_name: "planted", dataset_version: version(), planting_seed: seed };
}

/** For a copy that may be passed on. With the seed, a few published cases would give all the others away. */
export function withoutPlantingSeed<T extends Pick<Dataset, "information">>(dataset: T): T {
  const { planting_seed, ...information } = dataset.information;
  return { ...dataset, information };
}

export function isPlanted({ cases }: Pick<Dataset, "cases">): boolean {
  return cases.values().next().value?.planted !== undefined;
}

export function requireUnmixed(cases: Iterable<Case>, where: string): void {
  const all = [...cases];
  const [planted, real] = [all.find((one) => one.planted), all.find((one) => !one.planted)];
  if (planted && real) {
    throw new InputError(
      `${where} has both planted cases (${planted.id}) and real ones (${real.id}), and no figure may mix them. Keep a dataset and a run for each: "mizan report" shows them side by side.`,
    );
  }
}
