import { readdirSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import path from "node:path";
import {
  type Backend,
  DEFAULT_SANDBOX_LIMITS,
  type Mount,
  openSandbox,
  type Sandbox,
  type SandboxLimits,
  type SandboxPlan,
} from "../../sandbox/index.ts";
import { CRATE_FOLDER, type Crate, standalone } from "../package/crate.ts";
import {
  treeForCargo,
  UnresolvableError,
  vendoredMounts,
  withResolvedLock,
} from "../package/dependencies.ts";
import { SANDBOX_TOOLCHAIN, type Toolchain } from "./toolchain.ts";

export interface WorkspaceOptions extends Pick<SandboxPlan, "commandQueue"> {
  readonly backend: Backend;
  readonly toolchain: Toolchain;
  readonly limits?: SandboxLimits;
  /** Beside the toolchain and the dependencies. */
  readonly mounts?: readonly Mount[];
}

/** A folder that is mounted here is on the PATH. */
export const TOOLS_FOLDER = "/opt/tools";

/** A job for each core of a large machine would pass the limits on memory and threads. */
const MAX_JOBS = 4;

/** A distribution's toolchain is in view already, and its links work only where it is. */
function isOfSystem({ sysroot }: Toolchain): boolean {
  return /^\/usr(\/local)?($|\/lib)/.test(sysroot);
}

/** Not the whole sysroot, which may be a prefix such as ~/.local or a conda environment. */
function toolchainMounts({ sysroot }: Toolchain): Mount[] {
  return readdirSync(sysroot)
    .filter((name) => /^(bin|lib|lib64|libexec|.*-conda-linux-gnu)$/.test(name))
    .map((name) => ({ source: path.join(sysroot, name), target: `${SANDBOX_TOOLCHAIN}/${name}` }));
}

/** What `openWorkspace` opens. */
export async function planWorkspace(crate: Crate, options: WorkspaceOptions): Promise<SandboxPlan> {
  const { backend, toolchain, limits = DEFAULT_SANDBOX_LIMITS } = options;
  // Otherwise results and caches would name a compiler that did not run.
  if ((backend === "container") !== (toolchain.image !== undefined))
    throw new RangeError(`the toolchain is not that of the sandbox "${backend}"; toolchainFor gives it`);
  const resolved = await withResolvedLock(crate, toolchain).catch((error: unknown) => {
    if (!(error instanceof UnresolvableError)) throw error;
  });
  const inPlace = backend === "none" || (backend === "bubblewrap" && isOfSystem(toolchain));
  const jobs = String(Math.min(MAX_JOBS, availableParallelism()));
  const hasTools = options.mounts?.some(({ target }) => target === TOOLS_FOLDER);
  return {
    files: treeForCargo(resolved ?? crate),
    folder: CRATE_FOLDER,
    limits,
    commandQueue: options.commandQueue,
    mounts: [
      ...(inPlace || toolchain.image ? [] : toolchainMounts(toolchain)),
      ...(await vendoredMounts(resolved ?? standalone(new Map()), toolchain)),
      ...(options.mounts ?? []),
    ],
    hidden: [
      process.env.CARGO_HOME || path.join(homedir(), ".cargo"),
      "/usr/local/cargo",
      "/usr/share/cargo/registry",
    ],
    env: (root) => ({
      ...toolchain.env,
      PATH: `${inPlace ? toolchain.sysroot : SANDBOX_TOOLCHAIN}/bin${hasTools ? `:${root}${TOOLS_FOLDER}` : ""}`,
      CARGO_HOME: `${root}/tmp/.cargo-home`,
      CARGO_TARGET_DIR: `${root}/tmp/target`,
      CARGO_NET_OFFLINE: "true",
      CARGO_BUILD_JOBS: jobs,
      RUST_TEST_THREADS: jobs,
    }),
  };
}

/**
 * A sandbox that starts in the crate's folder, where cargo works offline on the crate's dependencies.
 * A crate that is too broken to resolve opens without any. A failed download rejects.
 */
export async function openWorkspace(crate: Crate, options: WorkspaceOptions): Promise<Sandbox> {
  return openSandbox(options.backend, await planWorkspace(crate, options));
}
