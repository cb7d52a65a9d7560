/**
 * Builds a crate's dependencies once for all its twins and mutants. What lies in cargo's target folder is
 * cargo's own business: the folder is archived whole, after `cargo clean --package` took the crate out of it.
 */

import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { cachedFolder, decodeText, findCachedFolder, parseTomlAs, shellWord } from "../../platform/index.ts";
import type { CommandResult, Sandbox } from "../../sandbox/index.ts";
import { type Crate, digestOfCrate } from "../package/crate.ts";
import { withResolvedLock } from "../package/dependencies.ts";
import { type LockFile, readLockFile } from "../package/lock-file.ts";
import { LOCK_FILE, MANIFEST } from "../package/manifest.ts";
import { listBuildScriptFiles, listNestedPackages } from "../package/targets.ts";
import { compilerKey } from "./toolchain.ts";
import { RECORDED_CARGO } from "./units.ts";
import { openWorkspace, type WorkspaceOptions } from "./workspace.ts";

const LIMITS = { timeoutMs: 60 * 60_000, maxOutputBytes: 64 * 2 ** 20 };
const ARCHIVE = "target.tar";
const MAX_ARCHIVE_BYTES = 2 ** 30;

const HOST_TARGET = `--target "$(rustc -vV | sed -n 's/^host: //p')"`;

const packageNameSchema = z.object({ package: z.object({ name: z.string() }) });

/** Half an archive would be worse than none. */
const RESTORE = `mkdir -p "$CARGO_TARGET_DIR"
tar -xf "$CARGO_TARGET_DIR/../../built/${ARCHIVE}" --no-same-owner -C "$CARGO_TARGET_DIR" || rm -rf "$CARGO_TARGET_DIR"
`;

export interface FirstBuild {
  /** The caller closes it. */
  readonly sandbox: Sandbox;
  readonly result: CommandResult;
}

export interface FirstBuildOptions extends WorkspaceOptions {
  readonly signal?: AbortSignal;
  /** The script passes the host as `--target`, so cargo keeps its output apart from that of build scripts. */
  readonly namesTarget?: boolean;
  /** What one of these built is a head start, as `check` and `build` share the build dependencies. */
  readonly relatedScripts?: readonly string[];
}

/**
 * All that decides how the dependencies build, or can run while they do: everything but the crate's own
 * library and programs. So twins and mutants share a key, and no crate's code can reach another's output.
 */
function computeDependencyKey(crate: Crate, { backend, toolchain }: WorkspaceOptions): unknown {
  const [running, packages] = [listBuildScriptFiles(crate.files), listNestedPackages(crate.files)];
  const deciding = [...crate.files].filter(
    ([file]) =>
      !file.endsWith(".rs") || running.includes(file) || packages.some((folder) => file.startsWith(folder)),
  );
  return [compilerKey(toolchain), backend, digestOfCrate({ ...crate, files: new Map(deciding) })];
}

/**
 * The crate's own package, and the path dependencies inside its folder. Any of them may read the crate's
 * sources, and cargo would not notice a change in those, because the files of all samples have one time.
 */
function listInnerPackages({ files }: Crate, lock: LockFile): string[] {
  const declared = [...files]
    .filter(([file]) => path.posix.basename(file) === MANIFEST)
    .map(([, content]) => readPackageName(content));
  return lock.package
    .filter(({ name, source }) => !source && declared.includes(name))
    .map(({ name }) => name);
}

/** A crate's test data may hold manifests that are broken on purpose. */
function readPackageName(manifest: Buffer): string | undefined {
  try {
    return parseTomlAs(packageNameSchema, decodeText(manifest), MANIFEST).package.name;
  } catch {
    return undefined;
  }
}

/** Archives the target folder without what `cargo clean` takes out, so that cargo compiles that again. */
async function saveTarget(sandbox: Sandbox, cleanArgs: string, draft: string): Promise<void> {
  // The clean works on hard links, because this sandbox goes on using its own output.
  const { exitCode, stderr } = await sandbox.run(
    `copy="$CARGO_TARGET_DIR-copy"
cp -al "$CARGO_TARGET_DIR" "$copy" &&
CARGO_TARGET_DIR="$copy" CARGO_BUILD_BUILD_DIR="$copy" cargo clean --quiet ${cleanArgs} &&
tar -cf ../${ARCHIVE} --format=posix -C "$copy" .`,
    LIMITS,
  );
  const archive = await sandbox.read(`../${ARCHIVE}`, MAX_ARCHIVE_BYTES);
  await sandbox.run(`rm -rf ../${ARCHIVE} "$CARGO_TARGET_DIR-copy"`, LIMITS);
  if (exitCode !== 0) throw new Error(stderr);
  // An archive that is too large is left out, and each crate then builds its own dependencies.
  if (archive.kind === "file") writeFileSync(path.join(draft, ARCHIVE), archive.content);
}

/**
 * Opens a workspace and runs the cargo command that first builds the crate there. The dependencies are
 * built once and kept in the cache. Not for an agent's sandbox, which gets no output of another build.
 */
export async function firstBuild(
  given: Crate,
  script: string,
  options: FirstBuildOptions,
): Promise<FirstBuild> {
  const crate = await withResolvedLock(given, options.toolchain);
  const build = async (cached?: string): Promise<FirstBuild> => {
    const isWarm = cached !== undefined && existsSync(path.join(cached, ARCHIVE));
    // With the lock that was just resolved, the workspace would ask cargo again.
    const sandbox = await openWorkspace(given, {
      ...options,
      mounts: [...(options.mounts ?? []), ...(isWarm ? [{ source: cached, target: "/built" }] : [])],
    });
    try {
      return {
        sandbox,
        result: await sandbox.run((isWarm ? RESTORE : "") + script, { ...LIMITS, signal: options.signal }),
      };
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  };
  const lock = readLockFile(crate.files.get(LOCK_FILE) ?? Buffer.of(), LOCK_FILE);
  // Without a sandbox each build has other paths, and cargo would trust nothing that it found.
  if (lock.package.length <= 1 || options.backend === "none") return build();

  const family = computeDependencyKey(crate, options);
  let own: FirstBuild | undefined;
  const cached = await cachedFolder("built", [family, script], async (draft) => {
    const { relatedScripts = Object.values(RECORDED_CARGO) } = options;
    const others = relatedScripts.map((other) => findCachedFolder("built", [family, other]));
    own = await build(others.find(Boolean));
    if (own.result.exitCode !== 0) throw new Error("nothing to keep");
    const packages = listInnerPackages(crate, lock).map((name) => `--package ${shellWord(name)}`);
    await saveTarget(own.sandbox, [...packages, options.namesTarget ? HOST_TARGET : ""].join(" "), draft);
  }).catch(() => undefined);
  return own ?? build(cached);
}
