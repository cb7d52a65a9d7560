import type { Edit } from "../../rust/index.ts";
import type { Excerpt } from "./excerpt.ts";

/** A rewrite that is equivalent by construction. Only the text and the place of a panic's message may change. */
export interface HarmlessEdit {
  readonly name: string;
  readonly summary: string;
  /** A `src/lib.rs` before and after its first site. It is both a test and the docs' entry. */
  readonly example: { readonly before: string; readonly after: string };
  /** A function gets one edit of a group. Two would pile up into code that nobody writes. */
  readonly group?: "branches" | "comparison" | "extraction";
  /** Set when code leaves the function, where a label cannot follow it. */
  readonly movesCodeOut?: boolean;
  /** The edits of each site, the one that takes the old code's place first. Lines end in `\n`. */
  find(excerpt: Excerpt): Iterable<readonly Edit[]>;
}
