/* The packages that a user's crate is built with: itself, and all that it reaches by path. */

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { InputError, isInside } from "../../platform/index.ts";
import {
  CargoError,
  type CargoWorkspace,
  CRATE_FOLDER,
  DEPENDENCIES_FOLDER,
  dependencyPaths,
  dependencyTables,
  dropDevDependencies,
  findWorkspace,
  inheritsFromWorkspace,
  inlineInherited,
  listDependencies,
  listPathDependencies,
  MANIFEST,
  type Manifest,
  readManifest,
  type Toolchain,
  withRootSettings,
} from "../../rust/index.ts";

export interface PackageOptions {
  readonly toolchain: Toolchain;
  /** Leaves out the dev-dependencies, and the members that only a workspace's root names. */
  readonly withoutTests?: boolean;
}

export interface UserPackage {
  readonly folder: string;
  readonly manifest: Manifest;
  /** The manifest as it was written. */
  readonly written: Manifest;
}

const loadManifest = (folder: string) =>
  readManifest(new Map([[MANIFEST, readFileSync(path.join(folder, MANIFEST))]]), folder);

function refuseWorkspace(folder: string, error: unknown): never {
  if (!(error instanceof CargoError)) throw error;
  throw new InputError(`Cargo cannot load ${folder} with its workspace:\n${error.report}`);
}

/** Nothing for a crate that needs no workspace and that cargo cannot place in one. */
export async function locateWorkspace(name: string, home: string, toolchain: Toolchain) {
  const workspace = await findWorkspace(home, toolchain).catch((error: unknown) => {
    const isVirtual = !/^\s*\[package\]/m.test(readFileSync(path.join(home, MANIFEST), "utf8"));
    if (!(error instanceof CargoError) || isVirtual || inheritsFromWorkspace(loadManifest(home)))
      refuseWorkspace(name, error);
    return undefined;
  });
  if (workspace?.folder !== home || workspace.root.package) return workspace;
  const members = workspace.members.map(
    ({ folder }) => `\n  ${path.join(name, path.relative(home, folder))}`,
  );
  throw new InputError(
    `${name} is a workspace, not a crate. Name the folder of one of its members:${members.sort().join("")}`,
  );
}

/** The crate, then each package that it reaches by path, with manifests that inherit nothing. */
export async function findPackages(
  home: string,
  workspace: CargoWorkspace | undefined,
  options: PackageOptions,
): Promise<UserPackage[]> {
  const isRoot = workspace?.folder === home;
  const members = isRoot && !options.withoutTests ? workspace.members.map(({ folder }) => folder) : [];
  const folders = new Set([home, ...members]);
  const packages: UserPackage[] = [];
  for (const folder of folders) {
    const written = loadManifest(folder);
    let manifest = structuredClone(written);
    if (inheritsFromWorkspace(written)) {
      const own = workspace?.members.some((member) => member.folder === folder)
        ? workspace
        : await findWorkspace(folder, options.toolchain).catch((error) => refuseWorkspace(folder, error));
      manifest = inlineInherited(written, folder, own);
    }
    // A sample has no `[workspace]`, so a root's resolver has to move to its package too.
    const movesSettings =
      !isRoot || (options.withoutTests && workspace.root.workspace?.resolver !== undefined);
    if (folder === home && workspace && movesSettings) manifest = withRootSettings(manifest, home, workspace);
    // Cargo reads these from no dependency, so the packages that they name need not come along.
    const isMember = folder === home || (members.includes(folder) && isInside(home, folder));
    if (!isMember || options.withoutTests) dropDevDependenciesAndTheirFeatures(manifest);
    if (!isInside(home, folder)) {
      for (const key of ["workspace", "patch", "replace", "profile"]) delete manifest[key];
      delete manifest.package.workspace;
    }
    for (const dependency of listPathDependencies(manifest)) {
      const target = path.resolve(folder, dependency.path);
      if (!existsSync(path.join(target, MANIFEST)))
        throw new InputError(
          `The path "${dependency.path}" in ${path.join(folder, MANIFEST)} ${existsSync(target) ? `has no ${MANIFEST}` : "does not exist"}.`,
        );
      folders.add(target);
    }
    packages.push({ folder, manifest, written });
  }
  return packages;
}

function dropDevDependenciesAndTheirFeatures(manifest: Manifest): void {
  const dropped = new Set(dependencyTables(manifest).flatMap(Object.keys));
  dropDevDependencies(manifest);
  for (const [name] of listDependencies(manifest)) dropped.delete(name);
  for (const [feature, entries] of Object.entries(manifest.features ?? {}))
    manifest.features = {
      ...manifest.features,
      [feature]: entries.filter((entry) => !dropped.has(/^(.*?)\??\//.exec(entry)?.[1] ?? "")),
    };
}

export const isNeighbour = (place: string) => place.startsWith("../");

/**
 * By folder, where each package lies in the sandbox, from the crate's. Those outside it become its neighbours.
 * One that uses the crate goes inside it, where the renames see which names it needs.
 */
export function placePackages(home: string, packages: readonly UserPackage[]): Map<string, string> {
  const places = new Map<string, string>();
  const taken = new Set([`../${path.basename(CRATE_FOLDER)}`]);
  const isTaken = (place: string) =>
    taken.has(place) || (!isNeighbour(place) && existsSync(path.join(home, place)));
  for (const { folder, manifest } of packages) {
    const usesCrate = dependencyPaths(manifest).some((written) => path.resolve(folder, written) === home);
    let place = path.posix.join(usesCrate ? DEPENDENCIES_FOLDER : "..", path.basename(folder));
    while (isTaken(place)) place += "_";
    taken.add(place);
    places.set(folder, isInside(home, folder) ? path.relative(home, folder) || "." : place);
  }
  return places;
}
