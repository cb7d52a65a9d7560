import { remove } from "../../rust/index.ts";
import { findChecks, loseChecks } from "./bodies/checks.ts";
import { matchCondition, spanCondition } from "./bodies/conditions.ts";
import { defineBodyKind } from "./bodies/define.ts";

/** What makes `capacity - len`, `len + more` or `remaining_capacity()` count the elements that are there. */
const USED_ROOM =
  / - (self\.|old_)?len\b(\(\))?|(?<![\w.])(self\.|old_)?len(\(\))? \+ (?!\d)|(?<=self\.)(remaining|spare)_(?=capacity\(\))/g;

export const missingCapacityCheck = defineBodyKind({
  name: "missing-capacity-check",
  summary: "Elements are written with no check that they fit, or without making room.",
  cwes: ["CWE-120", "CWE-119"],
  advisories: ["RUSTSEC-2020-0041", "RUSTSEC-2021-0003", "RUSTSEC-2022-0063"],
  example: {
    before: `pub fn append(bytes: &mut Vec<u8>, more: &[u8]) {
    bytes.reserve(more.len());
    let len = bytes.len();
    unsafe {
        more.as_ptr().copy_to(bytes.as_mut_ptr().add(len), more.len());
        bytes.set_len(len + more.len());
    }
}
`,
    after: `pub fn append(bytes: &mut Vec<u8>, more: &[u8]) {
    let len = bytes.len();
    unsafe {
        more.as_ptr().copy_to(bytes.as_mut_ptr().add(len), more.len());
        bytes.set_len(len + more.len());
    }
}
`,
  },
  *draft(within) {
    yield* loseChecks(within, "capacity");
    for (const { node, topic, condition } of findChecks(within)) {
      if (!condition || topic !== "capacity") continue;
      const [cause, summary] = [
        spanCondition(condition.node),
        "checks for room as if the container were empty",
      ];
      for (const used of matchCondition(within, condition.node, USED_ROOM))
        yield { node, edits: [remove(used)], cause, summary };
    }
  },
});
