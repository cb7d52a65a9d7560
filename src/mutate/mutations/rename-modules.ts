import { defineMutation } from "../mutation.ts";
import { renameDefinitions } from "../renames/rename-definitions.ts";

export const renameModules = defineMutation({
  name: "rename-modules",
  summary: "Renames modules, with their files and folders.",
  example: {
    before: `pub mod iter {
    pub fn ones() -> impl Iterator<Item = u8> {
        std::iter::repeat(1)
    }
}

pub use iter::ones;
`,
    after: `pub mod relative_cluster {
    pub fn ones() -> impl Iterator<Item = u8> {
        std::iter::repeat(1)
    }
}

pub use relative_cluster::ones;
`,
  },
  reachesUncheckedCode: true,
  plan: (context) => renameDefinitions(context, ["module"]),
});
