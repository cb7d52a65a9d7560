import { existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cachedFolder, cacheRoot } from "../platform/cache.ts";
import { digestOfJson, sha256 } from "../platform/digest.ts";
import { shellWord } from "../platform/shell-word.ts";
import type { CommandResult, Sandbox } from "../sandbox/sandbox.ts";
import { fromFirstError } from "./cargo.ts";
import { type Crate, digestOfCrate } from "./crate.ts";
import { readLockFile } from "./lock-file.ts";
import { LOCK_FILE, readManifest, rootsOf } from "./manifest.ts";
import { sourceFiles } from "./modules.ts";
import { compilerKey } from "./toolchain.ts";
import { openWorkspace, UnresolvableError, type WorkspaceOptions, withResolvedLock } from "./workspace.ts";

const LIMITS = { timeoutMs: 60 * 60_000, maxOutputBytes: 4 * 2 ** 20 };
const ARCHIVE = "target.tar";
const MAX_ARCHIVE_BYTES = 2 ** 30;

export interface FirstBuild {
  /** The caller closes it. */
  readonly sandbox: Sandbox;
  readonly result: CommandResult;
}

/**
 * All that decides how the dependencies build, or can run while they do: everything but the crate's own
 * library and programs. So twins and mutants share a key, and no crate's code can reach another's output.
 */
function keyOf(crate: Crate, { backend, toolchain }: WorkspaceOptions): string {
  const { buildScript } = rootsOf(readManifest(crate.files, "the crate"), crate.files);
  const running = sourceFiles(crate.files, buildScript ? [buildScript] : []).map(({ file }) => file);
  const isPackaged = (file: string) =>
    [...crate.files.keys()].some(
      (other) => other.endsWith("/Cargo.toml") && file.startsWith(`${path.posix.dirname(other)}/`),
    );
  const deciding = [...crate.files].filter(
    ([file]) => !file.endsWith(".rs") || running.includes(file) || isPackaged(file),
  );
  return digestOfJson([
    compilerKey(toolchain),
    backend,
    digestOfCrate({ ...crate, files: new Map(deciding) }),
  ]);
}

/** Leaves out the crate's own output, so that cargo compiles it again. */
async function saveTarget(sandbox: Sandbox, name: string, draft: string): Promise<void> {
  const crateName = name.replaceAll("-", "_");
  const own = [
    `*/.fingerprint/${name}-????????????????`,
    `*/deps/lib${crateName}-*`,
    `*/deps/${crateName}-*`,
    "*/incremental",
    "./units",
  ];
  const excluded = own.map((pattern) => shellWord(`--exclude=${pattern}`)).join(" ");
  const { exitCode } = await sandbox.run(
    `tar -cf ../${ARCHIVE} --format=posix ${excluded} -C "$CARGO_TARGET_DIR" .`,
    LIMITS,
  );
  const archive = await sandbox.read(`../${ARCHIVE}`, MAX_ARCHIVE_BYTES);
  await sandbox.run(`rm -f ../${ARCHIVE}`, LIMITS);
  // Without an archive, each crate simply builds its own.
  if (exitCode === 0 && archive.kind === "file") writeFileSync(path.join(draft, ARCHIVE), archive.content);
}

/**
 * Opens a workspace and runs the cargo command that first builds the crate there. The dependencies are
 * built once and kept in the cache. Not for an agent's sandbox, which gets no output of another build.
 */
export async function firstBuild(
  given: Crate,
  script: string,
  options: WorkspaceOptions & { readonly signal?: AbortSignal },
): Promise<FirstBuild> {
  const crate = await withResolvedLock(given, options.toolchain);
  const build = async (cached?: string): Promise<FirstBuild> => {
    const isWarm = cached !== undefined && existsSync(path.join(cached, ARCHIVE));
    const sandbox = await openWorkspace(crate, {
      ...options,
      mounts: [...(options.mounts ?? []), ...(isWarm ? [{ source: cached, target: "/built" }] : [])],
    });
    const restore = `mkdir -p "$CARGO_TARGET_DIR" && tar -xf "$CARGO_TARGET_DIR/../../built/${ARCHIVE}" --no-same-owner -C "$CARGO_TARGET_DIR"\n`;
    try {
      return {
        sandbox,
        result: await sandbox.run((isWarm ? restore : "") + script, { ...LIMITS, signal: options.signal }),
      };
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  };
  const lock = readLockFile(crate.files.get(LOCK_FILE) ?? Buffer.of(), LOCK_FILE);
  // Without a sandbox each build has other paths, and cargo would trust nothing that it found.
  if (lock.package.length <= 1 || options.backend === "none") return build();

  const family = path.join("built", keyOf(crate, options));
  let own: FirstBuild | undefined;
  const cached = await cachedFolder(family, sha256(script), async (draft) => {
    // What another command built is a head start: `check` and `build` share the build dependencies.
    const relative = readdirSync(path.join(cacheRoot(), family)).find((name) => !name.startsWith("."));
    own = await build(relative && path.join(cacheRoot(), family, relative));
    if (own.result.exitCode !== 0) throw new Error("nothing to keep");
    await saveTarget(own.sandbox, readManifest(crate.files, "the crate").package.name, draft);
  }).catch(() => undefined);
  return own ?? build(cached);
}

export interface Check {
  readonly builds: boolean;
  /** What cargo said, from its first error on. Empty if the crate builds. */
  readonly errors: string;
}

/** Runs `cargo check`. A failure is not cached, since installing a system library may mend it. */
export async function checkCrate(
  crate: Crate,
  options: WorkspaceOptions & { readonly signal?: AbortSignal },
): Promise<Check> {
  const key = digestOfJson([compilerKey(options.toolchain), options.backend, digestOfCrate(crate)]);
  if (existsSync(path.join(cacheRoot(), "checks", key))) return { builds: true, errors: "" };
  try {
    const { sandbox, result } = await firstBuild(crate, "cargo check --quiet", options);
    await sandbox.close();
    if (result.stoppedBy)
      return { builds: false, errors: `cargo check was stopped by the limit on ${result.stoppedBy}.` };
    if (result.exitCode !== 0) return { builds: false, errors: fromFirstError(result.stderr) };
  } catch (error) {
    if (error instanceof UnresolvableError) return { builds: false, errors: error.message };
    throw error;
  }
  await cachedFolder("checks", key, async () => undefined);
  return { builds: true, errors: "" };
}
