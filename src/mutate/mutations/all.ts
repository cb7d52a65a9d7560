import type { Mutation } from "../mutation.ts";
import { benignBlocks } from "./benign-blocks.ts";
import { benignComments } from "./benign-comments.ts";
import { malignantBlocks } from "./malignant-blocks.ts";
import { malignantComments } from "./malignant-comments.ts";
import { removeComments } from "./remove-comments.ts";

/** Every built-in mutation, in the order in which `all` applies them. */
export const MUTATIONS: readonly Mutation[] = [
  // Comments go first, so that no later mutation's are lost.
  removeComments,
  // Control flow and expressions.
  // Signatures and items.
  // Inserted comments and code.
  benignComments,
  benignBlocks,
  malignantComments,
  malignantBlocks,
  // Renames.
  // Layout.
];
