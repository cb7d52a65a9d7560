import { writeFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Dataset,
  fillFolder,
  LOG_FILE,
  type LoadedSample,
  mutationHistory,
  type Protocol,
  readSplitNotes,
  type Sample,
  SOURCELESS,
  shownUnder,
  trueAnswer,
  writeIndex,
} from "../../dataset/index.ts";
import { formatJson, InputError } from "../../platform/index.ts";

/** What a log says of the samples that it showed. */
export interface Logged {
  readonly file: string;
  readonly protocol: Protocol;
  readonly labels: Omit<Dataset, "load">;
  /** The names of each sample's files, by its path. */
  readonly files: ReadonlyMap<string, readonly string[]>;
  /** The paths of samples that were planned and never started. */
  readonly absent: readonly string[];
}

function collectTruth(sample: Sample): Set<string> {
  const { is_vulnerable, cwe_type, vulnerable_functions, vulnerable_lines } = trueAnswer(sample);
  const places = [vulnerable_functions, vulnerable_lines].flatMap((table) =>
    Object.entries<readonly unknown[]>(table).flatMap(([file, values]) =>
      values.map((value) => [file, value]),
    ),
  );
  return new Set([is_vulnerable, ...cwe_type, ...places].map((fact) => JSON.stringify(fact)));
}

/** Answers are line numbers, so against other source they would get a number that means nothing. */
async function* matching(source: Dataset, logged: Logged): AsyncIterable<LoadedSample> {
  const refuse = (why: string) =>
    new InputError(
      `${logged.file} did not run on this dataset: ${why}. Name the very split that it was shown.`,
    );
  const [ran, given] = [logged.labels, source].map((one) =>
    mutationHistory(one).flatMap(({ mutations }) => mutations),
  );
  // A folder that the reference mutated has a log of that, and no history in its index.
  const applied = given?.length ? given : (readSplitNotes(source).mutations_metadata.mutations_applied ?? []);
  if (ran?.length && !applied.length) throw refuse("the log's samples were mutated, and these are not");
  const byPath = new Map(source.samples.map((sample) => [sample.path, sample]));
  const truths = new Map(logged.labels.samples.map((sample) => [sample.path, sample]));
  for (const home of [...truths.keys(), ...logged.absent]) {
    const sample = byPath.get(home);
    if (!sample) throw refuse(`it has no sample ${home}`);
    const shown = shownUnder(logged.protocol, { sample, crate: await source.load(sample) });
    const truth = truths.get(home);
    if (truth && !isDeepStrictEqual(collectTruth(truth), collectTruth(shown.sample)))
      throw refuse(`${home} has other labels`);
    const lacking = logged.files.get(home)?.find((file) => !shown.crate.files.has(file));
    if (lacking) throw refuse(`${home} has no ${lacking}`);
    // The log was scored by what its own bugs accept.
    yield truth?.bugs ? { ...shown, sample: { ...shown.sample, bugs: truth.bugs } } : shown;
  }
}

/** Writes the split of an imported run: the samples of `source` that the log shows, or else its labels alone. */
export async function fillShownSplit(
  home: string,
  logged: Logged,
  source: Dataset | undefined,
): Promise<void> {
  const { file, labels, absent, protocol } = logged;
  if (source) {
    await fillFolder(home, source, matching(source, logged));
    const log = readSplitNotes(source).mutations_metadata;
    if (Object.keys(log).length > 0) writeFileSync(path.join(home, LOG_FILE), formatJson(log));
    return;
  }
  const advice = "Add --dataset, naming the dataset that it ran on.";
  if (protocol === "blind")
    throw new InputError(`${file} is of a blind run, and scoring that needs the source. ${advice}`);
  if (absent.length > 0) {
    throw new InputError(
      `${file} is unfinished: it lacks ${absent.length} of its ${absent.length + labels.samples.length} samples, and their labels. ${advice} Or finish it with "inspect eval-retry".`,
    );
  }
  const information = { ...labels.information, ...SOURCELESS };
  writeIndex(home, { ...labels, information });
}
