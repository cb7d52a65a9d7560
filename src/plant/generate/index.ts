// Writes programs for a library's public API, from its syntax alone.
//
// modules.ts, api.ts, types.ts   the public functions and their types
// instances.ts                   types for their generic parameters
// values.ts, build.ts, edges.ts  arguments, and values of the library's own types
// reading.ts                     using a value, so that a checker sees what is wrong with it
// draft.ts, support.ts           a function's body, and the items that all share
// tests.ts                       a test for each function
// witnesses.ts                   a program for a fault that changes a signature

export { generateTests } from "./tests.ts";
export { proposeWitnesses } from "./witnesses.ts";
