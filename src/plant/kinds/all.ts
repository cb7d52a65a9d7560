import type { SourceFile } from "../../mutate/index.ts";
import type { Fault, FaultKind } from "../fault.ts";
import { earlySetLen } from "./early-set-len.ts";
import { lostForget } from "./lost-forget.ts";
import { lostPanicGuard } from "./lost-panic-guard.ts";
import { missingBoundsCheck } from "./missing-bounds-check.ts";
import { missingCapacityCheck } from "./missing-capacity-check.ts";
import { offByOne } from "./off-by-one.ts";
import { overlappingCopy } from "./overlapping-copy.ts";
import { uncheckedString } from "./unchecked-string.ts";
import { uninitialisedDrop } from "./uninitialised-drop.ts";
import { wrappingSize } from "./wrapping-size.ts";

/** The kinds that edit the body of a function. */
export const KINDS: readonly FaultKind[] = [
  missingBoundsCheck,
  missingCapacityCheck,
  offByOne,
  wrappingSize,
  earlySetLen,
  lostPanicGuard,
  lostForget,
  uninitialisedDrop,
  overlappingCopy,
  uncheckedString,
];

/** The candidates in a library's files. Of two with the same edits, the earlier kind's stays. */
export function findFaults(sources: readonly SourceFile[], kinds: readonly FaultKind[] = KINDS): Fault[] {
  const faults = new Map<string, Fault>();
  for (const kind of kinds) {
    for (const source of sources) {
      for (const found of kind.find(source, sources)) {
        const key = JSON.stringify([source.path, found.edits]);
        if (!faults.has(key)) faults.set(key, { ...found, kind: kind.name, file: source.path });
      }
    }
  }
  return [...faults.values()];
}
