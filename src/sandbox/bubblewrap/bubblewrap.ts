import { spawn } from "node:child_process";
import { closeSync, openSync, unlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { z } from "zod";
import { activeNow, findErrorCode, findProgram, writeFiles } from "../../platform/index.ts";
import { JOIN_FD, SandboxCgroup } from "../limits/cgroup.ts";
import type { CgroupSource } from "../limits/cgroup-sources.ts";
import { planVolumes, type Volume, WATCH_RULES } from "../limits/usage.ts";
import { startWatch, type Watch } from "../limits/watcher.ts";
import { type SandboxPlan, WORK } from "../sandbox.ts";
import { KILLED, KILLED_FROM_OUTSIDE, observeHostMemory } from "../shell/kills.ts";
import { OutputPipe } from "../shell/output.ts";
import { baseEnv, type Exit, RAISE_OOM_SCORE, type Shell, SYSTEM_PATH } from "../shell/shell.ts";
import { UntrustedTree } from "../shell/untrusted-tree.ts";
import { isolationFlags, TEXT_FILES } from "./isolation.ts";
import { buildSeccompFilter } from "./seccomp.ts";
import { encodeRequest, FIFOS, READY, supervisorScript } from "./supervisor.ts";

/** A copy of bash that can be run but not read, which makes the kernel refuse to trace it. */
const INIT = "/init";
const [INFO_FD, INIT_FD, FIRST_TEXT_FD] = [3, 4, 5];
const SECCOMP_FILTER = buildSeccompFilter(process.arch);
/** What bubblewrap reads from the descriptors from `FIRST_TEXT_FD` on. */
const PIPED = [...TEXT_FILES.map(([, content]) => content), ...(SECCOMP_FILTER ? [SECCOMP_FILTER] : [])];
const infoSchema = z.object({ "child-pid": z.int() });
const STOP_WITHIN_MS = 10_000;
const LOST = { code: KILLED, lost: "A command broke this sandbox's shell, so no more commands can run." };

/**
 * Root owns the host's /dev/null and its like even without capabilities, so a command could change
 * their modes. In a mount namespace of our own they are made read-only first.
 */
function preamble(): string[] {
  if (process.getuid?.() !== 0) return ["/bin/sh", "-c", `${RAISE_OOM_SCORE}; exec "$@"`, "sh"];
  const script = `${RAISE_OOM_SCORE}; mount -o remount,bind,ro /dev && exec "$@"`;
  return ["unshare", "--map-root-user", "--mount", "/bin/sh", "-c", script, "sh"];
}

let offered: Promise<ReadonlySet<string>> | undefined;

async function commandLine(
  plan: SandboxPlan,
  volumes: readonly Volume[],
  cgroup?: SandboxCgroup,
): Promise<string[]> {
  const bwrap = findProgram("bwrap") ?? "bwrap";
  offered ??= execa(bwrap, ["--help"]).then(({ stdout }) => new Set(stdout.match(/--[\w-]+/g)));
  const env = Object.entries(baseEnv("", SYSTEM_PATH, plan.env?.("")));
  return [
    ...(cgroup?.launcher ?? []),
    ...preamble(),
    ...[bwrap, ...isolationFlags(plan, volumes, await offered)],
    ...TEXT_FILES.flatMap(([file], at) => ["--file", String(FIRST_TEXT_FD + at), file]),
    ...(SECCOMP_FILTER ? ["--seccomp", String(FIRST_TEXT_FD + TEXT_FILES.length)] : []),
    ...["--perms", "0111", "--file", String(INIT_FD), INIT, "--remount-ro", "/"],
    ...["--clearenv", ...env.flatMap((variable) => ["--setenv", ...variable])],
    ...["--info-fd", String(INFO_FD), "--as-pid-1"],
    ...[INIT, "--norc", "-c", supervisorScript(plan.limits.processes, cgroup && JOIN_FD), "bash"],
  ];
}

/** Starts bubblewrap, and resolves when the supervisor waits for its first request. */
async function start([program = "", ...args]: readonly string[]) {
  const { PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = process.env;
  const bash = openSync("/bin/bash", "r");
  const child = spawn(program, args, {
    cwd: "/",
    // By the last two, systemd-run finds the user's systemd.
    env: { PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS },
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
  const pid = infoSchema.parse(JSON.parse((await info) ?? ""))["child-pid"];
  const kill = () => {
    try {
      if (child.exitCode === null && child.signalCode === null) process.kill(pid, "SIGKILL");
    } catch (error) {
      if (findErrorCode(error) !== "ESRCH") throw error;
    }
  };
  return { pid, exitCode, kill, nextLine, requests: stream(0) };
}

type Supervisor = Awaited<ReturnType<typeof start>>;

function createShell(
  supervisor: Supervisor,
  plan: SandboxPlan,
  volumes: readonly Volume[],
  cgroup?: SandboxCgroup,
): Shell {
  const { pid } = supervisor;
  const { limits } = plan;
  cgroup?.setLimits(pid, limits, volumes);
  const root = `/proc/${pid}/root`;
  writeFiles(root + WORK, plan.files);
  const [stdout, stderr] = [new OutputPipe(root + FIFOS[0]), new OutputPipe(root + FIFOS[1])];
  for (const fifo of FIFOS) unlinkSync(root + fifo);
  // Held open, the files stay readable even if the sandbox dies.
  const work = openSync(root + WORK, "r");
  let wasGivenUp = false;
  let giveUpAt: number | undefined;
  let watch: Watch | undefined;

  /** Gives nothing if the supervisor was killed. */
  async function request(launcher: string, script: string): Promise<Exit | undefined> {
    supervisor.requests.write(encodeRequest(launcher, script));
    const status = await supervisor.nextLine();
    if (status !== undefined) return { code: Number(status) };
    const exitCode = await supervisor.exitCode;
    return exitCode === null || (exitCode === KILLED && !wasGivenUp) ? undefined : LOST;
  }

  return {
    folder: `${WORK}/${plan.folder}`,
    tree: new UntrustedTree(`/proc/self/fd/${work}/`, plan.folder),
    stdout,
    stderr,
    async execute(launcher, script) {
      giveUpAt = undefined;
      const askKernel = cgroup?.observe() ?? observeHostMemory();
      watch = await startWatch({ pid, limits, volumes, rules: WATCH_RULES }, supervisor.kill);
      const { stop, end } = watch;
      // The kernel only refuses a new process, and the command would go on without it.
      const refusals = cgroup && setInterval(() => askKernel().passed && stop(), WATCH_RULES.everyMs);
      const exit = await request(launcher, script).finally(() => clearInterval(refusals));
      watch = undefined;
      const passed = await end();
      if (!exit) throw new Error(`the sandbox was ${KILLED_FROM_OUTSIDE}`);
      return { ...exit, ...askKernel(), ...(passed && { passed }) };
    },
    stop() {
      if (!watch) return;
      giveUpAt ??= activeNow() + STOP_WITHIN_MS;
      wasGivenUp ||= activeNow() > giveUpAt;
      if (wasGivenUp) supervisor.kill();
      else watch.stop();
    },
    async close() {
      supervisor.kill();
      await supervisor.exitCode;
      closeSync(work);
      cgroup?.remove();
    },
  };
}

/** Without a source of cgroups, the watcher alone keeps the limits. */
export async function openBubblewrap(plan: SandboxPlan, source?: CgroupSource): Promise<Shell> {
  const volumes = planVolumes(plan);
  const cgroup = source && new SandboxCgroup(source);
  let supervisor: Supervisor | undefined;
  try {
    supervisor = await start(await commandLine(plan, volumes, cgroup));
    return createShell(supervisor, plan, volumes, cgroup);
  } catch (error) {
    supervisor?.kill();
    await supervisor?.exitCode;
    cgroup?.remove();
    throw error;
  }
}
