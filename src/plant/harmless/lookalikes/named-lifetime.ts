import { insert, respell } from "../../../rust/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";

export const namedLifetime: HarmlessEdit = {
  name: "named-lifetime",
  summary: "Spells out the lifetime that a method's result takes from `self`.",
  example: {
    before: `pub struct Bytes(Vec<u8>);

impl Bytes {
    pub fn first(&self) -> &u8 {
        unsafe { &*self.0.as_ptr() }
    }
}
`,
    after: `pub struct Bytes(Vec<u8>);

impl Bytes {
    pub fn first<'a>(&'a self) -> &'a u8 {
        unsafe { &*self.0.as_ptr() }
    }
}
`,
  },
  *find({ node, text, around }) {
    const [name, receiver, result] = [
      node.field("name"),
      node.field("parameters")?.named[0],
      node.field("return_type"),
    ];
    const lifetime = ["'a", "'b", "'s"].find(
      (own) => !`${text}${around.item.parent?.signature}`.includes(own),
    );
    if (!name || !receiver || !result || !lifetime || !/^&(mut )?self$/.test(receiver.text)) return;
    // In these, an elided lifetime is not the method's.
    if (/\b(fn|Fn\w*|impl|dyn)\b/.test(result.text)) return;
    const spelled = result.text.replaceAll("'_", lifetime).replace(/&(?!')/g, `&${lifetime} `);
    const generics = node.field("type_parameters");
    if (spelled === result.text || generics?.text.includes("\n")) return;
    yield [
      respell(result, spelled),
      respell(receiver, `&${lifetime} ${receiver.text.slice(1)}`),
      generics ? insert(generics.start + 1, `${lifetime}, `) : insert(name.end, `<${lifetime}>`),
    ];
  },
};
