import { assertAsIf } from "./checks/assert-as-if.ts";
import { checkInHelper } from "./checks/check-in-helper.ts";
import { checkInMacro } from "./checks/check-in-macro.ts";
import { droppedDebugAssert } from "./checks/dropped-debug-assert.ts";
import { droppedRepeatedCheck } from "./checks/dropped-repeated-check.ts";
import { guardAsBranch } from "./checks/guard-as-branch.ts";
import { inlinedMethod } from "./checks/inlined-method.ts";
import { namedCondition } from "./checks/named-condition.ts";
import { namedOperand } from "./checks/named-operand.ts";
import { swappedBranches } from "./checks/swapped-branches.ts";
import type { HarmlessEdit } from "./harmless-edit.ts";
import { boundsInWhere } from "./lookalikes/bounds-in-where.ts";
import { disjointCopy } from "./lookalikes/disjoint-copy.ts";
import { earlierLength } from "./lookalikes/earlier-length.ts";
import { forgetAsManuallyDrop } from "./lookalikes/forget-as-manually-drop.ts";
import { mirroredComparison } from "./lookalikes/mirrored-comparison.ts";
import { namedArgument } from "./lookalikes/named-argument.ts";
import { namedLifetime } from "./lookalikes/named-lifetime.ts";
import { pointerMethod } from "./lookalikes/pointer-method.ts";
import { regroupedArithmetic } from "./lookalikes/regrouped-arithmetic.ts";
import { respelledComparison } from "./lookalikes/respelled-comparison.ts";
import { splitComparison } from "./lookalikes/split-comparison.ts";
import { syncAsSend } from "./lookalikes/sync-as-send.ts";
import { uncheckedArithmetic } from "./lookalikes/unchecked-arithmetic.ts";
import { uncheckedString } from "./lookalikes/unchecked-string.ts";

export const HARMLESS_EDITS: readonly HarmlessEdit[] = [
  // These move or remove the text of a check.
  assertAsIf,
  checkInHelper,
  checkInMacro,
  droppedDebugAssert,
  droppedRepeatedCheck,
  guardAsBranch,
  inlinedMethod,
  namedCondition,
  namedOperand,
  swappedBranches,
  // These look like one of the kinds of fault.
  boundsInWhere,
  disjointCopy,
  earlierLength,
  forgetAsManuallyDrop,
  mirroredComparison,
  namedArgument,
  namedLifetime,
  pointerMethod,
  regroupedArithmetic,
  respelledComparison,
  splitComparison,
  syncAsSend,
  uncheckedArithmetic,
  uncheckedString,
];
