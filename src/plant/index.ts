// Plants faults in sound crates, and proves each with a witness.

export type { Fault, FaultKind } from "./fault.ts";
