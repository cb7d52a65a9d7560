// The cases that come with mizan, or a user's own. A recipe holds facts about a bug, and its lock says how to
// make each sample from the published release. This entry only reads a catalog, which is all that a run needs.
//
// recipe/  the recipe's and the lock's formats, and the advisories behind them
// twins/   making two releases differ in nothing but the fix
// lock/    working out a recipe's samples once, with the compiler
// draft/   catalog add, through its own index.ts
// verify/  catalog verify, through its own index.ts

export { isCatalogCrate, openCatalog, readEntries } from "./catalog.ts";
export { ABOUT_FILE, CATALOG_FOLDER, isShipped } from "./catalog-file.ts";
export { type CaseSummary, type Description, describe, listCases } from "./describe.ts";
export { listShippedRecipes, verifyCommand } from "./entries.ts";
export { BUILTIN_CATALOG, type CatalogChoice, listDrafts, locateCatalogs } from "./join.ts";
export { LABEL_SOURCES, RECIPE_FILE, type Recipe } from "./recipe/schema.ts";
export { type CatalogSelection, requireFrozen } from "./selection.ts";
