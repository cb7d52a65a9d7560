import { defineMutation } from "../mutation.ts";
import { renameDefinitions } from "../renames/rename-definitions.ts";

export const renameAll = defineMutation({
  name: "rename-all",
  summary: "Renames all that the crate defines in one pass: the eight kinds above, functions and variables.",
  example: {
    before: `pub struct Stack<T> {
    items: Vec<T>,
}

impl<T> Stack<T> {
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }
}
`,
    after: `pub struct FreshPart<Section> {
    stanza_field: Vec<Section>,
}

impl<Section> FreshPart<Section> {
    pub fn query_nearby_tier(&mut self, aux_trail: Section) {
        self.stanza_field.push(aux_trail);
    }
}
`,
  },
  reachesUncheckedCode: true,
  plan: (context) => renameDefinitions(context),
});
