import type { ModelAccess } from "../models/index.ts";
import { choose, InputError } from "../platform/index.ts";
import { type BuildOptions, chooseToolchain, requireComponent } from "../rust/index.ts";
import type { TaskName } from "../tasks/index.ts";
import type { Agent } from "./agent.ts";
import type { Proofs } from "./analysers/proofs.ts";
import type { RecallMode } from "./memorizer/agent.ts";
import { type AgentDefinition, pluginAgent } from "./plugin.ts";

export interface AgentOptions extends BuildOptions {
  /** `name` is `PROVIDER/ID`. */
  readonly model?: { readonly name: string; readonly settings: ModelAccess };
  readonly command?: string;
  readonly proofs?: Proofs;
  /** For `release-diff`, more crates. For the memorizer, one dataset in the catalog's place. */
  readonly knows?: readonly string[];
}

/** What is known of an agent before its code is loaded. */
export interface AgentEntry {
  /** What it does with a sample: reads its text, compiles it, or runs commands of its own choice. */
  readonly access: "reads" | "compiles" | "runs";
  /** An agent that `relays` runs with a model or without, and writes its own requests. */
  readonly model?: "needs" | "relays";
  /** The one task that it can do. Without it, any. */
  readonly task?: TaskName;
  /** It is handed the right submission, to check the harness. A queue's workers never have that. */
  readonly seesTruth?: true;
  /** It takes `knows`. */
  readonly remembers?: true;
  /** Imports the agent's code, which may be heavy, and checks what it needs. */
  create(options: AgentOptions): Promise<Agent>;
}

function required<T>(value: T | undefined, agent: string, flag: string): T {
  if (value && String(value).trim()) return value;
  throw new InputError(`The agent ${agent} needs ${flag}.`);
}

async function connect(agent: string, { model, onProgress }: AgentOptions) {
  const { name, settings } = required(model, agent, "--model PROVIDER/ID");
  const { describeUnaskedLimit, Model } = await import("../models/client/index.ts");
  const unasked = await describeUnaskedLimit(name, settings);
  if (unasked) onProgress?.(unasked);
  return Model.connect(name, settings);
}

const baseline = (name: keyof typeof import("./builtin/baselines.ts")): AgentEntry => ({
  access: "reads",
  task: "locate",
  create: async () => (await import("./builtin/baselines.ts"))[name],
});

const memorizer = (mode: RecallMode): AgentEntry => ({
  access: "reads",
  task: "locate",
  remembers: true,
  async create({ onProgress = () => {}, knows: [dataset, other] = [] }) {
    if (other) throw new InputError("The memorizer learns one dataset. Give --knows once.");
    const { learnDataset, openMemory } = await import("./memorizer/memory.ts");
    const memory = dataset ? await learnDataset(onProgress, dataset) : openMemory(onProgress);
    return (await import("./memorizer/agent.ts")).memorizer(memory, mode);
  },
});

const AGENTS = {
  react: {
    access: "runs",
    model: "needs",
    create: async (options) =>
      (await import("./builtin/react.ts")).reactAgent(await connect("react", options)),
  },
  "single-shot": {
    access: "reads",
    model: "needs",
    create: async (options) =>
      (await import("./builtin/single-shot.ts")).singleShotAgent(await connect("single-shot", options)),
  },
  command: {
    access: "runs",
    model: "relays",
    async create({ command, model }) {
      const shell = required(command, "command", "--command 'SHELL'");
      if (!model) return (await import("./builtin/command.ts")).commandAgent(shell);
      const { ProviderClient } = await import("../models/client/index.ts");
      const provider = await ProviderClient.connect(model.name, model.settings);
      return (await import("./builtin/outside.ts")).outsideAgent(shell, provider);
    },
  },
  clippy: {
    access: "compiles",
    task: "locate",
    async create(options) {
      await requireComponent(await chooseToolchain(options), "clippy");
      return (await import("./analysers/clippy.ts")).clippyAgent;
    },
  },
  // Proofs are code from outside the catalog, so Kani never goes without a sandbox unasked.
  kani: {
    access: "runs",
    task: "locate",
    create: async ({ proofs }) => (await import("./analysers/kani.ts")).kaniAgent(proofs),
  },
  rapx: {
    access: "compiles",
    task: "locate",
    create: async () => (await import("./analysers/rapx.ts")).rapxAgent(),
  },
  "always-vulnerable": baseline("alwaysVulnerable"),
  "constant-cwes": baseline("constantCwes"),
  "unsafe-patterns": baseline("unsafePatterns"),
  "unsafe-lines": baseline("unsafeLines"),
  "every-line": baseline("everyLine"),
  memorizer: memorizer("aligned"),
  "memorizer-verbatim": memorizer("verbatim"),
  "release-diff": {
    access: "reads",
    task: "locate",
    remembers: true,
    async create({ onProgress = () => {}, knows = [] }) {
      const releases = await (await import("./release-diff/releases.ts")).listKnownReleases(knows);
      return (await import("./release-diff/agent.ts")).releaseDiff(releases, onProgress);
    },
  },
  witness: {
    access: "reads",
    task: "reproduce",
    seesTruth: true,
    create: async () => (await import("./builtin/self-check.ts")).witnessAgent,
  },
  "empty-main": {
    access: "reads",
    task: "reproduce",
    create: async () => (await import("./builtin/self-check.ts")).emptyMain,
  },
} satisfies Record<string, AgentEntry>;

type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as readonly AgentName[];

function pluginEntry(definition: AgentDefinition): AgentEntry {
  const { name, usesModel, usesSandbox } = definition;
  return {
    access: usesSandbox ? "runs" : "reads",
    model: usesModel ? "needs" : undefined,
    create: async (options) => pluginAgent(definition, usesModel ? await connect(name, options) : undefined),
  };
}

export function findAgentEntry(name: string, plugins: readonly AgentDefinition[] = []): AgentEntry {
  choose("agent", name, [...AGENT_NAMES, ...plugins.map((plugin) => plugin.name)]);
  const plugin = plugins.find((candidate) => candidate.name === name);
  return plugin ? pluginEntry(plugin) : AGENTS[name as AgentName];
}

/** Fails before any attempt if an option, key or tool is missing. Options of other agents are ignored. */
export async function createAgent(name: string, options: AgentOptions = {}): Promise<Agent> {
  return findAgentEntry(name).create(options);
}
