// Makes one split of parts that were made apart. A mutant depends on its own source and the seed alone, so the
// parts give the split that one command would have made, provided that they were made alike.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import {
  type Dataset,
  digestOfDataset,
  digestOfFix,
  digestOfLabels,
  FIRST_SPLIT_VERSION,
  fillFolder,
  isPlanted,
  LOG_FILE,
  loadEach,
  mutationHistory,
  openFolder,
  type Sample,
} from "../../dataset/index.ts";
import { formatJson } from "../../platform/index.ts";
import { diffShown, type SettingChange } from "../plan/settings-table.ts";
import { listIds } from "./selections.ts";
import type { RunHeader } from "./store.ts";

/** All that can be asked of two datasets that share no sample. */
export function diffDatasetNames(a: Dataset, b: Dataset): SettingChange[] {
  // A catalog's version is a setting, under which a frozen suite stays the same.
  const areCatalogs = a.information.catalog && b.information.catalog;
  const show = ({ information, cases }: Dataset) => ({
    "the bugs": isPlanted({ cases }) ? "planted" : "real",
    "the dataset's name": information.benchmark_name,
    ...(!areCatalogs && { "the dataset's version": information.dataset_version }),
  });
  return diffShown(show(a), show(b));
}

function showMaking(split: string, dataset: Dataset): Record<string, unknown> {
  const rounds = mutationHistory(dataset);
  const show = (key: string, absent?: unknown) => rounds.map((round) => round[key] ?? absent).join(", then ");
  return {
    [`the version of the ${split} split`]: show("split_version", FIRST_SPLIT_VERSION),
    [`the mutations of the ${split} split`]: show("mutations"),
    [`the seed of the ${split} split`]: show("seed"),
    [`the compiler that made the ${split} split`]: show("rustc"),
    [`the rustfmt that made the ${split} split`]: show("rustfmt"),
  };
}

async function showSample(split: string, dataset: Dataset, sample: Sample, withFixes: boolean) {
  const alone = { ...dataset, samples: [sample] };
  const fix = withFixes && dataset.fixes?.has(sample) && digestOfFix(await dataset.fixes.load(sample));
  const where = `of ${sample.id} in the ${split} split`;
  return {
    [`the source and labels ${where}`]: (await digestOfDataset(alone)).slice(0, 16),
    [`the spans, crate and date ${where}`]: digestOfLabels(alone).slice(0, 16),
    [`the fix ${where}`]: fix ? fix.slice(0, 16) : undefined,
  };
}

const showCases = ({ cases }: Dataset) =>
  Object.fromEntries(
    [...cases.values()].map(({ id, crate, cwes, date, year }) => [
      `the case ${id}`,
      [crate, ...cwes.toSorted(), date ?? year].join(" "),
    ]),
  );

/** Why two parts cannot be one split. Of the samples that differ, it names the first. */
export async function diffSplits(split: string, a: Dataset, b: Dataset, withFixes: boolean) {
  const made = diffShown(showMaking(split, a), showMaking(split, b));
  if (made.length > 0) return made;
  const others = new Map(b.samples.map((sample) => [sample.id, sample]));
  for (const sample of a.samples) {
    const other = others.get(sample.id);
    if (!other) continue;
    const changes = diffShown(
      await showSample(split, a, sample, withFixes),
      await showSample(split, b, other, withFixes),
    );
    if (changes.length > 0) return changes;
  }
  return diffShown(showCases(a), showCases(b)).slice(0, 1);
}

/** The catalog's order. */
export function sortSamples(samples: readonly Sample[]): Sample[] {
  const rank = ({ cases, id }: Sample) => `${cases[0]}\0${id}`;
  return samples.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

/** Each part lies in a folder. The last says which dataset the whole is. */
export async function joinSplits(home: string, parts: readonly Dataset[], withFixes: boolean): Promise<void> {
  const owners = new Map(parts.flatMap((part) => listIds(part).map((id) => [id, part] as const)));
  const whole = parts.find(({ samples }) => samples.length === owners.size);
  if (whole?.folder) return cpSync(whole.folder, home, { recursive: true, preserveTimestamps: true });
  const ownerOf = ({ id }: Sample) => owners.get(id) as Dataset;
  const fixesOf = (sample: Sample) => ownerOf(sample).fixes as NonNullable<Dataset["fixes"]>;
  const joined: Dataset = {
    information: parts.at(-1)?.information ?? {},
    cases: new Map(parts.flatMap(({ cases }) => [...cases]).sort(([a], [b]) => (a < b ? -1 : Number(a > b)))),
    samples: sortSamples(parts.flatMap((part) => part.samples.filter((sample) => ownerOf(sample) === part))),
    load: (sample) => ownerOf(sample).load(sample),
    ...(withFixes && {
      fixes: { has: (sample) => fixesOf(sample).has(sample), load: (sample) => fixesOf(sample).load(sample) },
    }),
  };
  mkdirSync(home, { recursive: true });
  await fillFolder(home, joined, loadEach(joined));
  const [first, ...rest] = parts.map(({ folder = "" }) => path.join(folder, LOG_FILE));
  if (!first || ![first, ...rest].every((file) => existsSync(file))) return;
  const { joinLogs } = await import("../../mutate/index.ts");
  writeFileSync(path.join(home, LOG_FILE), formatJson(joinLogs([first, ...rest], joined.samples)));
}

/** The header, with the digests of the split that lies in `home`. */
export async function withSplit(
  header: RunHeader,
  split: string,
  home: string,
  version: number,
): Promise<RunHeader> {
  const made = openFolder(home);
  return {
    ...header,
    splits: { ...header.splits, [split]: await digestOfDataset(made) },
    split_versions: {
      ...header.split_versions,
      ...(!header.settings.own_splits?.[split] && { [split]: version }),
    },
    labels: { ...header.labels, [split]: digestOfLabels(made) },
  };
}
