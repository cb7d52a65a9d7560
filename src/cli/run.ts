import type { Command } from "commander";
import { DEFAULT_AGENT_LIMITS } from "../agents/agent.ts";
import { AGENT_NAMES } from "../agents/registry.ts";
import type { Protocol } from "../dataset/sample.ts";
import { DEFAULT_SEED, SPLITS } from "../mutate/split-names.ts";
import { run } from "../run/run.ts";
import { BACKENDS, type Backend, DEFAULT_SANDBOX_LIMITS } from "../sandbox/sandbox.ts";
import {
  addFilterFlags,
  type FilterFlags,
  filtersOf,
  listOf,
  parseBackend,
  parseProtocol,
  wholeNumber,
} from "./flags.ts";
import { log } from "./output.ts";
import { Progress } from "./progress.ts";
import { printRun } from "./run-summary.ts";

interface Flags extends FilterFlags {
  readonly agent?: string[];
  readonly model?: string[];
  readonly baseUrl?: string;
  readonly command?: string;
  readonly split?: string[];
  readonly seed?: number;
  readonly protocol?: Protocol;
  readonly concurrency?: number;
  readonly sandbox?: Backend;
  readonly toolchain?: string;
  readonly output?: string;
  readonly messageLimit: number;
  readonly timeLimit: number;
  readonly commandTimeout: number;
  readonly memoryLimit: number;
  readonly processLimit: number;
  readonly diskLimit: number;
  readonly json?: boolean;
}

/** Node's timers overflow at 24 days. */
const seconds = wholeNumber(1, 7 * 24 * 3600);

async function action(dataset: string | undefined, flags: Flags): Promise<void> {
  const progress = new Progress();
  const interrupt = new AbortController();
  const stop = () => {
    if (interrupt.signal.aborted) process.exit(1);
    progress.say("Stopping. Press Ctrl-C again to quit at once.");
    interrupt.abort();
  };
  const { stopped, ...results } = await run({
    ...flags,
    dataset,
    agents: flags.agent,
    models: flags.model,
    splits: flags.split,
    filters: filtersOf(flags),
    folder: flags.output,
    limits: {
      messages: flags.messageLimit,
      attemptSeconds: flags.timeLimit,
      commandSeconds: flags.commandTimeout,
      memoryMb: flags.memoryLimit,
      processes: flags.processLimit,
      diskMb: flags.diskLimit,
    },
    signal: interrupt.signal,
    listener(event) {
      // Until attempts start there is nothing to save, so Ctrl-C simply ends the process.
      if (event.kind === "start") process.on("SIGINT", stop).on("SIGTERM", stop);
      progress.listener(event);
    },
  }).finally(() => {
    progress.end();
    process.off("SIGINT", stop).off("SIGTERM", stop);
  });
  await printRun({ ...results, ...(stopped && { error: stopped.message }) }, flags.json);
  if (stopped) {
    log(
      `error: ${stopped.message}\nFinished attempts are kept in ${results.run}. The same command resumes the run.`,
    );
    process.exitCode = stopped.exitCode;
  } else {
    log(`\nAnswers and trajectories are in ${results.run}.`);
  }
}

export function define(command: Command): void {
  const [agent, sandbox] = [DEFAULT_AGENT_LIMITS, DEFAULT_SANDBOX_LIMITS];
  command
    .argument("[dataset]", "a dataset folder or git URL (default: the catalog, both twins)")
    .option(
      "-a, --agent <name>",
      `${AGENT_NAMES.join(", ")} (repeatable; default: react with --model)`,
      listOf(String),
    )
    .option("-m, --model <provider/id>", "a model for react (repeatable)", listOf(String))
    .option("--base-url <url>", "the provider's address; needed for openai-compatible")
    .option("--command <shell>", "what --agent command runs in the sample's folder")
    .option("--split <name>", `${SPLITS.join(", ")} (repeatable; default: vanilla)`, listOf(String))
    .option(
      "--seed <n>",
      `decides the splits and the order of attempts (default: ${DEFAULT_SEED})`,
      wholeNumber(0),
    )
    .option("--protocol <name>", "blind or paper (default: blind)", parseProtocol)
    .option(
      "--concurrency <n>",
      "attempts at once (default: 4 with a model, else one a core)",
      wholeNumber(1, 1024),
    )
    .option("--sandbox <name>", `${BACKENDS.join(", ")} (default: the first that works)`, parseBackend)
    .option("--toolchain <name>", "a rustup toolchain (default: the rustc on the PATH)")
    .option("-o, --output <folder>", "the run's folder (default: under runs/, named after the settings)")
    .optionsGroup("Limits of an attempt:")
    .option("--message-limit <n>", "messages", wholeNumber(3), agent.messages)
    .option("--time-limit <seconds>", "working time", seconds, agent.attemptSeconds)
    .option(
      "--command-timeout <seconds>",
      "time of each of a model's commands",
      seconds,
      agent.commandSeconds,
    )
    .option("--memory-limit <MiB>", "memory", wholeNumber(64), sandbox.memoryMb)
    .option("--process-limit <n>", "processes", wholeNumber(8), sandbox.processes)
    .option("--disk-limit <MiB>", "files written", wholeNumber(8), sandbox.diskMb);
  addFilterFlags(command).action(action);
}
