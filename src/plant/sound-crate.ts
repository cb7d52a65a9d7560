// The sound crate that faults are planted in, from a folder or a registry.
import { existsSync } from "node:fs";
import semver from "semver";
import { z } from "zod";
import { readUserCrate } from "../dataset/index.ts";
import { type Files, getFileText, InputError, memoize, unknownName } from "../platform/index.ts";
import { selfContained } from "../reduce/index.ts";
import {
  type Crate,
  DEV_TABLES,
  defaultRegistry,
  dropDevDependencies,
  findWords,
  formatManifest,
  listPlatforms,
  MANIFEST,
  publishedReleases,
  readManifest,
  releaseFiles,
  rustFiles,
  standalone,
  type Toolchain,
  withDependenciesInside,
  withResolvedLock,
} from "../rust/index.ts";
import type { ShippedRelease } from "./releases.ts";

export interface SoundCrate {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  /** Its features are its default ones, and it has no dev-dependency. The twins are made from this. */
  readonly crate: Crate;
  /** The same, with what its tests need. */
  readonly withTests: Crate;
}

/** A crate that is named but not yet read. */
export interface CrateSource {
  readonly label: string;
  /** Its unplanted twins are no samples, and serve only as fixes. */
  readonly hasFurtherFault?: boolean;
  open(): Promise<SoundCrate>;
}

const testTargetsSchema = z.array(z.looseObject({ harness: z.boolean().optional() })).default([]);

/** These test what the compiler says or what the docs hold, and are slow to build. */
const NOT_OF_BEHAVIOUR = /\b(trybuild|compiletest_rs|version_sync)\b/;

/** Releases often have heavy dev-dependencies for their benches alone. */
function withTestTargets(original: Files, plain: Files, where: string): Files {
  const isTestFile = (file: string) => file.startsWith("tests/");
  const isLeftOut = (file: string) =>
    isTestFile(file) && NOT_OF_BEHAVIOUR.test(getFileText(plain, file) ?? "");
  const files = new Map([...plain].map(([file, content]) => [file, isLeftOut(file) ? Buffer.of() : content]));
  const code = rustFiles(files)
    .filter((file) => !/^(benches|examples|fuzz)\//.test(file))
    .map((file) => (getFileText(files, file) ?? "").replace(/^\s*\/\/.*/gm, ""));
  const words = new Set(code.flatMap(findWords));
  const manifest = readManifest(files, where);
  for (const platform of listPlatforms(manifest)) {
    for (const table of DEV_TABLES) {
      const named = Object.entries(platform[table] ?? {}).filter(([name]) =>
        words.has(name.replaceAll("-", "_")),
      );
      platform[table] = named.length > 0 ? Object.fromEntries(named) : undefined;
    }
  }
  // A test with a `main` of its own cannot list its tests.
  manifest.test = testTargetsSchema
    .parse(readManifest(original, where).test)
    .map((target) => ({ ...target, test: target.harness !== false && target.test !== false }));
  return files.set(MANIFEST, formatManifest(manifest));
}

async function toSoundCrate(
  original: Files,
  where: string,
  features: readonly string[],
  toolchain: Toolchain,
): Promise<SoundCrate> {
  const plain = selfContained(original, where, { features });
  const manifest = readManifest(plain, where);
  dropDevDependencies(manifest);
  const crate = await withResolvedLock(
    standalone(new Map(plain).set(MANIFEST, formatManifest(manifest))),
    toolchain,
  );
  const { name, version, license } = manifest.package;
  return {
    name,
    version: z.string().catch("0.0.0").parse(version),
    license: z.string().optional().catch(undefined).parse(license),
    crate,
    withTests: standalone(withTestTargets(original, plain, where)),
  };
}

const findRegistry = memoize(defaultRegistry);

export async function downloadRelease({ name, version, checksum }: ShippedRelease): Promise<Files> {
  return releaseFiles({ crate: name, version, checksum, source: await findRegistry() });
}

export function fromRelease(release: ShippedRelease, toolchain: Toolchain): CrateSource {
  const label = `${release.name}@${release.version}`;
  const open = async () => toSoundCrate(await downloadRelease(release), label, release.features, toolchain);
  return { label, hasFurtherFault: release.further_fault, open };
}

/** `typed` is a folder or NAME@VERSION. A mistake in it is refused here, before any work is done. */
export async function findCrateSource(
  typed: string,
  shipped: readonly ShippedRelease[],
  toolchain: Toolchain,
): Promise<CrateSource> {
  if (existsSync(typed)) {
    const files = withDependenciesInside(await readUserCrate(typed, { toolchain }));
    return { label: typed, open: () => toSoundCrate(files, typed, [], toolchain) };
  }
  return fromRelease(await findRelease(typed, shipped), toolchain);
}

/** `typed` is NAME@VERSION. */
export async function findRelease(
  typed: string,
  shipped: readonly ShippedRelease[],
): Promise<ShippedRelease> {
  const [, name, wanted = ""] = /^([\w-]+)@(.+)$/.exec(typed) ?? [];
  if (!name)
    throw new InputError(
      `${typed} is no folder. Name a crate's folder, or a release as NAME@VERSION, such as smallvec@1.15.1.`,
    );
  const isWanted = ({ version }: { version: string }) => semver.clean(version) === semver.clean(wanted);
  const listed = shipped.find((release) => release.name === name && isWanted(release));
  if (listed) return listed;
  const releases = await publishedReleases(name);
  const found = releases.find(isWanted);
  if (found) return { name, ...found, features: [] };
  throw unknownName(
    `release of ${name}`,
    wanted,
    releases.map(({ version }) => version),
  );
}
