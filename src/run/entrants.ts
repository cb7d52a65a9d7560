import type { Agent } from "../agents/agent.ts";
import { createAgent, usesModel } from "../agents/registry.ts";
import { InputError } from "../platform/errors.ts";
import { type Entrant, nameOf } from "./settings.ts";

export interface EntrantOptions {
  /** `react` if there are models. */
  readonly agents?: readonly string[];
  /** As `PROVIDER/ID`. Each agent that uses a model runs with each. */
  readonly models?: readonly string[];
  readonly baseUrl?: string;
  readonly command?: string;
  readonly toolchain?: string;
}

function entrantsOf({ agents = [], models = [], baseUrl, command }: EntrantOptions): Entrant[] {
  const names = [...new Set(agents.length === 0 && models.length > 0 ? ["react"] : agents)];
  if (names.length === 0)
    throw new InputError(
      "Name a model with --model PROVIDER/ID, or an agent with --agent (clippy needs no key).",
    );
  const withModel = names.filter(usesModel);
  // A flag that was ignored would put a name on results that it had no part in.
  if (models.length > 0 && withModel.length === 0)
    throw new InputError(`--model has no effect on ${names.join(", ")}. Add --agent react, or drop it.`);
  if (models.length === 0 && withModel.length > 0)
    throw new InputError(`${withModel.join(", ")} needs --model PROVIDER/ID.`);
  if (models.length === 0 && baseUrl !== undefined) throw new InputError("--base-url needs --model.");
  if (command !== undefined && !names.includes("command"))
    throw new InputError("--command needs --agent command.");
  return names.flatMap((agent): Entrant[] =>
    usesModel(agent) ? [...new Set(models)].map((model) => ({ agent, model })) : [{ agent, model: null }],
  );
}

export interface Field {
  readonly entrants: readonly Entrant[];
  readonly agents: readonly Agent[];
  agentOf(entrant: Entrant): Agent;
}

/** Fails before any work if a key, a flag or a tool is missing. */
export async function createField(options: EntrantOptions): Promise<Field> {
  const entrants = entrantsOf(options);
  const agents = new Map<string, Agent>();
  for (const entrant of entrants) {
    agents.set(
      nameOf(entrant),
      await createAgent(entrant.agent, { ...options, model: entrant.model ?? undefined }),
    );
  }
  const agentOf = (entrant: Entrant) => {
    const agent = agents.get(nameOf(entrant));
    if (!agent) throw new Error(`${nameOf(entrant)} is not in this run`);
    return agent;
  };
  return { entrants, agents: [...agents.values()], agentOf };
}
