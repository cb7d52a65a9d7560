import { statSync } from "node:fs";
import path from "node:path";
import { digestOfList } from "../platform/index.ts";
import { digestOfCrate } from "../rust/index.ts";
import { listAcceptedFacts } from "./labels/accepted.ts";
import { trueAnswer } from "./labels/true-answer.ts";
import { type Dataset, listSampleCases } from "./sample.ts";
import { hasWitness } from "./selection/facts.ts";
import { hasSource } from "./sourceless.ts";
import { openFolder } from "./storage/folder.ts";
import { fetchRepository, isGitUrl } from "./storage/git.ts";
import { INDEX_FILE } from "./storage/index-file.ts";

/** Opens a dataset by its folder, its `mizan.json`, a Parquet file or a git URL. */
export async function openDataset(source: string): Promise<Dataset> {
  if (isGitUrl(source)) return openFolder(await fetchRepository(source));
  if (path.basename(source) === INDEX_FILE) return openFolder(path.dirname(source));
  if (!statSync(source, { throwIfNoEntry: false })?.isFile()) return openFolder(source);
  const { unpackParquet } = await import("./parquet/unpack.ts");
  return openFolder(await unpackParquet(source));
}

/** Changes when a sample's source, labels or twin does, and not with where the dataset lies. */
export async function digestOfDataset(dataset: Dataset): Promise<string> {
  const parts: object[] = [];
  for (const sample of dataset.samples) {
    const source = hasSource(dataset) ? digestOfCrate(await dataset.load(sample)) : null;
    parts.push([sample.id, sample.cases, sample.level, trueAnswer(sample), source]);
  }
  return digestOfList(parts);
}

/** The first release took clutter, such as `.DS_Store`, for part of a sample. Its runs hold such digests. */
export async function hasDigestWithClutter(dataset: Dataset, digest: string | undefined): Promise<boolean> {
  if (dataset.folder === undefined) return false;
  const { load } = openFolder(dataset.folder, { keepsClutter: true });
  return (await digestOfDataset({ ...dataset, load })) === digest;
}

/**
 * Covers what scores and tables read beside `digestOfDataset`: where each label lies, which labels count as
 * one, what each bug accepts, and each case's crate, date and kind.
 * Stored runs hold both digests, so neither may change its meaning.
 */
export function digestOfLabels(dataset: Dataset): string {
  const parts = dataset.samples.map((sample) => [
    sample.id,
    sample.functions.map(({ id, file, signature, spans, cases }) => [id, file, signature, spans, cases]),
    sample.lines.map(({ id, file, line, spans, cases }) => [id, file, line, spans, cases]),
    listSampleCases(dataset, sample).map((one) => [
      one.crate,
      one.cwes,
      one.year,
      one.date,
      one.author,
      hasWitness(one),
      ...(one.planted ? [one.planted.kind] : []),
    ]),
    ...listAcceptedFacts(sample),
  ]);
  return digestOfList(parts);
}
