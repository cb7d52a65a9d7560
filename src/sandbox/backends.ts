import { existsSync, readFileSync } from "node:fs";
import { describeError, findProgram, installCommand, MissingToolError, memoize } from "../platform/index.ts";
import { openBubblewrap } from "./bubblewrap/bubblewrap.ts";
import { type CgroupSource, COMMANDS_CGROUP, listCgroupSources } from "./limits/cgroup-sources.ts";
import { type Backend, DEFAULT_SANDBOX_LIMITS, type Sandbox, type SandboxPlan } from "./sandbox.ts";
import { type Shell, sandboxOver } from "./shell/shell.ts";
import { openUnconfined } from "./unconfined.ts";

const OPENERS: Record<Backend, (plan: SandboxPlan) => Promise<Shell>> = {
  bubblewrap: async (plan) => openBubblewrap(plan, (await chooseCgroupSource()).source),
  container: async (plan) => (await import("./container/container.ts")).openContainer(plan),
  none: openUnconfined,
};

export async function openSandbox(backend: Backend, plan: SandboxPlan): Promise<Sandbox> {
  return sandboxOver(await OPENERS[backend](plan), plan.commandQueue);
}

const EMPTY_PLAN = { files: new Map(), folder: "probe", limits: DEFAULT_SANDBOX_LIMITS };

/** What a script prints in an empty sandbox. Rejects if it fails. */
export async function runOnce(backend: Backend, script: string): Promise<string> {
  return runAndClose(await openSandbox(backend, EMPTY_PLAN), script);
}

async function runAndClose(sandbox: Sandbox, script: string): Promise<string> {
  const { exitCode, stdout, stderr } = await sandbox
    .run(script, { timeoutMs: 60_000 })
    .finally(() => sandbox.close());
  if (exitCode !== 0) throw new Error(stderr.trim());
  return stdout;
}

interface CgroupChoice {
  readonly source?: CgroupSource;
  /** Why each source that was tried cannot serve. */
  readonly reasons: readonly string[];
}

/** Takes the first source with which a real command ends up in its cgroup. */
const chooseCgroupSource = memoize(async (): Promise<CgroupChoice> => {
  const reasons: string[] = [];
  for (const open of listCgroupSources()) {
    try {
      const source = await open();
      const sandbox = sandboxOver(await openBubblewrap(EMPTY_PLAN, source));
      const joined = await runAndClose(sandbox, "cat /proc/self/cgroup");
      if (joined.includes(`/${COMMANDS_CGROUP}\n`)) return { source, reasons };
      reasons.push("this kernel does not let a command join its cgroup");
    } catch (error) {
      reasons.push(describeError(error).trim());
    }
  }
  return { reasons };
});

/** Says what keeps the limits on memory and processes under bubblewrap. */
export async function describeLimitKeeper(): Promise<string> {
  const { source, reasons } = await chooseCgroupSource();
  return source
    ? `a cgroup v2 ${source.description}, and the watcher`
    : `the watcher alone: ${reasons.join("; ")}`;
}

/** Kernel settings that forbid user namespaces: the value that does, and one that allows them. */
const RESTRICTIONS = [
  ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
] as const;

function suggestRemedy(complaint: string): string {
  if (complaint.includes("Unknown option")) return "Install bubblewrap 0.5 or later.";
  for (const [setting, forbids, allows] of RESTRICTIONS) {
    const file = `/proc/sys/${setting.replace(".", "/")}`;
    if (existsSync(file) && readFileSync(file, "utf8").trim() === forbids) {
      return `This system restricts user namespaces. Allow them with: sudo sysctl -w ${setting}=${allows}`;
    }
  }
  return "It needs user namespaces, which Ubuntu 24.04 and later and most containers restrict: see docs/reference/sandbox.md.";
}

/** Opens a real sandbox, once, and runs a command in it. Gives the problem and its remedy, if there is one. */
export const bubblewrapObstacle = memoize(async (): Promise<string | undefined> => {
  if (process.platform !== "linux") return "bubblewrap runs only on Linux. Elsewhere, use a container.";
  if (!findProgram("bwrap")) return `bubblewrap is not installed. Run: ${installCommand("bubblewrap")}`;
  return runOnce("bubblewrap", "ls").then(
    () => undefined,
    (error: unknown) =>
      `bubblewrap does not work here (${describeError(error)}). ${suggestRemedy(describeError(error))}`,
  );
});

/** The same for a container. */
export const containerObstacle = memoize(() =>
  runOnce("container", "ls").then(
    () => undefined,
    (error: unknown) =>
      error instanceof MissingToolError
        ? error.message
        : `Containers do not work here (${describeError(error)}). MIZAN_CONTAINER_ARGS gives the engine more arguments: see docs/reference/sandbox.md.`,
  ),
);

/**
 * Unasked, the first of bubblewrap and a container that works. `mayGoWithout` is for work that runs only
 * trusted code: compiling the catalog's own releases.
 */
export async function chooseBackend(
  requested: Backend | undefined,
  { mayGoWithout }: { readonly mayGoWithout: boolean },
): Promise<Backend> {
  if (requested === "none") return "none";
  const obstacles: string[] = [];
  for (const backend of requested ? [requested] : (["bubblewrap", "container"] as const)) {
    const obstacle = await (backend === "bubblewrap" ? bubblewrapObstacle() : containerObstacle());
    if (!obstacle) return backend;
    obstacles.push(obstacle);
  }
  if (requested === undefined && mayGoWithout) return "none";
  throw new MissingToolError(
    `This needs a sandbox${requested ? "" : ": bubblewrap or a container"}.\n${obstacles.join("\n")}\n` +
      "Or add --sandbox none, which lets samples and agents do all that you can on this machine.",
  );
}

/** Whether `chooseBackend` gives a container, which does not depend on whose code is run. */
export async function usesContainer(requested: Backend | undefined): Promise<boolean> {
  if (requested === "none" || requested === "bubblewrap") return false;
  return (await chooseBackend(requested, { mayGoWithout: true })) === "container";
}
