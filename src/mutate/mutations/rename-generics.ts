import { defineMutation } from "../mutation.ts";
import { renameDefinitions } from "../renames/rename-definitions.ts";

export const renameGenerics = defineMutation({
  name: "rename-generics",
  summary: "Renames type and const parameters, lifetimes and the labels of loops.",
  example: {
    before: `pub struct Window<'a, T, const N: usize>(pub &'a [T; N]);
`,
    after: `pub struct Window<'zone, Measure, const TRAIL: usize>(pub &'zone [Measure; TRAIL]);
`,
  },
  reachesUncheckedCode: true,
  plan: (context) => renameDefinitions(context, ["generic", "lifetime"]),
});
