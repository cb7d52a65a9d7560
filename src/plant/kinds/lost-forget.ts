import { asCall, type Edit, isUnary, respell, type SyntaxNode } from "../../rust/index.ts";
import { type DraftFault, defineBodyKind, quote } from "./bodies/define.ts";
import { type FunctionBody, findInBody } from "./bodies/functions.ts";
import { findLengthUpdates } from "./bodies/lengths.ts";
import {
  eraseStatement,
  findAllStatements,
  keepOnly,
  nameCallee,
  splitSiblings,
} from "./bodies/statements.ts";
import { listUses } from "./bodies/variables.ts";

const MOVES_ELEMENTS = /\b(copy\w*|read|assume_init_read|from_raw_parts)\(/;

function unwrapValue({ source, item }: FunctionBody, node: SyntaxNode): DraftFault | undefined {
  const [value] = asCall(node)?.args ?? [];
  const declaration = node.parent;
  const name = declaration?.type === "let_declaration" ? declaration.field("pattern") : undefined;
  if (!value || !declaration || !name || !/^[\w:]*ManuallyDrop::new\(/.test(node.text)) return undefined;
  const summary = `drops ${quote(value.text)}, whose contents it has given away`;
  const uses = listUses(item).get(name) ?? [];
  const withDeref = (use: SyntaxNode) => (use.parent && isUnary(use.parent, "*") ? use.parent : use);
  const rename = (to: string): Edit[] =>
    uses.filter((use) => withDeref(use).text !== to).map((use) => respell(withDeref(use), to));
  const isNeedless = /^(self|identifier)$/.test(value.type) && !declaration.child("mutable_specifier");
  if (isNeedless) return { node, erased: [declaration], edits: rename(value.text), summary };
  return { node, edits: [...keepOnly(source, node, value), ...rename(name.text)], cause: value, summary };
}

export const lostForget = defineBodyKind({
  name: "lost-forget",
  summary: "A value is dropped although its contents have a new owner.",
  cwes: ["CWE-415", "CWE-416"],
  advisories: ["RUSTSEC-2019-0016", "RUSTSEC-2025-0019"],
  example: {
    before: `use std::{mem, ptr};

pub fn into_first<T>(pair: (T, u8)) -> T {
    let first = unsafe { ptr::read(&pair.0) };
    mem::forget(pair);
    first
}
`,
    after: `use std::ptr;

pub fn into_first<T>(pair: (T, u8)) -> T {
    let first = unsafe { ptr::read(&pair.0) };
    first
}
`,
  },
  *draft(within) {
    for (const node of findAllStatements(within.item)) {
      const change = nameCallee(node) === "forget" && !/guard/i.test(node.text) && eraseStatement(node);
      const cause = within.unsafeOperations.findLast(
        ({ end, text }) => end < node.start && MOVES_ELEMENTS.test(text),
      );
      if (change)
        yield {
          node,
          ...change,
          cause,
          summary: `lacks ${quote(node.text)}, so it drops what it has given away`,
        };
    }
    yield* findInBody(within.item, "call_expression").flatMap((call) => unwrapValue(within, call) ?? []);
    // Emptying a container is how one forgets its elements.
    for (const { statement, update } of findLengthUpdates(within.item)) {
      const isAfterMove = splitSiblings(statement).before.some(({ text }) => MOVES_ELEMENTS.test(text));
      const change = isAfterMove && /\b0\)?$|\(at\)$|= at$/.test(update.text) && eraseStatement(statement);
      if (change)
        yield {
          node: statement,
          ...change,
          summary: `lacks ${quote(update.text)}, so moved elements keep their old owner`,
        };
    }
  },
});
