// Rewrites a crate so that it behaves the same and its labels stay true. A mutation only proposes edits, and
// the engine keeps those that compile. mutation.ts is the interface, and splits.ts lists each split's mutations.
//
// mutations/  one file for each, whose example is its test
// engine/     applies the edits, has rustc check them, and moves the labels
// analysis/   what a mutation must know before it may rewrite
// renames/    renaming a definition with all its uses
// cues/       the comments and helper functions that are inserted
// writing/    new names and well laid out code

export type { Coverage, CueCoverage } from "./cues/cue-coverage.ts";
export {
  describeProvenance,
  fillSplit,
  mutateDataset,
  type SplitOptions,
  toLogEntry,
} from "./engine/dataset.ts";
export { type Mutant, mutateCrate, mutateSample } from "./engine/mutant.ts";
export { Stage } from "./engine/stage.ts";
export { buildLog, joinLogs, LOG_FILE, type MutationLog } from "./log.ts";
export {
  type Declined,
  decline,
  defineMutation,
  type FileMutation,
  type Mutation,
  type MutationContext,
  type Site,
} from "./mutation.ts";
export { MUTATIONS } from "./mutations/all.ts";
export { moveBounds } from "./mutations/generics/explicit-where.ts";
export { computeShares } from "./overlap.ts";
export { loadMutations } from "./plugins.ts";
export { Members } from "./renames/members.ts";
export { indexNames, type NameIndex } from "./renames/name-index.ts";
export { findOccurrences, type Occurrence } from "./renames/occurrences.ts";
export { defineSameRenames, listOldNames, reconstructRenames, restoreNames } from "./renames/old-names.ts";
export { isOurs, type Role } from "./renames/roles.ts";
export { byName, respellings } from "./renames/spellings.ts";
export { SourceFile } from "./source-file.ts";
export { mutationsNamed, mutationsOfSplit } from "./splits.ts";
