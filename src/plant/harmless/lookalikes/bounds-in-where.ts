import { moveBounds } from "../../../mutate/index.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";

export const boundsInWhere: HarmlessEdit = {
  name: "bounds-in-where",
  summary: "Moves the bounds of a function or an `unsafe impl` into its `where` clause.",
  example: {
    before: `pub struct Unique<T>(pub *mut T);

unsafe impl<T: Send> Send for Unique<T> {}
`,
    after: `pub struct Unique<T>(pub *mut T);

unsafe impl<T> Send for Unique<T> where T: Send {}
`,
  },
  *find({ source, node, text }) {
    const [edit] =
      /^.*\{\}?\r?(\n|$)/.test(text) && !node.child("where_clause") ? moveBounds(source, node) : [];
    if (!edit) return;
    const isEmpty = node.field("body")?.text === "{}";
    const lines = edit.parts.filter((part) => typeof part === "string" && part.includes("\n"));
    // rustfmt keeps an empty impl with one predicate on one line.
    const joined = edit.parts.map((part) =>
      typeof part === "string" && part.includes("\n") ? (part.includes("where") ? " where " : " ") : part,
    );
    yield [isEmpty && lines.length === 2 ? { ...edit, parts: joined } : edit];
  },
};
