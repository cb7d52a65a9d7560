import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";
import { InputError } from "../../platform/errors.ts";
import { isVacant } from "../../platform/files.ts";
import { ABOUT_FILE, isShipped, readAbout } from "../about.ts";
import { caseIdsIn, recipeFolders } from "../entries.ts";
import { caseId } from "../recipe.ts";

/** Far from the ids of mizan's own catalog, so that no suite and no reader takes one for the other. */
const FIRST_OWN_ID = 9001;

/** A catalog that a draft can be added to, or a place for a new one. */
export function requireHome(catalog: string): void {
  if (isVacant(catalog)) return;
  if (!existsSync(path.join(catalog, ABOUT_FILE)))
    throw new InputError(`${catalog} is not empty and is no catalog. Name another folder with --catalog.`);
  readAbout(catalog);
}

export function startCatalog(catalog: string): void {
  if (existsSync(path.join(catalog, ABOUT_FILE))) return;
  const about = { format: 1, name: path.basename(path.resolve(catalog)), version: "1.0.0", credit: "" };
  mkdirSync(catalog, { recursive: true });
  writeFileSync(path.join(catalog, ABOUT_FILE), stringify(about), { flag: "wx" });
}

/** The wanted id if it is free, or else the one after the highest. Drafts count. */
export function freeId(catalog: string, wanted?: string): string {
  const holders = new Map(
    (existsSync(catalog) ? recipeFolders(catalog) : []).flatMap((folder) =>
      caseIdsIn(folder).map((id) => [id, folder] as const),
    ),
  );
  const numbers = [...holders.keys()].map((id) => Number(id.slice(-4)) + 1);
  const id =
    wanted ?? `vuln-${String(Math.max(isShipped(catalog) ? 1 : FIRST_OWN_ID, ...numbers)).padStart(4, "0")}`;
  if (!caseId.safeParse(id).success)
    throw new InputError(`"${id}" is no id. Give --id one such as vuln-9001.`);
  if (holders.has(id)) throw new InputError(`${id} is taken in ${holders.get(id)}. Choose another --id.`);
  return id;
}
