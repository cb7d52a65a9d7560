import {
  BUILD_TABLES,
  dropDevDependencies,
  formatLockFile,
  type LockedPackage,
  listDependencies,
  lockFileOfMember,
  type Manifest,
  readLockFile,
} from "../../rust/index.ts";

export const NEUTRAL_NAME = "sample";
export const NEUTRAL_VERSION = "0.0.0";

const PACKAGE_KEYS = ["edition", "resolver", "build", "links", "autobins", "autolib"];
const TOP_KEYS = [
  "cargo-features",
  "lib",
  "bin",
  "features",
  ...BUILD_TABLES,
  "target",
  "patch",
  "replace",
  "profile",
  "lints",
];

function only(table: Readonly<Record<string, unknown>>, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(keys.flatMap((key) => (table[key] === undefined ? [] : [[key, table[key]]])));
}

/** Keeps what decides how the code builds, and nothing that says which crate or release it is. */
export function concealManifest(original: Manifest): Manifest {
  const identity = { name: NEUTRAL_NAME, version: NEUTRAL_VERSION };
  const kept = {
    package: { ...identity, ...only(original.package, PACKAGE_KEYS) },
    ...only(original, TOP_KEYS),
  };
  const manifest = structuredClone<Manifest>(kept);
  delete manifest.lib?.name;
  if (manifest.lib && Object.keys(manifest.lib).length === 0) delete manifest.lib;
  // Cargo treats a hyphen and an underscore in a name alike.
  const spelled = (name = "") => name.replaceAll("-", "_");
  for (const [index, target] of (manifest.bin ?? []).entries()) {
    const isNamesake = spelled(target.name) === spelled(original.package.name);
    if (target.name === original.package.name || (target.path && isNamesake)) target.name = NEUTRAL_NAME;
    else if (target.path && spelled(target.name).includes(spelled(original.package.name)))
      target.name = `${NEUTRAL_NAME}-${index}`;
  }
  dropDevDependencies(manifest);
  const remaining = new Set(listDependencies(manifest).map(([name]) => name));
  // A sibling package is released with the crate, so its version is the crate's.
  for (const [, dependency] of listDependencies(manifest))
    if (typeof dependency !== "string" && dependency.path) delete dependency.version;
  // A feature may turn on a feature of a dev-dependency, and those are gone.
  const isKnown = (entry: string) => !entry.includes("/") || remaining.has(entry.replace(/\??\/.*/, ""));
  for (const [name, entries] of Object.entries(manifest.features ?? {})) {
    manifest.features = { ...manifest.features, [name]: entries.filter(isKnown) };
  }
  return manifest;
}

/** Keeps the pinned versions, and gives the crate's own entry the neutral identity. */
export function concealLock(content: Buffer, name: string, where: string): Buffer {
  const lock = readLockFile(content, where);
  const isOwn = (entry: LockedPackage) => entry.name === name && !entry.source;
  const own = lockFileOfMember(lock, name) ?? {
    ...lock,
    package: lock.package.filter(({ source }) => source),
  };
  const isNeutral = name === NEUTRAL_NAME && lock.package.find(isOwn)?.version === NEUTRAL_VERSION;
  if (isNeutral && own.package.length === lock.package.length) return content;
  const renamed = own.package.map((entry) =>
    isOwn(entry) ? { ...entry, name: NEUTRAL_NAME, version: NEUTRAL_VERSION } : entry,
  );
  return formatLockFile({ ...own, package: renamed });
}
