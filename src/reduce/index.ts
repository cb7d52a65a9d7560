// Cuts a crate down to what some of its lines need, which makes the file and function levels. It starts from
// those lines' items, and adds what rustc then misses until the crate compiles. A node is an item, an import or
// a module in the tree of rust/items/item-tree.ts.
//
// graph/   which item needs which
// trials/  compiling a candidate, and reading from the errors what to add
// output/  writing the reduced crate

export { DEAD_CODE_FLAGS, findCallers, isReportedDead } from "./dead-code.ts";
export { CrateItems } from "./graph/outline.ts";
export { openReducible, REDUCTION, type ReducedTwins, type Reducible, reduceLevels } from "./levels.ts";
export {
  checkedLock,
  collectDemands,
  cutSources,
  type Reduced,
  withFewestDependencies,
  withPackages,
} from "./output/finish.ts";
export { allowingDeadCode, prunedManifest, resolveFeatures, selfContained } from "./output/manifest.ts";
export { DEFAULT_BUDGET, type ReduceOptions, type Reduction, reduce } from "./reduce.ts";
export { Reducer } from "./reducer.ts";
export { type KeptLine, REDUCED_LEVELS, type ReducedLevel } from "./roots.ts";
export type { TestCrate } from "./trials/test-crates.ts";
