// Opens samples from wherever the user names: the catalog, a folder, a Parquet file or a git URL. It also says
// whose code may be compiled without a sandbox.

export { type CheckoutOptions, checkout } from "./checkout.ts";
export { findSource, openSelection, type SampleSource } from "./source.ts";
export { createBackendChooser } from "./trust.ts";
