import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { type SandboxLimits, type SandboxPlan, WORK } from "./sandbox.ts";
import type { Limit } from "./shell.ts";

/** A file system in memory that commands may write to. */
export interface Volume {
  readonly target: string;
  readonly bytes: number;
}

const PAGE_BYTES = 4096;
/** What the kernel spends on a file, even an empty one. */
const INODE_BYTES = 1024;

/** They are apart so that a /tmp full of build output leaves room for the answer. */
export function volumesOf({ files, limits }: SandboxPlan): Volume[] {
  const share = (sixteenths: number) => Math.ceil((limits.diskMb * 2 ** 20 * sixteenths) / 16);
  const given = [...files.values()].reduce((sum, { length }) => sum + length + 2 * PAGE_BYTES, 0);
  return [
    { target: WORK, bytes: share(3) + given },
    { target: "/tmp", bytes: share(12) },
    { target: "/dev/shm", bytes: share(1) },
  ];
}

/** A process, or the whole sandbox, may end while it is looked at. */
export function unlessGone<T>(look: () => T, otherwise: T): T {
  try {
    return look();
  } catch {
    return otherwise;
  }
}

function usedBytes(folder: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(folder);
  return Math.max((blocks - bfree) * bsize, (files - ffree) * INODE_BYTES);
}

function sumOf(fields: RegExp, texts: readonly string[]): number {
  return texts.flatMap((text) => [...text.matchAll(fields)]).reduce((sum, [, n]) => sum + Number(n), 0);
}

const RESIDENT_KB = /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm;
const PROPORTIONAL_KB = /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm;

function passedByProcesses(proc: string, limits: SandboxLimits): Limit | undefined {
  const pids = unlessGone(() => readdirSync(proc), []).filter((name) => /^\d+$/.test(name) && name !== "1");
  if (pids.length > limits.processes) return "processes";
  const read = (pid: string, file: string) =>
    unlessGone(() => readFileSync(`${proc}/${pid}/${file}`, "utf8"), "");
  const statuses = pids.map((pid) => read(pid, "status"));
  if (sumOf(/^Threads:\s+(\d+)/gm, statuses) > limits.processes) return "processes";
  const limitKb = limits.memoryMb * 1024;
  if (sumOf(RESIDENT_KB, statuses) <= limitKb) return undefined;
  // That counts a page once for each process that shares it. The exact figure is slower to get.
  const exact = pids.map((pid) => {
    const rollup = read(pid, "smaps_rollup");
    return rollup.includes("Pss_Anon")
      ? sumOf(PROPORTIONAL_KB, [rollup])
      : sumOf(RESIDENT_KB, [read(pid, "status")]);
  });
  return exact.reduce((sum, kb) => sum + kb, 0) > limitKb ? "memory" : undefined;
}

/** Measures one command from outside, through the sandbox's `root` as the host sees it. */
export function watchUsage(root: string, volumes: readonly Volume[], limits: SandboxLimits) {
  const measure = () => volumes.map(({ target }) => unlessGone(() => usedBytes(root + target), 0));
  const least = measure();
  // A volume that was full already is not this command's doing, and it may be about to make room.
  const hasFilled = (used: number, at: number) => {
    least[at] = Math.min(least[at] ?? 0, used);
    return used >= (volumes[at]?.bytes ?? 0) && used > least[at];
  };
  return (): Limit | undefined =>
    passedByProcesses(`${root}/proc`, limits) ?? (measure().some(hasFilled) ? "disk" : undefined);
}
