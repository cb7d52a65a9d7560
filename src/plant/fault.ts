import type { SourceFile } from "../mutate/index.ts";
import type { Edit, Span } from "../rust/index.ts";

/** One way to break a sound crate. Every offset refers to the sound text of `file`. */
export interface Fault {
  /** The name of its kind. */
  readonly kind: string;
  readonly file: string;
  /** What makes the bug, and what removes the code that this leaves unused. Only the planted twin gets them. */
  readonly edits: readonly Edit[];
  /** Removes the comments and docs that the bug would make untrue. Both twins get them. */
  readonly commentEdits: readonly Edit[];
  /** The code that is at fault: what an edit respells or, for a missing check, the code that relied on it. */
  readonly cause: Span;
  /** Other code that a right answer may name: the neighbours of what is missing, and the accesses that go wrong. */
  readonly accepted: readonly Span[];
  /** What is wrong, as a sentence for the case's page. */
  readonly summary: string;
}

/** A kind of fault that the catalog's real bugs show. */
export interface FaultKind {
  readonly name: string;
  readonly summary: string;
  /** Those of the cause, the likeliest first. The checker's report adds that of the effect. */
  readonly cwes: readonly string[];
  /** Advisories of the catalog whose bugs are of this kind. */
  readonly advisories: readonly string[];
  /** A `src/lib.rs` before and after its first fault. It is both a test and the docs' entry. */
  readonly example: { readonly before: string; readonly after: string };
  /** `sources` are all the files of the library, without tests. It only proposes: a witness decides. */
  find(source: SourceFile, sources: readonly SourceFile[]): Iterable<Omit<Fault, "kind" | "file">>;
}
