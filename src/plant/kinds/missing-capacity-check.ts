import { loseChecks } from "./bodies/checks.ts";
import { defineBodyKind } from "./bodies/define.ts";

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
  draft: (within) => loseChecks(within, "capacity"),
});
