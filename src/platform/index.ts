// What every other folder needs of the machine, and nothing about Rust or the benchmark: errors with exit
// codes, digests, seeded randomness and a clock.
//
// fs/     file trees in memory and on disk, and the lock on a folder
// text/   reading JSON and TOML into types, and making text safe for a terminal or a shell
// cache/  the one cache, keyed by mizan's own code

export { cachedFolder, cachedJson, cachedRelease, cacheRoot, findCachedFolder } from "./cache/cache.ts";
export { type CacheEntry, listCache, removeFromCache } from "./cache/contents.ts";
export { choose, unknownName } from "./choices.ts";
export { activeNow, activeTimeoutSignal, setActiveTimeout } from "./clock.ts";
export { digestOfJson, digestOfList, sha256 } from "./digest.ts";
export {
  describeError,
  FailureError,
  findErrorCode,
  InputError,
  MissingToolError,
  MizanError,
} from "./errors.ts";
export { isClutter } from "./fs/clutter.ts";
export {
  createFolder,
  DRAFT_PREFIX,
  digestOfFiles,
  type Files,
  findLastChange,
  getFileText,
  isInside,
  isVacant,
  MAX_TREE_BYTES,
  readFiles,
  sortedEntries,
  UNIFORM_TIME,
  withScratchFolder,
  writeFiles,
} from "./fs/files.ts";
export { exclusively, resolveRealPath } from "./fs/folder-lock.ts";
export { createFile, requireAbsent, sizeOfInput } from "./fs/single-file.ts";
export { unzstd } from "./fs/zstd.ts";
export { reachable } from "./graph.ts";
export { addTo, groupBy } from "./groups.ts";
export { createMemo, type Memo, memoize, NO_MEMO, onceEach, rememberRecent } from "./memoize.ts";
export { locateInPackage } from "./package-folder.ts";
export { digestPlugin, importPlugin } from "./plugins.ts";
export { type Random, seededRandom } from "./random.ts";
export { findProgram, installCommand, type SystemPackage } from "./system-packages.ts";
export { counted } from "./text/counted.ts";
export {
  countLineBreaks,
  decodeText,
  describeIssues,
  formatJson,
  formatVersion,
  parseAs,
  parseJsonAs,
  parseTomlAs,
  readJsonAs,
  readText,
} from "./text/documents.ts";
export {
  asBoolean,
  asInteger,
  asReal,
  type Field,
  type Fields,
  findFieldType,
  listColumns,
  readField,
} from "./text/fields.ts";
export { keepTexts, type TextList } from "./text/keep-texts.ts";
export { readLongJson, writeLongJson } from "./text/long-documents.ts";
export { printable } from "./text/printable.ts";
export { shellWord } from "./text/shell-word.ts";
export { withoutCredentials } from "./text/urls.ts";
export { supportedNodes, version } from "./version.ts";
