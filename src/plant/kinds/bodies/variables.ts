import { onceEach } from "../../../platform/index.ts";
import { asCall, findRoot, isUnary, isVariable, type SyntaxNode } from "../../../rust/index.ts";
import { findInBody } from "./functions.ts";

const ONLY_READS =
  /^(len|capacity|cap|is_\w+|as_ptr|as_ref|as_slice|get|iter|add|sub|offset|cast|read|min|max)$/;

/** The patterns that a child of `scope` can see, the innermost first. */
function listPatterns(scope: SyntaxNode, child: SyntaxNode): (SyntaxNode | undefined)[] {
  if (scope.type === "block") {
    const earlier = scope.children.slice(0, child.index).filter(({ type }) => type === "let_declaration");
    return earlier.reverse().map((declaration) => declaration.field("pattern"));
  }
  if (scope.type === "match_arm") return [scope.field("pattern")?.named[0]];
  if (child.role !== "body" && child.role !== "consequence") return [];
  return [scope.field("pattern"), scope.field("parameters"), scope.field("condition")?.field("pattern")];
}

/** The name in a pattern that declares the variable. */
export function findBinding(use: SyntaxNode): SyntaxNode | undefined {
  for (let child = use; child.parent && child.type !== "function_item"; child = child.parent) {
    if (child.role === "pattern" && child.parent.type !== "match_arm") return undefined;
    const binding = listPatterns(child.parent, child)
      .flatMap((pattern) => pattern?.find("identifier", "shorthand_field_identifier") ?? [])
      .find(({ text }) => text === use.text);
    if (binding) return binding === use ? undefined : binding;
  }
  return undefined;
}

/** The uses of each variable, by its binding. */
export const listUses = onceEach((item: SyntaxNode) => {
  const uses = new Map<SyntaxNode, SyntaxNode[]>();
  for (const node of findInBody(item, "identifier")) {
    const isMember = [".", "::"].includes(node.previous?.type ?? "") || node.next?.type === "::";
    const binding = isVariable(node) && !isMember ? findBinding(node) : undefined;
    if (binding) uses.set(binding, [...(uses.get(binding) ?? []), node]);
  }
  return uses;
});

/** Whether this use may be why the variable is `mut`. */
export function mayMutate(use: SyntaxNode): boolean {
  let place = use;
  // Writing through a pointer or a reference needs no `mut` on the variable.
  while (place.parent && findRoot(place.parent) === use && !isUnary(place.parent, "*")) place = place.parent;
  const { parent, role } = place;
  if (role === "function" && parent) return !ONLY_READS.test(asCall(parent)?.name ?? "");
  return (
    (role === "left" && /assignment/.test(parent?.type ?? "")) ||
    parent?.type === "token_tree" ||
    place.previous?.type === "mutable_specifier"
  );
}
