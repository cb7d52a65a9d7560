// Plants faults in sound crates, and proves each with a witness. plant.ts has the steps: a crate is surveyed once,
// some of its candidates are drawn, and prove.ts makes a case of each that the judge counts.
//
// kinds/     a file for each kind of fault, whose example is its test
// survey/    one build with every fault behind a switch, which finds those that a program shows
// programs/  the crate's tests and doc tests as programs whose values vary, and those as witnesses
// generate/  more such programs, written from the crate's public API
// harmless/  the edits that both twins get, so that the fault is not their one difference from the release

export { type PlantedCrate, type Planting, type PlantOptions, plant } from "./plant.ts";
export { listShippedReleases, type ShippedRelease } from "./releases.ts";
export { downloadRelease, findRelease } from "./sound-crate.ts";
