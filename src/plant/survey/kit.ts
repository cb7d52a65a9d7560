// The Rust and shell sources in the package's plant/ folder.
import { digestOfFiles, getFileText, locateInPackage, memoize, readFiles } from "../../platform/index.ts";

const readKit = memoize(() => readFiles(locateInPackage("plant")));

export const readKitFile = (name: "switch.rs" | "runner.rs" | "rustc-wrapper") =>
  getFileText(readKit(), name) ?? "";

/** The cache's own key covers only src/. */
export const digestOfPlantKit = memoize(() => digestOfFiles(readKit()));

/** What the crate's tests and the runner start under. A failed allocation aborts, which is no report. */
export const SANITIZER_OPTIONS =
  "ASAN_OPTIONS=detect_leaks=0:symbolize=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=8";

/** A fault that more of the crate's tests notice breaks ordinary use, and is no likeness of a real bug. */
export const MAX_NOTICING = 2;
