import type { SyntaxNode } from "../../rust/index.ts";

import { defineBodyKind } from "./bodies/define.ts";
import { findLengthUpdates, runsCallersCode } from "./bodies/lengths.ts";
import { moveStatement, splitSiblings } from "./bodies/statements.ts";
import { findBinding } from "./bodies/variables.ts";

const mayFail = (statement: SyntaxNode) =>
  runsCallersCode(statement) ||
  statement.find("try_expression").length > 0 ||
  /\b(assert\w*!|panic\w*!|return (Err|None))/.test(statement.text);

const needsNothingFrom = (update: SyntaxNode, from: number) =>
  update.find("identifier").every((use) => (findBinding(use)?.start ?? 0) < from);

export const earlySetLen = defineBodyKind({
  name: "early-set-len",
  summary: "A length covers elements before they are written, and the function may panic or fail in between.",
  cwes: ["CWE-908", "CWE-665"],
  advisories: ["RUSTSEC-2020-0103", "RUSTSEC-2021-0032", "RUSTSEC-2025-0054"],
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
  *draft({ source, item }) {
    for (const { statement, update, direction } of findLengthUpdates(item)) {
      const risky = direction === "shrinks" ? undefined : splitSiblings(statement).before.findLast(mayFail);
      const edits = risky && needsNothingFrom(update, risky.start) && moveStatement(source, statement, risky);
      if (edits)
        yield { node: risky, edits, cause: update, summary: "sets the length before the elements are there" };
    }
  },
});
