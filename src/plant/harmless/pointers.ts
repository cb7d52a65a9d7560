import { asCall, type SyntaxNode, withoutParentheses } from "../../rust/index.ts";
import type { Excerpt } from "./excerpt.ts";
import { findDeclaration } from "./operands.ts";

/** A call of a function of the standard `ptr` module. */
export function asPointerCall(excerpt: Excerpt, node: SyntaxNode) {
  const [, path, name] = /^((?:(?:::)?(?:std|core)::)?ptr::)(\w+)\(/.exec(node.text) ?? [];
  const isWhole = node.field("function")?.text === `${path}${name}`;
  if (!path || !name || !isWhole || excerpt.library.redefines("ptr")) return undefined;
  return { path, name, args: asCall(node)?.args ?? [] };
}

/** Whether an argument that must become a raw pointer is one already, and not a reference. */
export function isRawPointer(excerpt: Excerpt, argument: SyntaxNode): boolean {
  const node = withoutParentheses(argument);
  const declaration = node.type === "identifier" ? findDeclaration(node) : undefined;
  const type = (declaration ?? node).field("type")?.text;
  if (type) return /^\*(const|mut) (?!_)/.test(type);
  const value = declaration?.field("value");
  if (value) return isRawPointer(excerpt, value);
  const { name = "", receiver } = asCall(node) ?? {};
  const own = excerpt.library.listReturnTypes(name);
  // The call may be what tells the compiler a new collection's element type.
  const holder =
    receiver?.type === "identifier" && name.startsWith("as_") ? findDeclaration(receiver) : undefined;
  if (holder?.type === "let_declaration" && !holder.field("type")) return false;
  const isStandard = receiver !== undefined && /^(add|sub|offset|as_ptr|as_mut_ptr)$/.test(name);
  return (
    (isStandard || (own.length > 0 && receiver?.type === "self")) && own.every((own) => own.startsWith("*"))
  );
}
