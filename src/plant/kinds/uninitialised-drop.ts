import { asCall, rebuild, toStatement } from "../../rust/index.ts";
import { defineBodyKind } from "./bodies/define.ts";

export const uninitialisedDrop = defineBodyKind({
  name: "uninitialised-drop",
  summary: "An assignment in place of `ptr::write` drops what was in an empty slot.",
  cwes: ["CWE-908", "CWE-665"],
  advisories: ["RUSTSEC-2020-0033", "RUSTSEC-2020-0034"],
  example: {
    before: `pub fn push<T>(all: &mut Vec<T>, value: T) {
    all.reserve(1);
    unsafe {
        std::ptr::write(all.as_mut_ptr().add(all.len()), value);
        all.set_len(all.len() + 1);
    }
}
`,
    after: `pub fn push<T>(all: &mut Vec<T>, value: T) {
    all.reserve(1);
    unsafe {
        *all.as_mut_ptr().add(all.len()) = value;
        all.set_len(all.len() + 1);
    }
}
`,
  },
  *draft({ unsafeOperations }) {
    for (const node of unsafeOperations) {
      const { name, receiver, args = [] } = asCall(node) ?? {};
      const [slot, value, ...more] = receiver ? [receiver, ...args] : args;
      if (name !== "write" || !slot || !value || more.length > 0 || !toStatement(node)) continue;
      // A number has nothing to drop, and a `MaybeUninit` is no pointer.
      if (/literal|type_cast|binary/.test(value.type) || /index|type_cast|reference/.test(slot.type))
        continue;
      const edits = [rebuild(node, ["*", slot, " = ", value])];
      yield { node, edits, cause: node, summary: "assigns to an empty slot, which drops what is not there" };
    }
  },
});
