import { FailureError } from "../platform/index.ts";

/** Nothing can be planted in a crate. The message says why, after the crate's name. The other crates go on. */
export class UnsuitableCrate extends FailureError {}
