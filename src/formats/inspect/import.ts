import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Dataset,
  digestOfDataset,
  digestOfLabels,
  FIRST_SPLIT_VERSION,
  indexOfRows,
  informationFrom,
  type LabelRow,
  mutationHistory,
  openDataset,
  openFolder,
  requireVacant,
} from "../../dataset/index.ts";
import { createFolder, InputError, version, withScratchFolder } from "../../platform/index.ts";
import {
  type AttemptKey,
  chooseRunFormat,
  type GradedAttempt,
  GradeStore,
  gradeRunFolder,
  listGrades,
  RUN_FILE,
  type RunHeader,
  type RunResults,
  RunStore,
  splitFolder,
  writeDocument,
} from "../../run/index.ts";
import { toReferenceCounts } from "./counts.ts";
import { type LogHeader, PAPER_SCORER, SOURCE_ENTRY } from "./format.ts";
import { readHeader, readSamples } from "./log-file.ts";
import { readAttempt, readPrompt } from "./read-attempt.ts";
import { readSettings } from "./read-settings.ts";
import { fillShownSplit } from "./shown-split.ts";
import { type Archive, withZip } from "./zip.ts";

/** Where `importEval` writes the run. */
export interface ImportOptions {
  /** New or empty. */
  readonly folder: string;
  /** The dataset that the log ran on. Scoring under `blind` and the baselines need its source. */
  readonly dataset?: string;
}

/** The scores of a run that was made from an Inspect log. */
export interface ImportReport extends RunResults {
  /** Attempts whose counts in the log are not what their answers earn under the paper protocol. */
  readonly miscounted: readonly { readonly sample: string; readonly epoch: number }[];
}

type Claim = readonly [AttemptKey, counts: Readonly<Record<string, unknown>>];

async function openSource(archive: Archive, named: string | undefined): Promise<Dataset | undefined> {
  if (named !== undefined) return openDataset(named);
  if (!archive.names.includes(SOURCE_ENTRY)) return undefined;
  return withScratchFolder(async (scratch) => {
    const file = path.join(scratch, path.basename(SOURCE_ENTRY));
    writeFileSync(file, await archive.read(SOURCE_ENTRY));
    return openDataset(file);
  });
}

/** In the order of the log's dataset. */
function plannedIds({ eval: spec, status }: LogHeader, found: readonly string[], file: string): string[] {
  if (!spec.dataset.sample_ids && status !== "success") {
    throw new InputError(
      `${file} is unfinished (status: ${status}) and does not list the samples that it lacks.`,
    );
  }
  return [...new Set([...(spec.dataset.sample_ids ?? []), ...found.toSorted()])];
}

async function fillRun(
  draft: string,
  archive: Archive,
  file: string,
  named: string | undefined,
): Promise<Claim[]> {
  const log = await readHeader(archive, file);
  const { entrant, split, settings } = readSettings(log);
  const source = await openSource(archive, named);
  const header: RunHeader = {
    format_version: chooseRunFormat(settings),
    mizan_version: version(),
    created: log.eval.created.toISOString(),
    settings,
    splits: {},
    not_mutated: {},
  };
  // The store needs a header before the samples have been read, so it is written again after them.
  await writeDocument(path.join(draft, RUN_FILE), header);
  const store = new RunStore(draft);
  const grades = new GradeStore(store);
  const grader = log.eval.metadata?.mizan?.grader;
  if (grader !== undefined) await grades.useGrader(grader);
  const rows = new Map<string, LabelRow>();
  const files = new Map<string, readonly string[]>();
  const claims: Claim[] = [];
  for await (const sample of readSamples(archive, file)) {
    const { id, epoch, metadata } = sample;
    if (!isDeepStrictEqual(rows.get(id) ?? metadata, metadata)) {
      throw new InputError(`${file}: ${id} has other labels in epoch ${epoch} than in another.`);
    }
    rows.set(id, metadata);
    files.set(metadata.sample_id, sample.files ?? []);
    settings.epochs = Math.max(settings.epochs, epoch);
    settings.prompt ||= readPrompt(sample);
    const key = { ...entrant, split, sample: path.posix.basename(metadata.sample_id), epoch };
    if (store.read(key)) throw new InputError(`${file} holds epoch ${epoch} of ${key.sample} twice.`);
    const attempt = await store.write(
      key,
      readAttempt(sample, store.task, settings.protocol, log.eval.created, file),
    );
    // A log has no fixes to grade by, so its grades are taken as they are.
    const evidence = sample.store.mizan?.evidence;
    if (evidence !== undefined) await grades.write(attempt, { evidence });
    const { artifacts, parsed_response, ...counts } = sample.scores?.[PAPER_SCORER]?.metadata ?? {};
    claims.push([key, counts]);
  }
  const planned = plannedIds(log, [...rows.keys()], file);
  const general_information = informationFrom(log.eval.metadata ?? { mutations_metadata: {} });
  const labels = indexOfRows(
    planned.flatMap((id) => rows.get(id) ?? []),
    { general_information, vulnerabilities: [] },
    file,
  );
  const home = splitFolder(draft, split);
  mkdirSync(home, { recursive: true });
  const absent = planned.filter((id) => !rows.has(id));
  await fillShownSplit(home, { file, protocol: settings.protocol, labels, files, absent }, source);
  const shown = openFolder(home);
  header.splits[split] = await digestOfDataset(shown);
  header.split_versions = { [split]: mutationHistory(shown).at(-1)?.split_version ?? FIRST_SPLIT_VERSION };
  header.labels = { [split]: digestOfLabels(shown) };
  // Without a place of their own, its samples would pass for the catalog's, and be trusted as those are.
  if (!settings.catalog) settings.dataset = path.resolve(file);
  settings.dataset_digest ||= header.splits[split];
  await writeDocument(path.join(draft, RUN_FILE), header);
  return claims;
}

function findMiscounted(
  rows: readonly GradedAttempt[],
  claims: readonly Claim[],
): ImportReport["miscounted"] {
  const byAttempt = new Map(rows.map((row) => [`${row.epoch} ${row.sample}`, row]));
  return claims.flatMap(([{ sample, epoch }, claimed]) => {
    const row = byAttempt.get(`${epoch} ${sample}`);
    const earned = Object.entries(row ? toReferenceCounts(row) : {});
    return earned.some(([name, count]) => (claimed[name] ?? count) !== count) ? { sample, epoch } : [];
  });
}

/** Makes a run folder from an Inspect log of the reference's task, or from one that `exportEval` wrote. */
export async function importEval(file: string, { folder, dataset }: ImportOptions): Promise<ImportReport> {
  requireVacant(folder);
  const claims = await withZip(file, (archive) =>
    createFolder(folder, (draft) => fillRun(draft, archive, file, dataset)),
  );
  const { entrants, results } = await gradeRunFolder(folder, { alsoUnder: "paper" });
  const rows = entrants.flatMap((graded) => listGrades(graded, "paper"));
  return { ...results, miscounted: findMiscounted(rows, claims) };
}
