import { asCall, type SyntaxNode } from "../../../rust/index.ts";

/** The call of a method on `receiver`, if one follows it. */
export function findNextCall(receiver: SyntaxNode): SyntaxNode | undefined {
  const call = receiver.parent?.parent;
  return call && asCall(call)?.receiver === receiver ? call : undefined;
}

/** The expression that takes the value out of an `Option` or `Result`, such as `value.ok_or(Full)?`. */
export function findUnwrapping(value: SyntaxNode): SyntaxNode | undefined {
  if (value.parent?.type === "try_expression") return value.parent;
  const call = findNextCall(value);
  const name = (call && asCall(call)?.name) ?? "";
  if (/^(expect|unwrap)(?!_err)/.test(name)) return call;
  return call && /^(ok|ok_or(_else)?|map_err)$/.test(name) ? findUnwrapping(call) : undefined;
}
