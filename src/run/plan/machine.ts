import { availableParallelism } from "node:os";
import { isCatalogCrate } from "../../catalog/index.ts";
import { type Crate, chooseToolchain, openWorkspace, type Toolchain } from "../../rust/index.ts";
import {
  type Backend,
  type Concurrency,
  chooseBackend,
  chooseConcurrency,
  type Mount,
  type Sandbox,
  type SandboxLimits,
} from "../../sandbox/index.ts";
import type { AnyTask } from "../../tasks/index.ts";
import type { Plan, RunOptions } from "./plan.ts";

export interface SandboxHost {
  readonly backend: Backend;
  readonly toolchain: Toolchain;
  /** The user's folders. */
  readonly mounts: readonly string[];
  /** Whether a sample is known to build, so that it needs no check. */
  builds(crate: Crate): boolean;
}

/** Undefined when the agents only read. */
export async function chooseRunBackend(
  { lineup, source }: Plan,
  requested?: Backend,
): Promise<Backend | undefined> {
  const entries = [...lineup.entries.values()];
  if (entries.every(({ access }) => access === "reads")) return undefined;
  // The catalog's own code may be compiled unguarded. What an agent types may not be run so.
  const mayGoWithout = source.isTrusted && entries.every(({ access }) => access !== "runs");
  return chooseBackend(requested, { mayGoWithout });
}

export async function findSandboxHost(plan: Plan, options: RunOptions): Promise<SandboxHost | undefined> {
  const backend = await chooseRunBackend(plan, options.sandbox);
  if (!backend) return undefined;
  const { mounts } = plan.settings;
  const builds = (crate: Crate) => plan.source.isTrusted || isCatalogCrate(crate);
  return { backend, toolchain: await chooseToolchain(options), mounts, builds };
}

export function openAttemptSandbox(
  { backend, toolchain, mounts }: Omit<SandboxHost, "builds">,
  crate: Crate,
  limits: SandboxLimits | undefined,
  extraMounts: readonly Mount[] = [],
): Promise<Sandbox> {
  const own = mounts.map((folder) => ({ source: folder, target: folder }));
  return openWorkspace(crate, { backend, toolchain, limits, mounts: [...own, ...extraMounts] });
}

/** With what the task gives its agents, such as `try-witness`. */
export async function openTaskSandbox(
  task: AnyTask,
  machine: Omit<SandboxHost, "builds">,
  crate: Crate,
  limits: SandboxLimits,
  extraMounts: readonly Mount[] = [],
): Promise<Sandbox> {
  const own = (await task.listMounts?.(crate, machine.toolchain)) ?? [];
  return openAttemptSandbox(machine, crate, limits, [...own, ...extraMounts]);
}

const WITH_A_MODEL = 8;

/** A model's attempt mostly waits, and any other keeps a core busy. */
export function defaultConcurrency(
  {
    lineup,
    settings: { limits, entrants },
  }: { lineup: Pick<Plan["lineup"], "entries">; settings: Pick<Plan["settings"], "limits" | "entrants"> },
  freeMb?: number,
): Concurrency {
  const wanted = entrants.some(({ model }) => model) ? WITH_A_MODEL : availableParallelism();
  const onlyReads = [...lineup.entries.values()].every(({ access }) => access === "reads");
  // An attempt's first `cargo check` closes its sandbox before the agent's opens.
  const { concurrency, note } = chooseConcurrency(
    { wanted, sandboxesPerJob: onlyReads ? 0 : 1, limits },
    freeMb,
  );
  return { concurrency, note: note && `${note} Or lower --memory-limit and --disk-limit.` };
}
