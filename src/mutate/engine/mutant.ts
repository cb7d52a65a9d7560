import {
  anchorLabels,
  followLabels,
  type LoadedSample,
  labelledTexts,
  mapAccepted,
  type Protocol,
  shownUnder,
} from "../../dataset/index.ts";
import {
  Compiler,
  type Crate,
  digestOfCrate,
  hasDependencyCycle,
  type Span,
  type Toolchain,
  type WorkspaceOptions,
} from "../../rust/index.ts";
import type { Backend, SandboxLimits } from "../../sandbox/index.ts";
import type { Mutation } from "../mutation.ts";
import { MUTATION_POLICIES } from "../policy.ts";
import { listOldNames } from "../renames/old-names.ts";
import { cachedMutation } from "./cache.ts";
import { type MutationStep, mutateFiles } from "./engine.ts";
import { type Replayed, replaySteps } from "./moves.ts";
import type { Places } from "./stage.ts";

export interface MutantOptions extends Pick<WorkspaceOptions, "commandQueue"> {
  readonly mutations: readonly Mutation[];
  readonly seed: number;
  readonly protocol: Protocol;
  readonly toolchain: Toolchain;
  /** Where this crate may be compiled. Not asked when its mutant is in the cache. */
  backendFor(crate: Crate): Promise<Backend>;
  readonly limits?: SandboxLimits;
  readonly signal?: AbortSignal;
}

export interface Mutant extends Omit<Replayed, "files"> {
  readonly crate: Crate;
  /** What the mutations were given. */
  readonly original: Crate;
  readonly steps: readonly MutationStep[];
}

async function makeMutant(
  crate: Crate,
  name: string,
  options: MutantOptions,
  places: Places | undefined,
  isBare: boolean,
): Promise<Mutant> {
  const { mutations, seed, protocol, toolchain, limits, commandQueue, signal } = options;
  const make = async () => {
    const backend = await options.backendFor(crate);
    // Tests that reach the crate through another package would meet two versions of it, and reject any change.
    const everything = isBare && !hasDependencyCycle(crate);
    const compiler = await Compiler.open(crate, name, {
      backend,
      toolchain,
      limits,
      commandQueue,
      signal,
      everything,
    });
    return mutateFiles(
      crate.files,
      { mutations, seed, places, policy: MUTATION_POLICIES[protocol] },
      compiler,
    ).finally(() => compiler.close());
  };
  // Crates that look the same share their edits, whatever their labels are.
  const subject = ["steps", digestOfCrate(crate), places && [...places], isBare];
  const steps = mutations.length === 0 ? [] : await cachedMutation(subject, options, make);
  const { files, ...changes } = replaySteps(crate.files, steps);
  return { crate: { ...crate, files }, original: crate, steps, ...changes };
}

/** A user's own crate keeps its name and its tests, which must compile afterwards if they did before. */
export function mutateCrate(crate: Crate, name: string, options: MutantOptions): Promise<Mutant> {
  return makeMutant(crate, name, options, undefined, true);
}

function labelledPlaces({ sample, crate }: LoadedSample): Places {
  const open = labelledTexts(crate.files);
  const places = new Map<string, Span[]>();
  for (const { file, spans = [] } of anchorLabels(sample, crate.files, open).lines) {
    places.set(file, [...(places.get(file) ?? []), ...spans.map((span) => open(file).offsets(span))]);
  }
  return places;
}

/** The sample as the protocol shows it after the mutations, with its labels still true. */
export async function mutateSample(
  stored: LoadedSample,
  options: MutantOptions,
): Promise<Mutant & LoadedSample> {
  const loaded = shownUnder(options.protocol, stored);
  const places = MUTATION_POLICIES[options.protocol].followsLabels ? labelledPlaces(loaded) : undefined;
  const mutant = await makeMutant(loaded.crate, loaded.sample.id, options, places, false);
  const sample = followLabels(loaded.sample, loaded.crate.files, mutant.edited);
  const moved = <Label extends { file: string }>(labels: readonly Label[]) =>
    labels.map((label) => ({ ...label, file: mutant.paths.get(label.file) ?? label.file }));
  const { lines, functions } = sample;
  return {
    ...mutant,
    oldNames: listOldNames(mutant.steps),
    sample: { ...mapAccepted(sample, moved, moved), lines: moved(lines), functions: moved(functions) },
  };
}
