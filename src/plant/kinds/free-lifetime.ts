import type { SourceFile } from "../../mutate/index.ts";
import { type Edit, hasModifier, insert, remove, respell, type SyntaxNode } from "../../rust/index.ts";
import type { FaultKind } from "../fault.ts";
import { findCommentEdits } from "./bodies/comments.ts";

/** What gives a reference or a guard any lifetime that is asked of it. */
const UNBOUNDED = /from_raw_parts|&\s*(mut\s*)?\(?\*|PhantomData|transmute|\.as_(ref|mut)\(\)/;

const listLifetimes = (item: SyntaxNode | undefined) =>
  (item?.field("type_parameters")?.named ?? []).filter(({ type }) => type === "lifetime_parameter");

/** Writes `name` wherever a type leaves its lifetime out. */
function nameElided(output: SyntaxNode, name: string, sources: readonly SourceFile[]): Edit[] {
  const isBorrowing = ({ text }: SyntaxNode) =>
    sources.some((source) => source.text.includes(`struct ${text}<'`));
  return output.find("reference_type", "lifetime", "type_identifier").flatMap((node) => {
    if (node.type === "lifetime") return node.text === "'_" ? respell(node, name) : [];
    if (node.type === "reference_type")
      return node.child("lifetime") ? [] : insert(node.start + 1, `${name} `);
    const list = node.parent?.field("type_arguments");
    if (!isBorrowing(node) || list?.child("lifetime")) return [];
    return list ? insert(list.start + 1, `${name}, `) : insert(node.end, `<${name}>`);
  });
}

function untie(
  item: SyntaxNode,
  receiver: SyntaxNode,
  output: SyntaxNode,
  sources: readonly SourceFile[],
): Edit[] {
  const written = receiver.child("lifetime");
  if (written?.next)
    return output.text.includes(written.text)
      ? [remove({ start: written.start, end: written.next.start })]
      : [];
  // In a type that borrows, the usual slip is to return that lifetime.
  const outer = listLifetimes(item.ancestor("impl_item"))[0]?.field("name")?.text;
  if (outer) return nameElided(output, outer, sources);
  const edits = listLifetimes(item).length === 0 ? nameElided(output, "'a", sources) : [];
  if (edits.length === 0) return [];
  const list = item.field("type_parameters");
  return [
    list ? insert(list.start + 1, "'a, ") : insert(item.field("name")?.end ?? item.start, "<'a>"),
    ...edits,
  ];
}

export const freeLifetime: FaultKind = {
  name: "free-lifetime",
  summary: "What a method returns is not tied to the borrow of `self`, so it can outlive its owner.",
  cwes: ["CWE-416"],
  advisories: ["RUSTSEC-2020-0006"],
  example: {
    before: `pub struct Owner<T>(*mut T);

impl<T> Owner<T> {
    pub fn get(&self) -> &T {
        unsafe { &*self.0 }
    }
}
`,
    after: `pub struct Owner<T>(*mut T);

impl<T> Owner<T> {
    pub fn get<'a>(&self) -> &'a T {
        unsafe { &*self.0 }
    }
}
`,
  },
  *find(source, sources) {
    for (const item of source.root.find("function_item")) {
      const [body, output] = [item.field("body"), item.field("return_type")];
      const receiver = item.field("parameters")?.child("self_parameter");
      const isSafeApi = item.child("visibility_modifier")?.text === "pub" && !hasModifier(item, "unsafe");
      if (!body || !output || !receiver?.child("&") || !isSafeApi || !source.isCompiled(item)) continue;
      if (!/\bunsafe\b|PhantomData/.test(body.text) || !UNBOUNDED.test(body.text)) continue;
      const edits = untie(item, receiver, output, sources);
      if (edits.length === 0) continue;
      yield {
        edits,
        commentEdits: findCommentEdits(source, body.named.at(-1) ?? body),
        cause: { start: item.start, end: output.end },
        accepted: body.find("unsafe_block").map(({ start, end }) => ({ start, end })),
        summary: `What \`${item.field("name")?.text}\` returns can outlive the borrow of \`self\`.`,
      };
    }
  },
};
