import { z } from "zod";
import { type Files, unknownName } from "../../platform/index.ts";
import {
  type Dependency,
  formatManifest,
  listDependencies,
  listPlatforms,
  MANIFEST,
  type Manifest,
  packageFolders,
  readManifest,
} from "../../rust/index.ts";

const lintsSchema = z.looseObject({ rust: z.record(z.string(), z.unknown()) });

const dependencyNames = (manifest: Manifest) => listDependencies(manifest).map(([name]) => name);

/** The feature or dependency that an entry of a feature turns on, or adds to. */
const parseFeatureEntry = (entry: string) => entry.replace(/^dep:|\??\/.*/g, "");

/** The features and optional dependencies that `wanted` turn on, themselves included. */
export function resolveFeatures(
  features: Readonly<Record<string, string[]>>,
  wanted: readonly string[],
): Set<string> {
  const names = new Set(wanted);
  for (const name of names) {
    for (const entry of features[name] ?? []) if (!entry.includes("?/")) names.add(parseFeatureEntry(entry));
  }
  return names;
}

export interface FeatureChoice {
  readonly features?: readonly string[];
  readonly defaultFeatures?: boolean;
}

/** A user's crate as one folder that is its own workspace, without tests, and with the chosen features as its default. */
export function selfContained(
  whole: Files,
  name: string,
  { features = [], defaultFeatures = true }: FeatureChoice,
): Files {
  const files = new Map(whole);
  const manifest = readManifest(files, name);
  for (const key of ["test", "example", "bench"]) delete manifest[key];
  delete manifest.package.workspace;
  const known = [...Object.keys(manifest.features ?? {}), ...dependencyNames(manifest)];
  const unknown = features.find((feature) => !known.includes(parseFeatureEntry(feature)));
  if (unknown) throw unknownName("feature", unknown, known);
  const wanted = [
    ...new Set([...((defaultFeatures && manifest.features?.default) || []), ...features]),
  ].filter((one) => one !== "default");
  const declared = Object.entries({
    ...manifest.features,
    ...((manifest.features?.default || wanted.length > 0) && { default: wanted }),
  });
  manifest.features = Object.fromEntries(
    declared.map(([feature, entries]) => [
      feature,
      entries.filter((entry) => known.includes(parseFeatureEntry(entry))),
    ]),
  );
  const { members, "default-members": _, ...inherited } = z.looseObject({}).parse(manifest.workspace ?? {});
  manifest.workspace = manifest.workspace
    ? inherited
    : { exclude: packageFolders(files.set(MANIFEST, formatManifest(manifest))) };
  return files.set(MANIFEST, formatManifest(manifest));
}

/** What a reduced crate still asks of its manifest. */
export interface Demands {
  /** The crate names of the targets that stay. */
  readonly targets: readonly string[];
  /** The names under which code sees the dependencies, and those that it uses. */
  readonly crates: readonly string[];
  readonly usedCrates: readonly string[];
  /** Every name and string in the code, compiled or not. */
  readonly words: ReadonlySet<string>;
  readonly allowedLints: ReadonlySet<string>;
}

/** Without the programs, dependencies and features that nothing uses. A build script keeps all of its own. */
export function prunedManifest(
  whole: Manifest,
  { targets, crates, usedCrates, words, allowedLints }: Demands,
): Manifest {
  const manifest = structuredClone(whole);
  const features = manifest.features ?? {};
  const on = resolveFeatures(features, ["default"]);
  const spelled = (name: string) => name.replaceAll("-", "_");
  const declared = dependencyNames(whole).map(spelled);
  // A package may call its library something else, and only cargo knows which that is.
  const usesUnknown = usedCrates.some((name) => !declared.includes(name));
  const isUsed = (name: string, dependency: Dependency) => {
    if (typeof dependency !== "string" && dependency.optional && !on.has(name)) return false;
    return crates.includes(spelled(name))
      ? usedCrates.includes(spelled(name))
      : usesUnknown || words.has(spelled(name));
  };
  for (const platform of listPlatforms(manifest)) {
    const used = Object.entries(platform.dependencies ?? {}).filter(([name, dependency]) =>
      isUsed(name, dependency),
    );
    platform.dependencies = used.length > 0 ? Object.fromEntries(used) : undefined;
  }
  const platforms = Object.entries(manifest.target ?? {}).filter(([, tables]) =>
    Object.values(tables).some(Boolean),
  );
  manifest.target = platforms.length > 0 ? Object.fromEntries(platforms) : undefined;
  const programs = manifest.bin?.filter(({ name = "" }) => targets.includes(spelled(name)));
  manifest.bin = programs?.length ? programs : undefined;

  const remaining = dependencyNames(manifest);
  const isNamed = (feature: string) => words.has(`"${feature}"`);
  // An optional dependency is a feature too, which the code may still ask about.
  const orphans = dependencyNames(whole).filter((name) => !remaining.includes(name) && isNamed(name));
  const stay = Object.entries({
    ...Object.fromEntries(orphans.map((name) => [name, []])),
    ...features,
  }).filter(([feature]) => on.has(feature) || isNamed(feature));
  const isFeature = (name: string) => stay.some(([feature]) => feature === name);
  const live = (entry: string): string[] => {
    const subject = parseFeatureEntry(entry);
    if (remaining.includes(subject)) return [entry];
    return isFeature(subject) && !/^dep:|\?\//.test(entry) ? [subject] : [];
  };
  manifest.features =
    stay.length > 0
      ? Object.fromEntries(
          stay.map(([feature, entries]) => [
            feature,
            [...new Set(entries.flatMap(live))].filter((entry) => entry !== feature),
          ]),
        )
      : undefined;
  const lints = lintsSchema.safeParse(manifest.lints).data;
  for (const lint of allowedLints) delete lints?.rust[lint];
  if (lints) manifest.lints = lints;
  return manifest;
}

/** A warning about unused code would point at what the sample was cut for. */
export function allowingDeadCode(manifest: Manifest): Manifest {
  const rust = lintsSchema.safeParse(manifest.lints).data?.rust;
  return { ...manifest, lints: { rust: { dead_code: "allow", ...rust } } };
}
