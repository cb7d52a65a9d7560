// Several catalogs as one, such as mizan's and a company's own.
import { existsSync } from "node:fs";
import path from "node:path";
import { resolveRealPath } from "../platform/index.ts";
import { ABOUT_FILE, type About, CATALOG_FOLDER, readAbout } from "./catalog-file.ts";
import { isDraft, type LockedRecipe, readEntries, recipeFolders, requireDistinctIds } from "./entries.ts";

/** Stands for the catalog that comes with mizan, whose folder users don't know. */
export const BUILTIN_CATALOG = "builtin";

/** A catalog's folder, or several to join. `builtin` names the one that comes with mizan. */
export type CatalogChoice = string | readonly string[];

/** Each once, in an order that does not depend on how they were typed. */
export function locateCatalogs(choice: CatalogChoice = []): string[] {
  const isBuiltin = (typed: string) => typed === BUILTIN_CATALOG && !existsSync(path.join(typed, ABOUT_FILE));
  const folders = [choice].flat().map((typed) => (isBuiltin(typed) ? CATALOG_FOLDER : typed));
  const distinct = [...new Map(folders.map((folder) => [resolveRealPath(folder), folder]))];
  return distinct.length > 0 ? distinct.sort().map(([, folder]) => folder) : [CATALOG_FOLDER];
}

export function readJoinedAbout(choice?: CatalogChoice): About {
  const abouts = locateCatalogs(choice).map((folder) => readAbout(folder));
  abouts.sort((a, b) => (`${a.name} ${a.version}` < `${b.name} ${b.version}` ? -1 : 1));
  const join = (field: "name" | "version" | "credit", separator: string) =>
    abouts.map((about) => about[field]).join(separator);
  return {
    format: 1,
    name: join("name", " + "),
    version: join("version", " + "),
    credit: join("credit", "\n"),
    suites: Object.assign({}, ...abouts.map(({ suites }) => suites)),
  };
}

export function readCatalogs(choice?: CatalogChoice): { about: About; entries: readonly LockedRecipe[] } {
  const about = readJoinedAbout(choice);
  const entries = locateCatalogs(choice).flatMap((folder) => readEntries(folder));
  requireDistinctIds(entries);
  return { about, entries };
}

export const listDrafts = (choice?: CatalogChoice) =>
  locateCatalogs(choice).flatMap((folder) => recipeFolders(folder).filter(isDraft));
