import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { type Dataset, hasSource, isPlanted } from "../../dataset/index.ts";
import { createFile, requireAbsent, withScratchFolder } from "../../platform/index.ts";
import {
  type Entrant,
  type EntrantResult,
  formatEntrantName,
  type GradedEntrant,
  GradeStore,
  gradeRunFolder,
  toSlug,
} from "../../run/index.ts";
import { writeParquet } from "../parquet/write.ts";
import { HEADER_ENTRY, SOURCE_ENTRY } from "./format.ts";
import { buildLogHeader, computeLogId, formatTag, nameLogTask } from "./write-header.ts";
import { buildLogSample, type LogSource } from "./write-sample.ts";
import { MAX_ENTRY_BYTES, writeZip } from "./zip.ts";

/** Where `exportEval` writes, and what the logs carry. */
export interface ExportOptions {
  /** It may hold other logs. */
  readonly folder: string;
  /** Whether a log carries its split's source, so that importing it needs no dataset. It does by default. */
  readonly source?: boolean;
  /** Also exports the tests, reports and trajectories of unexplained attempts, which may be of unknown bugs. */
  readonly withUnexplained?: boolean;
}

/** One Inspect log that `exportEval` wrote: an entrant's attempts on one split. */
export interface ExportedLog extends Entrant {
  readonly file: string;
  readonly split: string;
  readonly tag: string;
  readonly complete: boolean;
  readonly with_source: boolean;
  /** Its bugs are planted. */
  readonly planted?: true;
}

/** Python cannot write half a surrogate pair back out, so one would break the whole log there. */
const asJson = (value: unknown) =>
  Buffer.from(
    JSON.stringify(value, (_, part) =>
      typeof part === "string" ? part.replace(/\p{Cs}/gu, "\ufffd") : part,
    ),
  );

function packedSource(dataset: Dataset): Promise<Buffer | undefined> {
  return withScratchFolder(async (scratch) => {
    const file = path.join(scratch, "split.parquet");
    // Version 1 of the log holds version 1 of the Parquet file.
    await writeParquet(file, dataset, undefined, { reference: true });
    return statSync(file).size <= MAX_ENTRY_BYTES ? readFileSync(file) : undefined;
  });
}

function writeLog(
  file: string,
  run: LogSource,
  graded: GradedEntrant,
  result: EntrantResult,
  source: Buffer | undefined,
): Promise<void> {
  const { store, grades } = run;
  const { agent, model, split, rows, gaps } = graded;
  const dataset = store.split(split);
  const summaries: object[] = [];
  let completed = store.header.created;
  const entries = new Map<string, () => Promise<Buffer>>();
  for (const slot of [...rows, ...gaps].sort((a, b) => a.epoch - b.epoch || a.position - b.position)) {
    const { sample, epoch, position } = slot;
    entries.set(`samples/${dataset.samples[position]?.path}_epoch_${epoch}.json`, async () => {
      const { summary, whole } = buildLogSample(run, { agent, model, split, sample, epoch }, slot);
      summaries.push(summary);
      if ("completed_at" in whole && whole.completed_at > completed) completed = whole.completed_at;
      return asJson(whole);
    });
  }
  if (source) entries.set(SOURCE_ENTRY, async () => source);
  entries.set("summaries.json", async () => asJson(summaries));
  entries.set(HEADER_ENTRY, async () =>
    asJson(buildLogHeader(store.header, dataset, graded, result, completed, grades.grader)),
  );
  return createFile(file, (draft) => writeZip(draft, entries));
}

/** Writes one Inspect log for each agent and split of a run. */
export async function exportEval(
  run: string,
  { folder, source = true, withUnexplained = false }: ExportOptions,
): Promise<ExportedLog[]> {
  const { store, entrants, results } = await gradeRunFolder(run, { alsoUnder: "paper" });
  const { created, settings } = store.header;
  const planned = results.results.map((result, at) => {
    const tag = formatTag(store.split(result.split), settings, result);
    const name = toSlug(`${nameLogTask(settings)}-${tag}-${formatEntrantName(result)}`).replaceAll("_", "-");
    const file = path.join(
      folder,
      `${created.slice(0, 19).replaceAll(":", "-")}_${name}_${computeLogId(store.header, result)}.eval`,
    );
    requireAbsent(file);
    return { graded: entrants[at] as GradedEntrant, result, tag, file };
  });
  const grades = new GradeStore(store);
  const logs: ExportedLog[] = [];
  for (const split of settings.splits) {
    const dataset = store.split(split);
    const packed = source && hasSource(dataset) ? await packedSource(dataset) : undefined;
    for (const { graded, result, tag, file } of planned.filter(({ result }) => result.split === split)) {
      await writeLog(file, { store, grades, withUnexplained }, graded, result, packed);
      const { agent, model, complete } = result;
      logs.push({
        file,
        agent,
        model,
        split,
        tag,
        complete,
        with_source: packed !== undefined,
        ...(isPlanted(dataset) && { planted: true }),
      });
    }
  }
  return logs;
}
