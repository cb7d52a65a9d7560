import type { FaultKind } from "../fault.ts";
import { freeLifetime } from "./free-lifetime.ts";
import { weakThreadBound } from "./weak-thread-bound.ts";

/** The kinds that change a signature. No switch turns them on, and the sound crate refuses their witnesses. */
export const TYPE_KINDS: readonly FaultKind[] = [weakThreadBound, freeLifetime];
