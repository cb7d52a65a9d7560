import type { Files } from "../platform/index.ts";

export const BACKENDS = ["bubblewrap", "container", "none"] as const;
/** What isolates commands. `none` isolates nothing. */
export type Backend = (typeof BACKENDS)[number];

/** What all the commands of one sandbox may use together. */
export interface SandboxLimits {
  readonly memoryMb: number;
  readonly processes: number;
  readonly diskMb: number;
}

export const DEFAULT_SANDBOX_LIMITS: SandboxLimits = { memoryMb: 4096, processes: 512, diskMb: 4096 };

/** The writable tree that holds a plan's files. */
export const WORK = "/work";

/** A file or folder of the host, read-only at `target`. */
export interface Mount {
  readonly source: string;
  readonly target: string;
}

/** What a sandbox holds, whatever its back end. */
export interface SandboxPlan {
  /** By their path under `WORK`. They get the uniform time. */
  readonly files: Files;
  /** Where commands start, under `WORK`. */
  readonly folder: string;
  readonly limits: SandboxLimits;
  /** Each command waits for its turn here. Sandboxes that share one need less memory together. */
  readonly commandQueue?: { add<T>(command: () => Promise<T>): Promise<T> };
  readonly mounts?: readonly Mount[];
  /** Folders of the host that must not show through a system folder or a mount. */
  readonly hidden?: readonly string[];
  /** `root` goes before each of the sandbox's own paths. A `PATH` goes before the system's. */
  readonly env?: (root: string) => Readonly<Record<string, string>>;
}

/** The usual bound on a command's output, so that one build log cannot fill a model's context. */
export const MAX_OUTPUT_BYTES = 16 * 1024;

/** How one command runs. An agent's sandbox defaults to the run's command timeout and the attempt's signal. */
export interface CommandOptions {
  readonly timeoutMs?: number;
  /** Replaces the clock, for a command whose time can stand still or end early. */
  readonly isTimeUp?: () => boolean;
  /** Of each stream, 16 KiB by default. The start and the end are kept. */
  readonly maxOutputBytes?: number;
  readonly env?: Readonly<Record<string, string>>;
  /** Stops the command and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** How a command ended, and what it printed. */
export interface CommandResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly truncated: boolean;
  /** The limit that stopped the command. Nothing that it started is still running. */
  readonly stoppedBy?: "time" | "memory" | "processes" | "disk";
}

/** What a sandbox gives when it is asked for a file. */
export type FileResult =
  | { readonly kind: "file"; readonly content: Buffer }
  | { readonly kind: "missing" }
  | { readonly kind: "refused"; readonly reason: string; readonly isTooLarge?: true };

/**
 * One isolated place for the life of an attempt. Whatever a command does comes back as a result;
 * a method rejects only for a fault of the harness.
 */
export interface Sandbox {
  /** The folder in which commands start, as they see it. Paths below are relative to it. */
  readonly folder: string;
  /**
   * Runs a bash script with no standard input. Calls take turns. Only files outlast a command:
   * its folder, its variables and its background jobs end with it.
   */
  run(script: string, options?: CommandOptions): Promise<CommandResult>;
  /** Adds or replaces files, at the current time so that cargo notices. */
  write(files: Files): Promise<void>;
  /** Refuses a link, a pipe, a folder or a file over `maxBytes`. */
  read(file: string, maxBytes: number): Promise<FileResult>;
  close(): Promise<void>;
}
