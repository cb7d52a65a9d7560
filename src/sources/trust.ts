import { isCatalogCrate } from "../catalog/index.ts";
import type { Crate } from "../rust/index.ts";
import { type Backend, chooseBackend } from "../sandbox/index.ts";

/** Where a crate may be compiled. Only the catalog's own code goes without a sandbox unasked. */
export function createBackendChooser(requested: Backend | undefined): (crate: Crate) => Promise<Backend> {
  return async (crate) => {
    const backend = await chooseBackend(requested, { mayGoWithout: true });
    // Reading the catalog is slow, and decides nothing where a sandbox works or the user has chosen.
    if (backend !== "none" || requested) return backend;
    return chooseBackend(requested, { mayGoWithout: isCatalogCrate(crate) });
  };
}
