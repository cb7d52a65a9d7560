import { existsSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import {
  createFolder,
  digestOfFiles,
  type Files,
  InputError,
  isClutter,
  isInside,
  isVacant,
  memoize,
  writeFiles,
} from "../../platform/index.ts";
import {
  type Crate,
  formatLockFile,
  LOCK_FILE,
  type LockFile,
  lockFileOfMember,
  readLockFile,
  readManifest,
} from "../../rust/index.ts";
import { readCrate } from "../crates/crate-folder.ts";
import { findFixesAmongTwins, followNames } from "../fix.ts";
import type { Dataset, LoadedSample, Sample } from "../sample.ts";
import { requireSource } from "../sourceless.ts";
import { openFixes, writeFix } from "./fixes.ts";
import { finishReplacing, noteWritten } from "./in-place.ts";
import { INDEX_FILE, readIndex, writeIndex } from "./index-file.ts";

function refuseOutside(root: string, location: string, what: string): void {
  if (!isInside(root, existsSync(location) ? realpathSync.native(location) : location)) {
    throw new InputError(`${what} leaves the dataset's folder ${root}. Move what it points at inside.`);
  }
}

/** Makes a test of whether a path is a sample's folder, lies in one or holds one. */
function sampleOverlap(root: string, samples: readonly Sample[]): (target: string) => boolean {
  const upFrom = (at: string): string[] => (at === path.dirname(at) ? [] : [at, ...upFrom(path.dirname(at))]);
  const homes = new Set(samples.map((sample) => path.join(root, "samples", sample.path)));
  const holders = new Set([...homes].flatMap(upFrom));
  return (target) => holders.has(target) || upFrom(target).some((folder) => homes.has(folder));
}

/** Clutter would change a digest, and can tell an agent of files that are hidden from it. */
function withoutClutter({ files, pathDependencies }: Crate): Crate {
  const tidy = (tree: Files) => new Map([...tree].filter(([file]) => !isClutter(file)));
  return {
    files: tidy(files),
    pathDependencies: new Map([...pathDependencies].map(([from, tree]) => [from, tidy(tree)])),
  };
}

function loadCrate(
  root: string,
  sample: Sample,
  overlapsSample: (target: string) => boolean,
  workspaceLock: () => LockFile | undefined,
): Crate {
  const samples = path.join(root, "samples");
  const home = path.join(samples, sample.path);
  if (!existsSync(home))
    throw new InputError(`${INDEX_FILE} lists ${sample.path}, but ${home} does not exist.`);
  const crate = readCrate(home, (target, named) => {
    refuseOutside(samples, target, named);
    const real = existsSync(target) ? realpathSync.native(target) : target;
    if (!isInside(home, real) && overlapsSample(real)) {
      throw new InputError(
        `${named} reaches another sample, which no agent may see. Move the dependency to samples/deps.`,
      );
    }
  });
  const files = new Map(crate.files);
  const pins = files.has(LOCK_FILE) ? undefined : workspaceLock();
  const own = pins && lockFileOfMember(pins, readManifest(files, home).package.name);
  if (own) files.set(LOCK_FILE, formatLockFile(own));
  return { ...crate, files };
}

export function openFolder(folder: string, { keepsClutter = false } = {}): Dataset {
  const file = path.join(folder, INDEX_FILE);
  if (!existsSync(file)) {
    throw new InputError(
      `${folder} is not a dataset: ${existsSync(folder) ? `it has no ${INDEX_FILE}` : "it does not exist"}. "mizan checkout" writes one.`,
    );
  }
  const root = realpathSync.native(folder);
  finishReplacing(root);
  const index = readIndex(file);
  for (const sample of index.samples) {
    refuseOutside(root, path.join(root, "samples", sample.path), `The path ${sample.path} in ${file}`);
  }
  // The published samples are members of one workspace, whose lock file pins their dependencies.
  const lockPath = path.join(root, LOCK_FILE);
  refuseOutside(root, lockPath, lockPath);
  let lock: LockFile | undefined;
  const workspaceLock = () => {
    if (!lock && existsSync(lockPath)) lock = readLockFile(readFileSync(lockPath), lockPath);
    return lock;
  };
  const findOverlap = memoize(() => sampleOverlap(root, index.samples));
  const overlapsSample = (target: string) => findOverlap()(target);
  const load = async (sample: Sample) => {
    requireSource(index, `Reading ${sample.id}`);
    const crate = loadCrate(root, sample, overlapsSample, workspaceLock);
    return keepsClutter ? crate : withoutClutter(crate);
  };
  return { ...index, folder: root, fixes: openFixes(root, findFixesAmongTwins({ ...index, load })), load };
}

export function requireVacant(folder: string): void {
  if (!isVacant(folder)) {
    throw new InputError(
      `${folder} already exists and is not empty. Choose another folder with -o, or remove it yourself.`,
    );
  }
}

/**
 * Writes a dataset folder, whole or not at all. Samples are listed in the dataset's order,
 * whichever order they arrive in; one that does not arrive is left out.
 */
export async function writeFolder(
  folder: string,
  dataset: Omit<Dataset, "load">,
  loaded: AsyncIterable<LoadedSample> | Iterable<LoadedSample>,
): Promise<Dataset> {
  requireVacant(folder);
  await createFolder(folder, async (draft) => {
    await fillFolder(draft, dataset, loaded);
    noteWritten(draft);
  });
  return openFolder(folder);
}

/** As `writeFolder`, into a draft that the caller puts in place. */
export async function fillFolder(
  draft: string,
  dataset: Omit<Dataset, "load">,
  loaded: AsyncIterable<LoadedSample> | Iterable<LoadedSample>,
): Promise<void> {
  const written = new Map<string, Sample>();
  const shared = new Map<string, string>();
  for await (const { sample, crate, oldNames } of loaded) {
    const home = path.join(draft, "samples", sample.path);
    writeFiles(home, crate.files);
    for (const [from, files] of crate.pathDependencies) {
      const [target, digest] = [path.join(home, from), digestOfFiles(files)];
      if (!shared.has(target)) writeFiles(target, files);
      else if (shared.get(target) !== digest)
        throw new Error(`samples disagree about their dependency ${from}`);
      shared.set(target, digest);
    }
    if (dataset.fixes?.has(sample))
      writeFix(draft, sample, followNames(await dataset.fixes.load(sample), oldNames));
    written.set(sample.id, sample);
  }
  const samples = dataset.samples.flatMap(({ id }) => written.get(id) ?? []);
  writeIndex(draft, { ...dataset, samples });
}

/** Loads one sample at a time, so that memory does not grow with the dataset. */
export async function* loadEach(dataset: Dataset): AsyncIterable<LoadedSample> {
  for (const sample of dataset.samples) yield { sample, crate: await dataset.load(sample) };
}
