import { AGENT_NAMES, DEFAULT_AGENT_LIMITS } from "../../agents/index.ts";
import { DEFAULT_SEED, SPLITS } from "../../dataset/index.ts";
import type { RunOptions, RunVersions } from "../../run/index.ts";
import { DEFAULT_SANDBOX_LIMITS } from "../../sandbox/index.ts";
import { findTask, TASK_NAMES } from "../../tasks/index.ts";
import {
  addBuildFlags,
  addCatalogFlag,
  addFilterFlags,
  collect,
  collectList,
  gatherFilters,
  parseProtocol,
  wholeNumber,
} from "./common.ts";
import { defineFlags, type InferFlags, type Matching } from "./group.ts";
import { addBudgetFlags, addModelFlags, type ModelFlags, toModelOptions } from "./model.ts";
import { parseTask } from "./task.ts";

/** Node's timers overflow at 24 days. */
const seconds = wholeNumber(1, 7 * 24 * 3600);

/** In `vanilla,loops=for-to-while,while-to-loop`, the names after a `=` are mutations, up to the next `=`. */
function collectSplits(typed: string, earlier: string[] = []): string[] {
  const add = (all: string[], part: string) =>
    (part.includes("=") ? collect : collectList(String))(part, all);
  return typed.split(/,(?=[^,=]*=)/).reduce(add, earlier);
}

export const addRunFlags = defineFlags((command) => {
  const [agent, sandbox] = [DEFAULT_AGENT_LIMITS, DEFAULT_SANDBOX_LIMITS];
  const own = addCatalogFlag(command)
    .option("--study <file>", "a TOML file of these flags; those given here override it")
    .option("--task <name>", `${TASK_NAMES.join(" or ")} (default: locate)`, parseTask)
    .option("--hint <name>", "for reproduce: function names the faulty function")
    .option("--dry-run", "show the plan and a rough cost, and run nothing")
    .option(
      "-a, --agent <name>",
      `${AGENT_NAMES.join(", ")} (repeatable; default: react with --model)`,
      collectList(String),
    )
    .option("-m, --model <provider/id>", "a model (repeatable)", collectList(String))
    .option("--command <shell>", "what --agent command runs in the sample's folder")
    .option("--harness <folder>", "proofs for --agent kani")
    .option(
      "--knows <source>",
      "a further crate for release-diff (repeatable), or a dataset for memorizer",
      collect,
    )
    .option("--mount <folder>", "show a folder in the sandbox, read-only (repeatable)", collect)
    .option("--plugin <file>", "a module that exports a defineAgent or defineMutation (repeatable)", collect)
    .option(
      "--prompt <name or file>",
      `what is asked: ${Object.keys(findTask().prompts).join(", ")} or a file`,
    )
    .option("--epochs <n>", "attempts of each agent on each sample (default: 1)", wholeNumber(1, 10_000))
    .option(
      "--split <name>",
      `${SPLITS.join(", ")}, or your own as NAME=MUTATION,... (repeatable; default: vanilla)`,
      collectSplits,
    )
    .option(
      "--seed <n>",
      `decides the splits and the order of attempts (default: ${DEFAULT_SEED})`,
      wholeNumber(0),
    )
    .option(
      "--fresh-seed <n>",
      "decides the fresh split (default: --seed if given, else random)",
      wholeNumber(0),
    )
    .option("--protocol <name>", "blind or paper (default: blind)", parseProtocol)
    .option(
      "--concurrency <n>",
      "attempts at once (default: 8 with a model, else one a core; fewer if memory is short)",
      wholeNumber(1, 1024),
    )
    .option("--keep-going", "score a model whose first attempts all fail alike, instead of stopping")
    .option("--queue <url>", "have the workers of this Valkey or Redis server make the attempts")
    .option("-o, --output <folder>", "the run's folder (default: under runs/, named after the settings)");
  const withModels = addModelFlags(addBuildFlags(own)).optionsGroup("Budget of the whole run:");
  const withLimits = addBudgetFlags(withModels)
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
  return addFilterFlags(withLimits);
});

/** The flags as a study file leaves them. It can name the dataset, and give a model flags of its own. */
export interface RunFlags extends Omit<InferFlags<typeof addRunFlags>, "model"> {
  readonly dataset?: string;
  readonly repeats?: RunVersions;
  readonly model?: readonly (string | (ModelFlags & { readonly name: string }))[];
}

export function toRunOptions({ study: _, dryRun: __, ...flags }: RunFlags): RunOptions {
  const { messageLimit, timeLimit, commandTimeout, memoryLimit, processLimit, diskLimit, ...others } = flags;
  const { agent, model, header, mount, plugin, split, output, ...rest } = gatherFilters(others);
  return {
    ...(rest satisfies Matching<typeof rest, RunOptions>),
    agents: agent,
    models: model?.map((own) => (typeof own === "string" ? own : { name: own.name, ...toModelOptions(own) })),
    headers: header,
    mounts: mount,
    plugins: plugin,
    splits: split,
    folder: output,
    limits: {
      messages: messageLimit,
      attemptSeconds: timeLimit,
      commandSeconds: commandTimeout,
      memoryMb: memoryLimit,
      processes: processLimit,
      diskMb: diskLimit,
    },
  };
}
