import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { InputError, MizanError, memoize, readText, shellWord } from "../platform/index.ts";
import { CATALOG_FOLDER, isShipped } from "./catalog-file.ts";
import { CATALOG_LOCK_FILE, type Lock, readLock } from "./recipe/lock-schema.ts";
import { digestOfRecipe, RECIPE_FILE, type Recipe, readRecipe } from "./recipe/schema.ts";

/** One advisory's folder, which may be a draft. */
export interface RecipeFolder {
  readonly folder: string;
  readonly recipe: Recipe;
}

export interface LockedRecipe extends RecipeFolder {
  readonly lock: Lock;
}

export function recipeFolders(catalog: string = CATALOG_FOLDER): string[] {
  return readdirSync(catalog)
    .filter((name) => !name.startsWith("."))
    .map((name) => path.join(catalog, name))
    .filter((folder) => [RECIPE_FILE, CATALOG_LOCK_FILE].some((name) => existsSync(path.join(folder, name))))
    .sort();
}

/** Read as text, so that an unfinished or broken recipe has ids too. */
export function readCaseIds(folder: string): string[] {
  const file = path.join(folder, RECIPE_FILE);
  const text = existsSync(file) ? readText(file) : "";
  return [...text.matchAll(/^\s*id\s*=\s*["'](vuln-\d{4})["']/gm)].flatMap(([, id]) => id ?? []);
}

export function verifyCommand(folder: string): string {
  const catalog = path.dirname(folder);
  const quoted = /^[\w./-]+$/.test(catalog) ? catalog : shellWord(catalog);
  return `mizan catalog verify ${path.basename(folder)}${isShipped(catalog) ? "" : ` --catalog ${quoted}`}`;
}

function readEntry(folder: string): LockedRecipe {
  const recipe = readRecipe(path.join(folder, RECIPE_FILE));
  const lock = readLock(path.join(folder, CATALOG_LOCK_FILE));
  if (lock.recipe === digestOfRecipe(recipe)) return { folder, recipe, lock };
  throw new InputError(
    `${folder}: ${RECIPE_FILE} changed after it was locked. Restore the folder, or run: ${verifyCommand(folder)}`,
  );
}

export interface CatalogScan {
  readonly entries: readonly LockedRecipe[];
  /** Folders that have never been locked. Nothing in them is read. */
  readonly drafts: readonly string[];
  /** Folders that were locked, and have since been changed or damaged. */
  readonly stale: ReadonlyMap<string, MizanError>;
}

export const isDraft = (folder: string) => !existsSync(path.join(folder, CATALOG_LOCK_FILE));

export function scanCatalog(catalog: string = CATALOG_FOLDER): CatalogScan {
  const scan = {
    entries: [] as LockedRecipe[],
    drafts: [] as string[],
    stale: new Map<string, MizanError>(),
  };
  for (const folder of recipeFolders(catalog)) {
    try {
      if (isDraft(folder)) scan.drafts.push(folder);
      else scan.entries.push(readEntry(folder));
    } catch (error) {
      if (!(error instanceof MizanError)) throw error;
      scan.stale.set(folder, error);
    }
  }
  return scan;
}

export function requireDistinctIds(entries: readonly RecipeFolder[]): void {
  const holders = new Map<string, string>();
  for (const { folder, recipe } of entries) {
    for (const { id } of recipe.cases) {
      if (holders.has(id))
        throw new InputError(`${folder}: ${id} is taken in ${holders.get(id)}. Choose another id.`);
      holders.set(id, folder);
    }
  }
}

/** All but the drafts. A stale one is refused: its labels would be wrong, and leaving it out would change the scores. */
export function readEntries(catalog: string = CATALOG_FOLDER): readonly LockedRecipe[] {
  const { entries, stale } = scanCatalog(catalog);
  for (const error of stale.values()) throw error;
  requireDistinctIds(entries);
  return entries;
}

/** For what describes the shipped cases, again and again. */
export const listShippedRecipes = memoize((): readonly RecipeFolder[] => readEntries());
