import { choose } from "../platform/choices.ts";
import { InputError } from "../platform/errors.ts";
import type { Agent } from "./agent.ts";
import { findEndpoint } from "./providers.ts";

export interface AgentOptions {
  /** `PROVIDER/ID`. */
  readonly model?: string;
  readonly baseUrl?: string;
  readonly command?: string;
  readonly toolchain?: string;
}

interface Entry {
  readonly usesModel?: true;
  /** Imports the agent's code, which may be heavy, and checks what it needs. */
  create(options: AgentOptions): Promise<Agent>;
}

function required(value: string | undefined, agent: string, flag: string): string {
  if (value?.trim()) return value;
  throw new InputError(`The agent ${agent} needs ${flag}.`);
}

const AGENTS = {
  react: {
    usesModel: true,
    async create({ model, baseUrl }) {
      const endpoint = findEndpoint(required(model, "react", "--model PROVIDER/ID"), baseUrl);
      const [{ reactAgent }, { Model }] = await Promise.all([import("./react.ts"), import("./model.ts")]);
      return reactAgent(await Model.connect(endpoint));
    },
  },
  command: {
    async create({ command }) {
      const shell = required(command, "command", "--command 'SHELL'");
      return (await import("./command.ts")).commandAgent(shell);
    },
  },
  clippy: {
    async create({ toolchain }) {
      const { findToolchain, requireComponent } = await import("../rust/toolchain.ts");
      await requireComponent(await findToolchain(toolchain), "clippy");
      return (await import("./clippy.ts")).clippyAgent;
    },
  },
  "always-vulnerable": { create: async () => (await import("./baselines.ts")).alwaysVulnerable },
  "unsafe-lines": { create: async () => (await import("./baselines.ts")).unsafeLines },
  "every-line": { create: async () => (await import("./baselines.ts")).everyLine },
} satisfies Record<string, Entry>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as readonly AgentName[];

function entryOf(name: string): Entry {
  return AGENTS[choose("agent", name, AGENT_NAMES)];
}

export function usesModel(name: string): boolean {
  return entryOf(name).usesModel === true;
}

/** Fails before any attempt if an option, key or tool is missing. Options of other agents are ignored. */
export async function createAgent(name: string, options: AgentOptions = {}): Promise<Agent> {
  return entryOf(name).create(options);
}
