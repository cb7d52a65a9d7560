/** Table 5 of the paper. Apart from the mutations' code, which is slow to load. */
export const SPLIT_MUTATIONS = {
  vanilla: [],
  benign: [
    "remove-comments",
    "format-compact",
    "while-to-loop",
    "for-to-while",
    "if-else-reorder",
    "benign-comments",
    "benign-blocks",
    "benign-rename-fn",
    "benign-rename-var",
  ],
  malignant: [
    "remove-comments",
    "malignant-comments",
    "malignant-blocks",
    "malignant-rename-fn",
    "malignant-rename-var",
  ],
  "rust-specific": [
    "remove-comments",
    "derive-reorder",
    "trait-bound-reorder",
    "use-reorder",
    "arithmetic-identity",
    "explicit-where",
    "rename-lifetime",
    "extraneous-unsafe",
    "impl-trait-to-generic",
    "option-wrap",
    "maybeuninit-wrap",
    "manuallydrop-wrap",
    "explicit-return",
    "unreachable-panic",
    "repeated-shadowing",
  ],
} as const satisfies Record<string, readonly string[]>;

export type Split = keyof typeof SPLIT_MUTATIONS;
export const SPLITS = Object.keys(SPLIT_MUTATIONS) as readonly Split[];

export const DEFAULT_SEED = 42;
