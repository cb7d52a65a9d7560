// A proved fault as a case of a dataset.
import {
  type Case,
  createPlantedCase,
  fillFolder,
  type Level,
  type LoadedSample,
  namePlantedSample,
  type Sample,
} from "../dataset/index.ts";
import type { Fault } from "./fault.ts";
import { KINDS } from "./kinds/all.ts";
import { TYPE_KINDS } from "./kinds/type-kinds.ts";
import type { SoundCrate } from "./sound-crate.ts";
import { type PlantedTwins, withAccess } from "./twins.ts";

/** The CWE of what a checker saw. A check of std's says too little to name one. */
export function listEffectCwes(kind: string | null, report: string): string[] {
  if (kind === "double-free") return ["CWE-415"];
  if (kind === "bad-free") return ["CWE-763"];
  if (kind?.includes("-use-after-")) return ["CWE-416"];
  if (!/-buffer-|^(negative-size-param|SEGV|unknown-crash)$/.test(kind ?? "")) return [];
  return [/\bREAD\b/.test(report) ? "CWE-125" : "CWE-787"];
}

/** Its labels name the CWE of the kind and that of the report. The kind's others are accepted too. */
export function describeCase(
  { name, version, license }: SoundCrate,
  { kind, summary }: Fault,
  twins: PlantedTwins,
  proof: { readonly cwes: readonly string[]; readonly access?: string },
): { planted: Case; whole: PlantedTwins } {
  const ofKind = [...KINDS, ...TYPE_KINDS].find((one) => one.name === kind)?.cwes ?? [];
  const cwes = [...new Set([...ofKind.slice(0, 1), ...proof.cwes])];
  const crates = [twins.planted.crate, twins.sound.crate] as const;
  const planted = createPlantedCase({ crate: name, version, license, kind, summary, cwes, twins: crates });
  const { lines, functions, bugs = [], ...rest } = withAccess(twins.planted.sample, proof.access);
  const own = { cases: [planted.id], source: "planted" };
  const sample: Sample = {
    ...rest,
    cases: own.cases,
    cwes,
    lines: lines.map((label) => ({ ...label, ...own })),
    functions: functions.map((label) => ({ ...label, ...own })),
    bugs: bugs.map((bug) => ({ ...bug, id: planted.id, cwes: [...new Set([...cwes, ...ofKind])] })),
  };
  return { planted, whole: { ...twins, planted: { ...twins.planted, sample } } };
}

/** Fills `draft` with a dataset of this one case. */
export async function writeCase(
  draft: string,
  planted: Case,
  levels: ReadonlyMap<Level, PlantedTwins>,
  witness: string,
): Promise<void> {
  const loaded = [...levels].flatMap(([level, twins]): LoadedSample[] =>
    [twins.planted, twins.sound].map(({ sample, crate }) => ({
      crate,
      sample: { ...sample, ...namePlantedSample(planted, level, sample.vulnerable) },
    })),
  );
  const fixes = {
    has: ({ vulnerable }: Sample) => vulnerable,
    load: async ({ level }: Sample) => ({
      crates: [...new Set<Level>([level, "crate"])].flatMap((one) => levels.get(one)?.sound.crate ?? []),
      oldNames: new Map(),
      witnesses: new Map([[planted.id, witness]]),
    }),
  };
  const samples = loaded.map(({ sample }) => sample);
  await fillFolder(
    draft,
    { information: {}, cases: new Map([[planted.id, planted]]), samples, fixes },
    loaded,
  );
}
