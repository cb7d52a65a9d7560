import { fileURLToPath } from "node:url";
import { digestOfJson } from "./digest.ts";
import { digestOfFiles, readFiles } from "./files.ts";
import { version } from "./version.ts";

/** Of some of mizan's layers. In a cache's key, it keeps a mended fault from coming back in a stored result. */
export function digestOfLayers(...layers: string[]): string {
  const filesOf = (layer: string) =>
    readFiles(fileURLToPath(new URL(`../${layer}`, import.meta.url)), (file) => file.endsWith(".d.ts"));
  return digestOfJson([version(), ...layers.map((layer) => digestOfFiles(filesOf(layer)))]);
}
