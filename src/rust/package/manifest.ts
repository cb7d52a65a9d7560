import path from "node:path";
import { stringify } from "smol-toml";
import { z } from "zod";
import { decodeText, type Files, InputError, parseTomlAs } from "../../platform/index.ts";

const dependencySchema = z.union([
  z.string(),
  z.looseObject({
    version: z.string().optional(),
    package: z.string().optional(),
    path: z.string().optional(),
    optional: z.boolean().optional(),
  }),
]);
export type Dependency = z.infer<typeof dependencySchema>;

const dependencies = z.record(z.string(), dependencySchema).optional();
const platformSchema = z.looseObject({
  dependencies,
  "build-dependencies": dependencies,
  build_dependencies: dependencies,
  "dev-dependencies": dependencies,
  dev_dependencies: dependencies,
});
const targetSchema = z.looseObject({ name: z.string().optional(), path: z.string().optional() });

export const manifestSchema = z.looseObject({
  package: z.looseObject({
    name: z.string(),
    version: z.unknown().optional(),
    edition: z.unknown().optional(),
    build: z.union([z.string(), z.boolean()]).optional(),
  }),
  lib: targetSchema.optional(),
  bin: z.array(targetSchema).optional(),
  features: z.record(z.string(), z.array(z.string())).optional(),
  ...platformSchema.shape,
  target: z.record(z.string(), platformSchema).optional(),
  patch: z.record(z.string(), dependencies).optional(),
  replace: dependencies,
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Every load of a sample reads one. */
const compiledManifest = z.compile(manifestSchema);

export const MANIFEST = "Cargo.toml";
export const LOCK_FILE = "Cargo.lock";

/** `where` names the crate in errors. */
export function readManifest(files: Files, where: string): Manifest {
  const content = files.get(MANIFEST);
  if (!content) throw new InputError(`${where} has no ${MANIFEST}, so it is not a crate.`);
  return parseTomlAs(compiledManifest, decodeText(content), `${where}/${MANIFEST}`);
}

export function formatManifest(manifest: Manifest): Buffer {
  return Buffer.from(stringify(manifest));
}

export const BUILD_TABLES = ["dependencies", "build-dependencies", "build_dependencies"] as const;
export const DEV_TABLES = ["dev-dependencies", "dev_dependencies"] as const;

/** The top level and each `[target.*]`: the places that hold tables of dependencies. */
export function listPlatforms(manifest: Manifest): z.infer<typeof platformSchema>[] {
  return [manifest, ...Object.values(manifest.target ?? {})];
}

export function dropDevDependencies(manifest: Manifest): void {
  for (const platform of listPlatforms(manifest)) for (const table of DEV_TABLES) delete platform[table];
}

/** The dependencies that a build uses, by name, on every platform. */
export function listDependencies(manifest: Manifest): [string, Dependency][] {
  return listPlatforms(manifest).flatMap((platform) =>
    BUILD_TABLES.flatMap((table) => Object.entries(platform[table] ?? {})),
  );
}

export function dependencyTables(manifest: Manifest): Record<string, Dependency>[] {
  return listPlatforms(manifest).flatMap((platform) =>
    [...BUILD_TABLES, ...DEV_TABLES].map((name) => platform[name] ?? {}),
  );
}

/** The manifest's own entries for the dependencies and patches that have a `path`. */
export function listPathDependencies(manifest: Manifest): { path: string }[] {
  return [...dependencyTables(manifest), ...Object.values(manifest.patch ?? {}), manifest.replace]
    .flatMap((table) => Object.values(table ?? {}))
    .filter((entry): entry is { path: string } => typeof entry !== "string" && entry.path !== undefined);
}

/** Every `path` of a dependency or a patch, as written. */
export function dependencyPaths(manifest: Manifest): string[] {
  return listPathDependencies(manifest).map((dependency) => dependency.path);
}

/** The name by which other targets use the library. */
export function libraryName(manifest: Manifest): string {
  return manifest.lib?.name ?? manifest.package.name.replaceAll("-", "_");
}

export interface Roots {
  readonly library?: string;
  readonly binaries: readonly string[];
  readonly buildScript?: string;
}

/** The first file of each target that `cargo build` compiles. */
export function findTargetRoots(manifest: Manifest, files: Files): Roots {
  const present = (file: string) => [path.posix.normalize(file)].find((normal) => files.has(normal));
  const { build } = manifest.package;
  const declared = (manifest.bin ?? []).flatMap((target) =>
    target.path ? (present(target.path) ?? []) : [],
  );
  const discovered = [...files.keys()].filter((file) => /^src\/(main|bin\/[^/]+(\/main)?)\.rs$/.test(file));
  return {
    library: present(manifest.lib?.path ?? "src/lib.rs"),
    binaries: [...new Set([...declared, ...discovered])].sort(),
    buildScript: build === false ? undefined : present(typeof build === "string" ? build : "build.rs"),
  };
}
