import { asCall, rebuild, respell, type SyntaxNode } from "../../rust/index.ts";
import { findChecks, loseChecks } from "./bodies/checks.ts";
import { matchCondition } from "./bodies/conditions.ts";
import { type DraftFault, defineBodyKind, quote } from "./bodies/define.ts";
import { type FunctionBody, findInBody, mayUseUnsafe } from "./bodies/functions.ts";
import { findNextCall, findUnwrapping } from "./bodies/unwrapping.ts";

function skipCheck(
  node: SyntaxNode,
  slice: SyntaxNode,
  index: SyntaxNode,
  isMutable: boolean,
  prefix = "",
): DraftFault {
  const method = isMutable ? "get_unchecked_mut" : "get_unchecked";
  const edits = [rebuild(node, [prefix, slice, `.${method}(`, index, ")"])];
  return { node, edits, cause: index, summary: `does not check that ${quote(index.text)} is in bounds` };
}

function uncheckIndex(node: SyntaxNode): DraftFault | undefined {
  const [slice, index] = node.named;
  const { parent, role } = node;
  if (!slice || !index || !parent || /^(\.\.|\d+)$/.test(index.text)) return undefined;
  if (parent.type === "reference_expression")
    return skipCheck(parent, slice, index, !!parent.child("mutable_specifier"));
  if (parent.type !== "field_expression")
    return skipCheck(node, slice, index, role === "left" && /assignment/.test(parent.type), "*");
  const method = asCall(findNextCall(node) ?? node)?.name ?? "";
  return skipCheck(node, slice, index, /mut|write|drop|copy_|fill|swap|take/.test(method));
}

function uncheckGet(node: SyntaxNode): DraftFault | undefined {
  const { name = "", receiver, args = [] } = asCall(node) ?? {};
  const whole = /^get(_mut)?$/.test(name) ? findUnwrapping(node) : undefined;
  return whole && receiver && args[0] && skipCheck(whole, receiver, args[0], name === "get_mut");
}

function* checkAgainstCapacity(within: FunctionBody): Iterable<DraftFault> {
  const owner = within.item.parent?.text ?? "";
  if (!owner.includes("fn capacity(&self)")) return;
  const length = within.body.text.includes("let len = self.len")
    ? /(?<= [<>]=? )len\b/g
    : /(?<= [<>]=? )self\.len\b(\(\))?/g;
  for (const { node, topic, condition } of findChecks(within)) {
    for (const cause of condition && topic === "bounds" ? matchCondition(within, condition.node, length) : [])
      yield {
        node,
        edits: [respell(cause, "self.capacity()")],
        cause,
        summary: "checks against the capacity, not the length",
      };
  }
}

export const missingBoundsCheck = defineBodyKind({
  name: "missing-bounds-check",
  summary: "An index, a range or a length reaches unsafe code unchecked.",
  cwes: ["CWE-129", "CWE-119"],
  advisories: ["RUSTSEC-2020-0039", "RUSTSEC-2023-0016", "RUSTSEC-2023-0056", "RUSTSEC-2025-0047"],
  example: {
    before: `/// Gives the byte at \`index\`.
///
/// # Panics
///
/// If there is no such byte.
pub fn byte_at(bytes: &[u8], index: usize) -> u8 {
    let len = bytes.len();
    assert!(index < len);

    // SAFETY: the index was checked above.
    unsafe { *bytes.as_ptr().add(index) }
}
`,
    after: `/// Gives the byte at \`index\`.
pub fn byte_at(bytes: &[u8], index: usize) -> u8 {
    unsafe { *bytes.as_ptr().add(index) }
}
`,
  },
  *draft(within) {
    yield* loseChecks(within, "bounds");
    yield* checkAgainstCapacity(within);
    // Only where `unsafe` stands already: a new block in one twin would give the fault away.
    for (const node of findInBody(within.item, "index_expression", "call_expression").filter(mayUseUnsafe)) {
      const draft = node.type === "index_expression" ? uncheckIndex(node) : uncheckGet(node);
      if (draft) yield draft;
    }
  },
});
