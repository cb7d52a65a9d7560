import { findTail, type SyntaxNode } from "../../rust/index.ts";

import { defineBodyKind } from "./bodies/define.ts";
import { dropsElements, findLengthUpdates, runsCallersCode } from "./bodies/lengths.ts";
import { holds, moveStatement, splitSiblings } from "./bodies/statements.ts";
import { findBinding } from "./bodies/variables.ts";

const needsNothingFrom = (update: SyntaxNode, from: number) =>
  update.find("identifier").every((use) => (findBinding(use)?.start ?? 0) < from);

export const earlySetLen = defineBodyKind({
  name: "early-set-len",
  summary: "A length covers elements before they are written, or still covers them while they are dropped.",
  cwes: ["CWE-908", "CWE-665"],
  advisories: ["RUSTSEC-2021-0018", "RUSTSEC-2025-0054", "RUSTSEC-2026-0103", "RUSTSEC-2026-0256"],
  example: {
    before: `pub fn repeat<T: Clone>(value: &T, count: usize) -> Vec<T> {
    let mut all = Vec::<T>::with_capacity(count);
    unsafe {
        for at in 0..count {
            all.as_mut_ptr().add(at).write(value.clone());
        }
        all.set_len(count);
    }
    all
}
`,
    after: `pub fn repeat<T: Clone>(value: &T, count: usize) -> Vec<T> {
    let mut all = Vec::<T>::with_capacity(count);
    unsafe {
        all.set_len(count);
        for at in 0..count {
            all.as_mut_ptr().add(at).write(value.clone());
        }
    }
    all
}
`,
  },
  *draft(within) {
    const { source, item, body } = within;
    const mayLeave = (statement: SyntaxNode) =>
      runsCallersCode(statement) ||
      statement.find("try_expression").length > 0 ||
      /\b(assert\w*!|panic\w*!|return\b)/.test(statement.text);
    const result = item.field("return_type") && findTail(body);
    for (const { statement, update, direction } of findLengthUpdates(item)) {
      const { before, after } = splitSiblings(statement);
      const risky = direction === "shrinks" ? undefined : before.findLast(mayLeave);
      const early = risky && needsNothingFrom(update, risky.start) && moveStatement(source, statement, risky);
      if (early)
        yield {
          node: risky,
          edits: early,
          cause: update,
          summary: "sets the length before the elements are there",
        };

      const drop = after.findLast(
        (later) => dropsElements(later) || (direction !== "grows" && runsCallersCode(later)),
      );
      const isResult =
        drop && result && holds(result, drop) && drop === after.at(-1) && !drop.text.endsWith(";");
      const late = drop && !isResult && moveStatement(source, statement, drop);
      if (late)
        yield {
          node: statement,
          edits: late,
          cause: update,
          summary: "gives up elements only after code that may panic",
        };
    }
  },
});
