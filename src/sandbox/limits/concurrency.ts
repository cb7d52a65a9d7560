import { freemem, totalmem } from "node:os";
import { DEFAULT_SANDBOX_LIMITS, type SandboxLimits } from "../sandbox.ts";
import { findCgroup, readCounter, readKernelFile, withAncestors } from "./cgroup-tree.ts";

/** The names by which cgroup v2 and v1 give a limit, the use, and the cached files among that use. */
const CGROUP_VERSIONS = [
  { controller: "", limits: ["memory.max", "memory.high"], use: "memory.current", prefix: "" },
  { controller: "memory", limits: ["memory.limit_in_bytes"], use: "memory.usage_in_bytes", prefix: "total_" },
];

/** For what mizan itself comes to hold: samples, syntax trees and the compiler's output. */
const OWN_MB = 512;

/** The bytes that each limit on a cgroup, or on one above it, still leaves. The kernel can drop cached files. */
export function listCgroupRoom(cgroups: readonly string[]): number[] {
  return cgroups.flatMap((cgroup) =>
    CGROUP_VERSIONS.flatMap(({ limits, use, prefix }) => {
      const cached = (list: string) => readCounter(cgroup, "memory.stat", `${prefix}${list}_file`);
      const used = Number(readKernelFile(cgroup, use)) - cached("active") - cached("inactive");
      const bounds = limits.map((file) => Number(readKernelFile(cgroup, file))).filter((bytes) => bytes > 0);
      return bounds.map((bytes) => bytes - used);
    }),
  );
}

/** What sandboxes can still take, on this machine and under any cgroup that mizan is in. */
function findFreeMemoryMb(): number {
  // On Linux this is MemAvailable. Elsewhere it leaves out what the system could free, which is most of it.
  const machine = process.platform === "linux" ? freemem() : totalmem();
  const cgroups = CGROUP_VERSIONS.flatMap(({ controller }) => withAncestors(findCgroup("self", controller)));
  return Math.max(0, Math.floor(Math.min(machine, ...listCgroupRoom(cgroups)) / 2 ** 20) - OWN_MB);
}

export interface Workload {
  /** The user's `--concurrency`, which always wins. */
  readonly requested?: number;
  /** How many jobs would run at once if memory were no object. */
  readonly wanted: number;
  /** How many sandboxes one job holds at once. */
  readonly sandboxesPerJob?: number;
  readonly limits?: SandboxLimits;
}

export interface Concurrency {
  readonly concurrency: number;
  /** How many more jobs fit, if their sandboxes run no command meanwhile and so hold only their disks. */
  readonly waiting?: number;
  /** For the user, when memory has decided. */
  readonly note?: string;
}

/** Every pool of jobs that open sandboxes takes its size from here. A sandbox holds its disk in memory too. */
export function chooseConcurrency(
  { requested, wanted, sandboxesPerJob = 1, limits = DEFAULT_SANDBOX_LIMITS }: Workload,
  freeMb = findFreeMemoryMb(),
): Concurrency {
  if (requested) return { concurrency: requested };
  const eachMb = sandboxesPerJob * (limits.memoryMb + limits.diskMb);
  if (wanted * eachMb <= freeMb) return { concurrency: wanted };
  const concurrency = Math.max(1, Math.floor(freeMb / eachMb));
  if (concurrency === wanted) return { concurrency };
  const spareMb = Math.max(0, freeMb - concurrency * eachMb);
  return {
    concurrency,
    waiting: Math.min(wanted - concurrency, Math.floor(spareMb / (sandboxesPerJob * limits.diskMb))),
    note: `Sandboxes run ${concurrency} at a time, since each may hold ${eachMb} MiB and ${freeMb} are free. For more, set --concurrency.`,
  };
}
