import PQueue from "p-queue";
import { activeNow, type Files, shellWord } from "../../platform/index.ts";
import { WATCH_RULES } from "../limits/usage.ts";
import {
  type CommandOptions,
  type CommandResult,
  type FileResult,
  MAX_OUTPUT_BYTES,
  type Sandbox,
  type SandboxPlan,
} from "../sandbox.ts";
import { KILLED, wasKilled } from "./kills.ts";
import type { OutputStream } from "./output.ts";

/** The limits that a back end keeps. Time is kept here. */
export type ResourceLimit = Exclude<NonNullable<CommandResult["stoppedBy"]>, "time">;

/** How a command ended. */
export interface Exit {
  readonly code: number;
  readonly passed?: ResourceLimit;
  /** Why no command can run any more. */
  readonly lost?: string;
  /** The kernel killed for lack of memory meanwhile, and not by the sandbox's limit. */
  readonly hostRanOutOfMemory?: boolean;
}

/** What a back end supplies to make a `Sandbox`. */
export interface Shell {
  readonly folder: string;
  readonly tree: {
    read(file: string, maxBytes: number): FileResult | Promise<FileResult>;
    write(files: Files): void | Promise<void>;
    /** Absent where `execute` does it. */
    restoreFolder?(): void;
  };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  /**
   * Evaluates `launcher` in a bash whose `$script` is `script`. It settles once nothing that it started
   * is left.
   */
  execute(launcher: string, script: string): Promise<Exit>;
  /** Kills the running command. Called again and again until `execute` settles. */
  stop(): void;
  close(): Promise<void>;
}

const TIMEOUT_MS = 300_000;

/** Linux refuses an argument of 128 KiB. */
const MAX_ARGUMENT_BYTES = 100_000;

/** Node passes on the descriptors that it inherited itself, and they may lead anywhere. */
export function closeInherited(kept = 0): string {
  return `for fd in /dev/fd/*; do fd=\${fd##*/}; ((fd > 2 && fd != ${kept})) && eval "exec $fd>&-"; done`;
}

/** If the host runs out of memory, the kernel takes a command and not mizan. */
export const RAISE_OOM_SCORE = "echo 1000 2>/dev/null >/proc/self/oom_score_adj";

export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";

/** The environment that every back end gives. `root` is the place of the sandbox's own folders. */
export function baseEnv(root: string, systemPath: string, own: Readonly<Record<string, string>> = {}) {
  const temporary = `${root}/tmp`;
  const PATH = own.PATH ? `${own.PATH}:${systemPath}` : systemPath;
  return { HOME: temporary, TMPDIR: temporary, USER: "user", LANG: "C.UTF-8", TERM: "dumb", ...own, PATH };
}

function buildLauncher(folder: string, script: string, env: CommandOptions["env"] = {}): string {
  const exports = Object.entries(env).map(([name, value]) => {
    if (`${name}${value}`.includes("\0")) throw new RangeError(`the variable ${name} holds a NUL byte`);
    return `export ${shellWord(`${name}=${value}`)}`;
  });
  const start =
    Buffer.byteLength(script) <= MAX_ARGUMENT_BYTES
      ? `exec bash -c -- "$script" bash`
      : `exec bash -c 'eval "$(cat <&3)" 3<&-' bash 3< <(printf %s "$script")`;
  return ["ulimit -c 0", `cd ${shellWord(folder)}`, ...exports, start].join("\n");
}

function notRun(exitCode: number, reason: string): CommandResult {
  return { exitCode, stdout: "", stderr: `${reason}\n`, truncated: false };
}

async function runScript(shell: Shell, script: string, options: CommandOptions, closed: AbortSignal) {
  const { timeoutMs = TIMEOUT_MS, maxOutputBytes = MAX_OUTPUT_BYTES, env, signal } = options;
  closed.throwIfAborted();
  signal?.throwIfAborted();
  if (script.includes("\0")) return notRun(126, "bash: a command cannot hold a NUL byte");
  const launcher = buildLauncher(shell.folder, script, env);
  shell.tree.restoreFolder?.();
  const stdout = shell.stdout.collect(maxOutputBytes);
  const stderr = shell.stderr.collect(maxOutputBytes);
  const deadline = activeNow() + timeoutMs;
  const { isTimeUp = () => activeNow() >= deadline } = options;
  let isLate = false;
  const timer = setInterval(() => {
    isLate ||= isTimeUp();
    if (isLate || signal?.aborted) shell.stop();
  }, WATCH_RULES.everyMs);
  const exit = await shell.execute(launcher, script).finally(() => {
    clearInterval(timer);
    closed.throwIfAborted();
  });
  shell.stdout.drain();
  shell.stderr.drain();
  signal?.throwIfAborted();
  // While mizan was busy, the command may have ended by itself. Then it was not killed.
  const stoppedBy = exit.passed ?? (isLate && exit.code === KILLED ? "time" : undefined);
  const result: CommandResult = {
    exitCode: stoppedBy ? KILLED : exit.code,
    stdout: stdout.text(),
    stderr: stderr.text() + (exit.lost ? `${exit.lost}\n` : ""),
    truncated: stdout.truncated || stderr.truncated,
    ...(stoppedBy && { stoppedBy }),
  };
  if (exit.hostRanOutOfMemory && wasKilled(result))
    throw new Error("a command was killed because the host ran out of memory");
  return result;
}

export function sandboxOver(shell: Shell, commandQueue?: SandboxPlan["commandQueue"]): Sandbox {
  const closed = new AbortController();
  let closing: Promise<void> | undefined;
  const queue = new PQueue({ concurrency: 1 });
  const inTurn = <T>(act: () => T | Promise<T>): Promise<T> => {
    const result = queue.add(async () => {
      closed.signal.throwIfAborted();
      return act();
    });
    // A call that a plugin did not wait for must not end the process.
    result.catch(() => {});
    return result;
  };
  return {
    folder: shell.folder,
    run(script, options = {}) {
      const command = () => runScript(shell, script, options, closed.signal);
      return inTurn(() => commandQueue?.add(command) ?? command());
    },
    write: (files) => inTurn(() => shell.tree.write(files)),
    read: (file, maxBytes) => inTurn(() => shell.tree.read(file, maxBytes)),
    close() {
      closed.abort(new Error("the sandbox is closed"));
      closing ??= shell.close().finally(() => {
        shell.stdout.close();
        shell.stderr.close();
      });
      return closing;
    },
  };
}
