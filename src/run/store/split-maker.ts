import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import {
  type Dataset,
  FIRST_SPLIT_VERSION,
  fillFolder,
  type LoadedSample,
  loadEach,
  type Protocol,
  SPLIT_VERSIONS,
  SPLITS,
  shownUnder,
} from "../../dataset/index.ts";
import { choose } from "../../platform/index.ts";
import { chooseToolchain } from "../../rust/index.ts";
import { createBackendChooser } from "../../sources/index.ts";
import type { Plan, RunOptions } from "../plan/plan.ts";
import { findSplitSeed, type Settings } from "../plan/settings.ts";

/** Writes one mutated split, and gives the samples that it had to leave out. */
export type SplitMaker = (
  split: string,
  seed: number,
  draft: string,
  dataset: Dataset,
) => Promise<Readonly<Record<string, string>>>;

/** The version that this release makes. A user's own split is told by its mutations and plugins instead. */
export function findSplitVersion(split: string): number {
  return Object.entries(SPLIT_VERSIONS).find(([name]) => name === split)?.[1] ?? FIRST_SPLIT_VERSION;
}

async function* loadAsShown(dataset: Dataset, protocol: Protocol): AsyncIterable<LoadedSample> {
  for await (const loaded of loadEach(dataset)) yield shownUnder(protocol, loaded);
}

/** Gives the samples that it had to leave out. */
export async function writeSplit(
  home: string,
  split: string,
  settings: Settings,
  dataset: Dataset,
  makeSplit: SplitMaker,
) {
  mkdirSync(home, { recursive: true });
  if (split !== "vanilla") return makeSplit(split, findSplitSeed(settings, split), home, dataset);
  await fillFolder(home, dataset, loadAsShown(dataset, settings.protocol));
  return {};
}

export function createSplitMaker(
  { ownSplits, settings: { protocol, limits } }: Plan,
  options: RunOptions,
): SplitMaker {
  return async (split, seed, draft, dataset) => {
    // The parser and the mutations are loaded only by a run that needs them.
    const { fillSplit, mutationsOfSplit } = await import("../../mutate/index.ts");
    const onProgress = (text: string) => options.listener?.({ kind: "note", text });
    const every = Math.max(20, Math.ceil(dataset.samples.length / 10));
    let done = 0;
    const { left_out } = await fillSplit(draft, dataset, {
      split,
      mutations: ownSplits.get(split) ?? mutationsOfSplit(choose("split", split, SPLITS)),
      seed,
      protocol,
      toolchain: await chooseToolchain(options),
      backendFor: createBackendChooser(options.sandbox),
      limits,
      // A run's concurrency is often far above the cores, since its attempts wait for a model.
      concurrency: options.concurrency && Math.min(options.concurrency, availableParallelism() + 1),
      signal: options.signal,
      onProgress,
      onSample({ id, error }) {
        if (error) onProgress(`warning: ${error}\n${id} is left out of the ${split} split.`);
        if (++done % every === 0 || done === dataset.samples.length)
          onProgress(
            `Making the ${split} split with seed ${seed}: ${done}/${dataset.samples.length} samples.`,
          );
      },
    });
    return left_out;
  };
}
