import type { SourceFile } from "../../mutate/index.ts";
import { type Edit, firstWhere, remove, respell, type SyntaxNode, withOwnLines } from "../../rust/index.ts";
import type { FaultKind } from "../fault.ts";

const isThreadTrait = (node: SyntaxNode | undefined, name = "Send|Sync") =>
  new RegExp(`(^|::)(${name})$`).test(node?.text ?? "");

/** Removes some of a list's members, and the marks between them. One must stay. */
function removeMembers(members: readonly SyntaxNode[], gone: readonly SyntaxNode[]): Edit[] {
  const firstKept = members.findIndex((member) => !gone.includes(member));
  return members.flatMap((member, at) => {
    if (!gone.includes(member)) return [];
    return at < firstKept
      ? remove({ start: member.start, end: members[at + 1]?.start ?? member.end })
      : remove({ start: members[at - 1]?.end ?? member.start, end: member.end });
  });
}

function removeBounds(bounds: SyntaxNode, gone: readonly SyntaxNode[]): Edit[] {
  if (gone.length < bounds.named.length) return removeMembers(bounds.named, gone);
  const predicate = bounds.parent;
  const clause = predicate?.parent;
  if (!predicate || clause?.type !== "where_clause") return [remove(bounds)];
  if (clause.named.length > 1) return removeMembers(clause.named, [predicate]);
  // Without the clause, the brace goes up to the header's line.
  const gap = { start: clause.previous?.end ?? clause.start, end: clause.next?.start ?? clause.end };
  return [{ ...gap, parts: [" "] }];
}

/** The comments above an impl argue for its bounds, and often for those of the next one too. */
function removeArguments({ tokens, text }: SourceFile, impl: SyntaxNode): Edit[] {
  const first = impl.attributes[0] ?? impl;
  const comments = tokens
    .slice(
      firstWhere(tokens, ({ start }) => start >= (first.previous?.end ?? 0)),
      firstWhere(tokens, ({ start }) => start >= impl.start),
    )
    .filter((token) => token.kind === "comment" && !/^\/[/*]!/.test(token.text));
  return comments.map((comment) => remove(withOwnLines(text, comment)));
}

const isThreadImpl = (node: SyntaxNode) => node.child("unsafe") && isThreadTrait(node.field("trait"));

/** The same for every fault in an impl, so that a harmless edit can do it too. */
export function findImplCommentEdits(source: SourceFile, impl: SyntaxNode): Edit[] {
  return source.root
    .find("impl_item")
    .filter((other) => isThreadImpl(other) && other.field("type")?.text === impl.field("type")?.text)
    .flatMap((other) => removeArguments(source, other));
}

export const weakThreadBound: FaultKind = {
  name: "weak-thread-bound",
  summary: "An `unsafe impl` of `Send` or `Sync` asks too little of a type parameter.",
  cwes: ["CWE-362"],
  advisories: ["RUSTSEC-2020-0034", "RUSTSEC-2020-0044", "RUSTSEC-2020-0087", "RUSTSEC-2020-0088"],
  example: {
    before: `pub struct Owner<T>(*mut T);

// SAFETY: it owns its value, which is \`Send\`.
unsafe impl<T: Send> Send for Owner<T> {}
`,
    after: `pub struct Owner<T>(*mut T);

unsafe impl<T> Send for Owner<T> {}
`,
  },
  *find(source) {
    const impls = source.root
      .find("impl_item")
      .filter((impl) => isThreadImpl(impl) && source.isCompiled(impl));
    for (const impl of impls) {
      const [trait, owner] = [impl.field("trait")?.text, impl.field("type")?.text];
      const commentEdits = findImplCommentEdits(source, impl);
      const cause = { start: impl.start, end: impl.end };
      for (const bounds of impl.find("trait_bounds")) {
        const gone = bounds.named.filter((bound) => isThreadTrait(bound));
        const sync = gone.find((bound) => isThreadTrait(bound, "Sync"));
        const describe = (edits: Edit[], lack: string) => {
          const summary = `\`${owner}\` is \`${trait}\` even if \`${bounds.previous?.text}\` is ${lack}.`;
          return { edits, commentEdits, cause, accepted: [], summary };
        };
        if (gone.length > 0) yield describe(removeBounds(bounds, gone), "neither `Send` nor `Sync`");
        // The loss of `Send` alone has no witness: std has no type that shows it as a memory error.
        if (sync)
          yield describe(
            gone.length > 1 ? removeBounds(bounds, [sync]) : [respell(sync, "Send")],
            "not `Sync`",
          );
      }
    }
  },
};
