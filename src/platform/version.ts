import { createRequire } from "node:module";

function readManifest(): { version: string; engines: { node: string } } {
  return createRequire(import.meta.url)("mizan/package.json");
}

export function version(): string {
  return readManifest().version;
}

/** The releases of Node on which mizan runs, as a range such as `>=20.19`. */
export function supportedNodes(): string {
  return readManifest().engines.node;
}
