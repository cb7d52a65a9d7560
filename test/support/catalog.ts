import { cpSync } from "node:fs";
import path from "node:path";
import { CATALOG_FOLDER } from "../../src/catalog/catalog.ts";
import { scratch } from "./scratch.ts";

/** A copy of the catalog that has only these advisories. */
export function catalogOf(...advisories) {
  const copy = scratch();
  for (const name of ["catalog.toml", ...advisories])
    cpSync(path.join(CATALOG_FOLDER, name), path.join(copy, name), { recursive: true });
  return copy;
}
