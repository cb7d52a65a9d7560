import { spawn } from "node:child_process";
import { closeSync, openSync, unlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { z } from "zod";
import { writeFiles } from "../platform/files.ts";
import { findProgram } from "../platform/system-packages.ts";
import { OutputPipe } from "./output.ts";
import { type SandboxPlan, WORK } from "./sandbox.ts";
import { supervisorShield } from "./seccomp.ts";
import { baseEnv, KILLED, type Shell, SYSTEM_PATH, VOLUNTEER } from "./shell.ts";
import { FIFOS, READY, requestOf, STOP_SIGNAL, supervisorScript } from "./supervisor.ts";
import { UntrustedTree } from "./tree.ts";
import { unlessGone, type Volume, volumesOf, watchUsage } from "./usage.ts";
import { TEXT_FILES, wallFlags } from "./walls.ts";

/** A copy of bash that can be run but not read, which makes the kernel refuse to trace it. */
const INIT = "/init";
const [INFO_FD, INIT_FD, FIRST_TEXT_FD] = [3, 4, 5];
const SHIELD = supervisorShield();
/** What bubblewrap reads from the descriptors from `FIRST_TEXT_FD` on. */
const PIPED = [...TEXT_FILES.map(([, content]) => content), ...(SHIELD ? [SHIELD] : [])];
const STOP_WITHIN_MS = 10_000;
const LOST = { lost: "A command broke this sandbox's shell, so no more commands can run." };

/**
 * Root owns the host's /dev/null and its like even without capabilities, so a command could change
 * their modes. In a mount namespace of our own they are made read-only first.
 */
function preamble(): string[] {
  if (process.getuid?.() !== 0) return ["/bin/sh", "-c", `${VOLUNTEER}; exec "$@"`, "sh"];
  const script = `${VOLUNTEER}; mount -o remount,bind,ro /dev && exec "$@"`;
  return ["unshare", "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh"];
}

let offered: Promise<ReadonlySet<string>> | undefined;

async function commandLine(plan: SandboxPlan, volumes: readonly Volume[]): Promise<string[]> {
  const bwrap = findProgram("bwrap") ?? "bwrap";
  offered ??= execa(bwrap, ["--help"]).then(({ stdout }) => new Set(stdout.match(/--[\w-]+/g)));
  const env = Object.entries(baseEnv("", SYSTEM_PATH, plan.env?.("")));
  return [
    ...preamble(),
    ...[bwrap, ...wallFlags(plan, volumes, await offered)],
    ...TEXT_FILES.flatMap(([file], at) => ["--file", String(FIRST_TEXT_FD + at), file]),
    ...(SHIELD ? ["--seccomp", String(FIRST_TEXT_FD + TEXT_FILES.length)] : []),
    ...["--perms", "0111", "--file", String(INIT_FD), INIT, "--remount-ro", "/"],
    ...["--clearenv", ...env.flatMap((variable) => ["--setenv", ...variable])],
    ...["--info-fd", String(INFO_FD), "--as-pid-1"],
    ...[INIT, "--norc", "-c", supervisorScript(plan.limits.processes), "bash"],
  ];
}

/** Starts bubblewrap, and resolves when the supervisor waits for its first request. */
async function start([program = "", ...args]: readonly string[]) {
  const bash = openSync("/bin/bash", "r");
  const child = spawn(program, args, {
    cwd: "/",
    env: { PATH: process.env.PATH },
    // Out of the terminal's reach: on Ctrl-C it is for the run to end its sandboxes.
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe", bash, ...PIPED.map(() => "pipe" as const)],
  });
  closeSync(bash);
  await new Promise((resolve, reject) => child.once("spawn", resolve).on("error", reject));
  const exitCode = new Promise<number | null>((resolve) => child.once("exit", resolve));
  const stream = (fd: number) => (child.stdio[fd] as Duplex).on("error", () => undefined);
  for (const [at, content] of PIPED.entries())
    stream(FIRST_TEXT_FD + at)
      .end(content)
      .resume();
  const [info, complaint] = [INFO_FD, 2].map((fd) => text(stream(fd)).catch(String));
  const lines = createInterface({ input: stream(1) })[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string | undefined> => (await lines.next()).value;
  if ((await nextLine()) !== READY) throw new Error((await complaint)?.trim() || "bubblewrap did not start");
  const pid = z.object({ "child-pid": z.int() }).parse(JSON.parse((await info) ?? ""))["child-pid"];
  const signal = (name: NodeJS.Signals) => {
    if (child.exitCode === null && child.signalCode === null)
      unlessGone(() => process.kill(pid, name), false);
  };
  return { pid, exitCode, signal, nextLine, requests: stream(0) };
}

type Supervisor = Awaited<ReturnType<typeof start>>;

function shellOf(supervisor: Supervisor, plan: SandboxPlan, volumes: readonly Volume[]): Shell {
  const root = `/proc/${supervisor.pid}/root`;
  writeFiles(root + WORK, plan.files);
  const [stdout, stderr] = [new OutputPipe(root + FIFOS[0]), new OutputPipe(root + FIFOS[1])];
  for (const fifo of FIFOS) unlinkSync(root + fifo);
  // Held open, the files stay readable even if the sandbox dies.
  const work = openSync(root + WORK, "r");
  let wasGivenUp = false;
  let giveUpAt: number | undefined;
  return {
    folder: `${WORK}/${plan.folder}`,
    tree: new UntrustedTree(`/proc/self/fd/${work}/`, plan.folder),
    stdout,
    stderr,
    async execute(launcher, script) {
      giveUpAt = undefined;
      supervisor.requests.write(requestOf(launcher, script));
      const status = await supervisor.nextLine();
      if (status !== undefined) return Number(status);
      const exitCode = await supervisor.exitCode;
      if (exitCode === null || (exitCode === KILLED && !wasGivenUp)) {
        throw new Error("the sandbox was killed from outside, perhaps because the host ran out of memory");
      }
      return LOST;
    },
    stop() {
      giveUpAt ??= performance.now() + STOP_WITHIN_MS;
      const givesUp = performance.now() > giveUpAt;
      wasGivenUp ||= givesUp;
      supervisor.signal(givesUp ? "SIGKILL" : STOP_SIGNAL);
    },
    watch: () => watchUsage(root, volumes, plan.limits),
    async close() {
      supervisor.signal("SIGKILL");
      await supervisor.exitCode;
      closeSync(work);
    },
  };
}

export async function openBubblewrap(plan: SandboxPlan): Promise<Shell> {
  const volumes = volumesOf(plan);
  const supervisor = await start(await commandLine(plan, volumes));
  try {
    return shellOf(supervisor, plan, volumes);
  } catch (error) {
    supervisor.signal("SIGKILL");
    throw error;
  }
}
