import { chmodSync, existsSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { CatalogChoice } from "../../catalog/index.ts";
import {
  chooseDefaultSeed,
  explainMissingFile,
  type Filters,
  INDEX_FILE,
  noteWritten,
  openDataset,
  type Protocol,
  readUserCrate,
  replaceInPlace,
  requireOwnFolder,
  requireVacant,
  restoreLiterals,
  SPLITS,
} from "../../dataset/index.ts";
import {
  buildLog,
  describeProvenance,
  fillSplit,
  LOG_FILE,
  type Mutation,
  type MutationLog,
  mutateCrate,
  mutateDataset,
  mutationsNamed,
  mutationsOfSplit,
  type SplitOptions,
  toLogEntry,
} from "../../mutate/index.ts";
import {
  choose,
  createFolder,
  exclusively,
  formatJson,
  InputError,
  writeFiles,
} from "../../platform/index.ts";
import { type BuildOptions, chooseToolchain, MANIFEST, withDependenciesInside } from "../../rust/index.ts";
import { openSelection } from "../source.ts";
import { createBackendChooser } from "../trust.ts";

/** What `mutate` rewrites, with which mutations, and where the result goes. */
export interface MutateOptions
  extends BuildOptions,
    Pick<SplitOptions, "concurrency" | "onSample" | "signal"> {
  /** A dataset folder, a Parquet file, a git URL or a crate's folder. Without it, the catalog. */
  readonly source?: string;
  /** A catalog's folder, if not the one that comes with mizan, or several to join. */
  readonly catalog?: CatalogChoice;
  /** Names, or mutations made with `defineMutation`, in the order of applying. Give these or `split`. */
  readonly mutations?: readonly (string | Mutation)[];
  readonly split?: string;
  /** Without it, 42; for the `fresh` split, a random one, which the log records. */
  readonly seed?: number;
  readonly protocol?: Protocol;
  readonly filters?: Filters;
  /** New or empty. Without it, a folder that `checkout` wrote is changed in place. */
  readonly folder?: string;
  /** Writes nothing. `onSample` still sees each mutant. */
  readonly preview?: boolean;
  /** Another name for `onProgress`. */
  onNote?(text: string): void;
}

async function toSplitOptions(options: MutateOptions): Promise<SplitOptions> {
  const { split, mutations = [], seed = chooseDefaultSeed(split), protocol = "blind" } = options;
  if ((split === undefined) === (mutations.length === 0)) {
    throw new InputError("Give either --split or -m with the names of mutations. --list shows both.");
  }
  const chosen =
    split === undefined
      ? mutations.flatMap((entry) => (typeof entry === "string" ? mutationsNamed([entry]) : entry))
      : mutationsOfSplit(choose("split", split, SPLITS));
  return {
    ...options,
    onProgress: options.onProgress ?? options.onNote,
    mutations: chosen,
    seed,
    protocol,
    toolchain: await chooseToolchain(options),
    backendFor: createBackendChooser(options.sandbox),
  };
}

const isFiltered = (filters: Filters = {}) => Object.values(filters).some((value) => value !== undefined);

async function mutateUserCrate(
  source: string,
  { folder, preview, filters }: MutateOptions,
  options: SplitOptions,
): Promise<MutationLog> {
  if (isFiltered(filters))
    throw new InputError(`Filters choose among a dataset's samples, but ${source} is one crate.`);
  const crate = await readUserCrate(source, options);
  if (folder === undefined && !preview)
    throw new InputError(
      `${source} is your own crate, so it is not changed in place. Name a new folder with -o.`,
    );
  const id = path.basename(path.resolve(source));
  const mutant = await mutateCrate(crate, source, options).catch(explainMissingFile);
  const entry = toLogEntry({ id, path: id }, mutant);
  const log = buildLog(await describeProvenance(options), [entry]);
  if (folder !== undefined && !preview) {
    await createFolder(folder, async (draft) => {
      writeFiles(draft, withDependenciesInside({ ...crate, files: mutant.crate.files }));
      // A crate's tests may run its scripts.
      for (const [first, last] of mutant.paths) {
        const stats = statSync(path.join(source, first), { throwIfNoEntry: false });
        if (stats) chmodSync(path.join(draft, last), stats.mode | 0o200);
      }
      writeFileSync(path.join(draft, LOG_FILE), formatJson(log));
    });
  }
  // A diff of these two applies to the user's own files.
  options.onSample?.(entry, {
    ...mutant,
    original: restoreLiterals(mutant.original, crate.literals),
    crate: restoreLiterals(mutant.crate, crate.literals, mutant.paths),
  });
  return log;
}

function mutateInPlace(
  source: string | undefined,
  { filters }: MutateOptions,
  options: SplitOptions,
): Promise<MutationLog> {
  if (source === undefined) throw new InputError("Name a folder for the mutated catalog with -o.");
  requireOwnFolder(source);
  if (isFiltered(filters))
    throw new InputError("A filter would drop samples from the folder. Name a new one with -o.");
  return exclusively(source, async () => {
    const dataset = await openDataset(source);
    return replaceInPlace(source, async (draft) => {
      const log = await fillSplit(draft, dataset, options);
      const [error] = Object.values(log.left_out);
      if (error)
        throw new InputError(
          `${error}\nNothing was changed. With -o, the samples that compile are written to a new folder.`,
        );
      return log;
    });
  });
}

/** Writes the same kind of thing that it reads, mutated, with `mizan_mutations.json` in it. */
export async function mutate(given: MutateOptions): Promise<MutationLog> {
  const { source, folder, preview } = given;
  const options = await toSplitOptions(given);
  if (folder !== undefined && !preview) requireVacant(folder);
  const has = (file: string) => source !== undefined && existsSync(path.join(source, file));
  if (source !== undefined && given.catalog === undefined && has(MANIFEST) && !has(INDEX_FILE))
    return mutateUserCrate(source, given, options);
  const dataset = await openSelection(source, { ...given, filters: { seed: given.seed, ...given.filters } });
  if (preview) {
    return mutateDataset(dataset, options, async (mutants) => {
      for await (const _ of mutants);
    });
  }
  if (folder === undefined) return mutateInPlace(source, given, options);
  return createFolder(folder, async (draft) => {
    const log = await fillSplit(draft, dataset, options);
    noteWritten(draft);
    return log;
  });
}
