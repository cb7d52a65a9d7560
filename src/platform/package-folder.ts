import { createRequire } from "node:module";
import path from "node:path";

/** A path in mizan's own package. A module's URL would not do, since the build moves its code. */
export function locateInPackage(file = "."): string {
  return path.join(createRequire(import.meta.url).resolve("mizan/package.json"), "..", file);
}
