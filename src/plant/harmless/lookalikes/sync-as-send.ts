import { respell } from "../../../rust/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";

export const syncAsSend: HarmlessEdit = {
  name: "sync-as-send",
  summary: "Writes the bound `T: Sync` of an `unsafe impl` by its definition, that `&T` is `Send`.",
  example: {
    before: `pub struct Shared<T>(pub *const T);

unsafe impl<T> Send for Shared<T> where T: Sync {}
`,
    after: `pub struct Shared<T>(pub *const T);

unsafe impl<T> Send for Shared<T> where for<'a> &'a T: Send {}
`,
  },
  *find({ node, text, around }) {
    const lifetime = ["'a", "'r", "'x"].find((name) => !text.includes(name));
    if (!/^(Send|Sync)$/.test(around.item.trait ?? "") || !lifetime) return;
    for (const predicate of node.find("where_predicate")) {
      const type = /^(\w+): Sync$/.exec(predicate.text)?.[1];
      if (type) yield [respell(predicate, `for<${lifetime}> &${lifetime} ${type}: Send`)];
    }
  },
};
