import type { Mutation } from "../mutation.ts";
import { arithmeticIdentity } from "./arithmetic-identity.ts";
import { benignBlocks } from "./benign-blocks.ts";
import { benignComments } from "./benign-comments.ts";
import { benignRenameFn } from "./benign-rename-fn.ts";
import { benignRenameVar } from "./benign-rename-var.ts";
import { deriveReorder } from "./derive-reorder.ts";
import { explicitReturn } from "./explicit-return.ts";
import { explicitWhere } from "./explicit-where.ts";
import { explicitWhereToTypeParams } from "./explicit-where-to-type-params.ts";
import { extraneousUnsafe } from "./extraneous-unsafe.ts";
import { forToWhile } from "./for-to-while.ts";
import { formatCompact } from "./format-compact.ts";
import { formatExpanded } from "./format-expanded.ts";
import { ifElseReorder } from "./if-else-reorder.ts";
import { implTraitToGeneric } from "./impl-trait-to-generic.ts";
import { malignantBlocks } from "./malignant-blocks.ts";
import { malignantComments } from "./malignant-comments.ts";
import { malignantRenameFn } from "./malignant-rename-fn.ts";
import { malignantRenameVar } from "./malignant-rename-var.ts";
import { manuallydropWrap } from "./manuallydrop-wrap.ts";
import { maybeuninitWrap } from "./maybeuninit-wrap.ts";
import { optionWrap } from "./option-wrap.ts";
import { removeComments } from "./remove-comments.ts";
import { renameAll } from "./rename-all.ts";
import { renameConstants } from "./rename-constants.ts";
import { renameFields } from "./rename-fields.ts";
import { renameGenerics } from "./rename-generics.ts";
import { renameLifetime } from "./rename-lifetime.ts";
import { renameMacros } from "./rename-macros.ts";
import { renameModules } from "./rename-modules.ts";
import { renameTraits } from "./rename-traits.ts";
import { renameTypes } from "./rename-types.ts";
import { renameVariants } from "./rename-variants.ts";
import { repeatedShadowing } from "./repeated-shadowing.ts";
import { respellLiterals } from "./respell-literals.ts";
import { shuffleItems } from "./shuffle-items.ts";
import { traitBoundReorder } from "./trait-bound-reorder.ts";
import { unreachablePanic } from "./unreachable-panic.ts";
import { useReorder } from "./use-reorder.ts";
import { whileToLoop } from "./while-to-loop.ts";

/** Every built-in mutation, in the order in which `all` applies them. */
export const MUTATIONS: readonly Mutation[] = [
  // Comments go first, so that no later mutation's are lost.
  removeComments,
  // Control flow and expressions.
  whileToLoop,
  forToWhile,
  ifElseReorder,
  arithmeticIdentity,
  extraneousUnsafe,
  optionWrap,
  maybeuninitWrap,
  manuallydropWrap,
  explicitReturn,
  unreachablePanic,
  repeatedShadowing,
  respellLiterals,
  // Signatures and items.
  deriveReorder,
  traitBoundReorder,
  useReorder,
  shuffleItems,
  explicitWhereToTypeParams,
  explicitWhere,
  renameLifetime,
  implTraitToGeneric,
  // Inserted comments and code.
  benignComments,
  benignBlocks,
  malignantComments,
  malignantBlocks,
  // Renames.
  benignRenameFn,
  benignRenameVar,
  malignantRenameFn,
  malignantRenameVar,
  renameTypes,
  renameTraits,
  renameVariants,
  renameFields,
  renameConstants,
  renameGenerics,
  renameMacros,
  renameModules,
  renameAll,
  // Layout.
  formatExpanded,
  formatCompact,
];
