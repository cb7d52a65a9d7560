import { existsSync } from "node:fs";
import path from "node:path";
import {
  type Agent,
  type AgentDefinition,
  type AgentEntry,
  type AgentOptions,
  findAgentEntry,
  readProofs,
} from "../../agents/index.ts";
import {
  checkHeaders,
  listChosenSettings,
  type ModelAccess,
  type ModelOptions,
  requireOneServer,
  SAMPLING_FLAGS,
  toModelSettings,
} from "../../models/index.ts";
import { InputError } from "../../platform/index.ts";
import { loadPlugins } from "./plugins.ts";
import { type Entrant, formatEntrantName, type Settings } from "./settings.ts";

/** A model with settings of its own, which go before those for all models. */
export interface ModelChoice extends ModelOptions {
  readonly name: string;
}

export interface EntrantOptions extends ModelOptions {
  /** Without them, the plugins' agents, or else `react` if there are models. */
  readonly agents?: readonly string[];
  /** As `PROVIDER/ID`. Each agent that uses a model runs with each. */
  readonly models?: readonly (string | ModelChoice)[];
  /** Agents made with `defineAgent`, or files whose default export is one or a list. */
  readonly plugins?: readonly (string | AgentDefinition)[];
  readonly command?: string;
  /** A folder of proofs for `kani`. */
  readonly harness?: string;
  /** More crates for `release-diff`, as folders or NAME@VERSION. Or a dataset for the memorizer to learn. */
  readonly knows?: readonly string[];
  readonly toolchain?: string;
}

const listChoices = ({ models }: EntrantOptions): ModelChoice[] =>
  [...new Set(models)].map((choice) => (typeof choice === "string" ? { name: choice } : choice));

function resolveModels(options: EntrantOptions): Settings["models"] {
  const choices = listChoices(options);
  const models: Settings["models"] = {};
  for (const { name, ...own } of choices) {
    if (Object.hasOwn(models, name))
      throw new InputError(`${name} is listed twice. To compare two settings of one model, make two runs.`);
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    models[name] = toModelSettings(name, { ...options, ...Object.fromEntries(given) });
  }
  if (options.price && choices.length > 1)
    throw new InputError("--price is for one model. A study file can give each model its own.");
  return models;
}

function addHeaders(models: Settings["models"], options: EntrantOptions): ResolvedEntrants["modelAccess"] {
  const shared = checkHeaders(options.headers);
  if (shared.length > 0) requireOneServer(Object.values(models), "A study file can give each model its own.");
  const own = new Map(listChoices(options).map(({ name, headers }) => [name, checkHeaders(headers)]));
  return Object.fromEntries(
    Object.entries(models).map(([name, settings]) => [
      name,
      { ...settings, headers: [...shared, ...(own.get(name) ?? [])] },
    ]),
  );
}

/** An option that was ignored would put its name on results that it had no part in. */
function requireEffects(
  entries: ReadonlyMap<string, AgentEntry>,
  models: Settings["models"],
  options: EntrantOptions,
) {
  const namesOf = (use: AgentEntry["model"]) =>
    [...entries].flatMap(([name, { model }]) => (model === use ? name : [])).join(", ");
  const [needing, relaying] = [namesOf("needs"), namesOf("relays")];
  if (options.command !== undefined && !entries.has("command"))
    throw new InputError("--command needs --agent command.");
  if (options.harness !== undefined && !entries.has("kani"))
    throw new InputError("--harness needs --agent kani.");
  const remembering = [...entries].filter(([, { remembers }]) => remembers);
  if (
    options.knows?.length &&
    (remembering.length === 0 || (entries.has("release-diff") && remembering.length > 1))
  )
    throw new InputError("--knows needs either --agent release-diff or --agent memorizer.");
  if (entries.has("command") && !options.command?.trim())
    throw new InputError("The agent command needs --command 'SHELL'.");
  if (Object.keys(models).length === 0) {
    if (needing) throw new InputError(`${needing} needs --model PROVIDER/ID.`);
    const { baseUrl, headers: header, temperature, effort, maxOutputTokens, price } = options;
    const flags = {
      "base-url": baseUrl,
      header,
      temperature,
      effort,
      "max-output-tokens": maxOutputTokens,
      price,
    };
    const [idle] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
    if (idle) throw new InputError(`--${idle} needs --model.`);
  } else if (!needing && !relaying) {
    throw new InputError(`--model has no effect on ${namesOf(undefined)}. Add --agent react, or drop it.`);
  }
  const [chosen] = Object.values(models).flatMap(listChosenSettings);
  if (relaying && chosen) {
    throw new InputError(
      `${SAMPLING_FLAGS[chosen]} has no effect on ${relaying}, which writes its own requests. Set it in that agent.`,
    );
  }
}

/** Who takes part. To know that takes no key and no tool. */
export interface ResolvedEntrants
  extends Pick<Settings, "entrants" | "models" | "plugins" | "plugin_variants" | "proofs" | "knows"> {
  readonly entries: ReadonlyMap<string, AgentEntry>;
  /** `models` with the user's headers. It is never stored. */
  readonly modelAccess: Readonly<Record<string, ModelAccess>>;
}

export async function resolveEntrants(options: EntrantOptions): Promise<ResolvedEntrants> {
  const plugins = await loadPlugins(options.plugins);
  const definitions = plugins.map(({ definition }) => definition);
  const names = [
    options.agents ?? [],
    definitions.map(({ name }) => name),
    options.models?.length ? ["react"] : [],
  ].find((list) => list.length > 0);
  if (!names)
    throw new InputError(
      "Name a model with --model PROVIDER/ID, or an agent with --agent (clippy needs no key).",
    );
  const entries = new Map(names.map((name) => [name, findAgentEntry(name, definitions)]));
  const models = resolveModels(options);
  requireEffects(entries, models, options);
  for (const [model, settings] of Object.entries(models)) {
    if (listChosenSettings(settings).length > 0)
      await (await import("../../models/client/index.ts")).requireSendable(model, settings);
  }
  const entrants = [...entries].flatMap(([agent, entry]): Entrant[] => {
    const own = entry.model ? Object.keys(models) : [];
    return own.length > 0 ? own.map((model) => ({ agent, model })) : [{ agent, model: null }];
  });
  const used = plugins.filter(({ definition }) => entries.has(definition.name));
  return {
    entries,
    entrants,
    models,
    modelAccess: addHeaders(models, options),
    proofs: options.harness === undefined ? undefined : readProofs(options.harness),
    knows: options.knows?.length
      ? options.knows.map((source) => (existsSync(source) ? path.resolve(source) : source))
      : undefined,
    plugins: Object.fromEntries(used.map(({ definition, digest }) => [definition.name, digest])),
    plugin_variants: Object.fromEntries(used.map(({ definition, variant }) => [definition.name, variant])),
  };
}

export interface EntrantAgents {
  readonly agents: readonly Agent[];
  agentOf(entrant: Entrant): Agent;
}

/** Fails before any work if a key or a tool is missing. */
export async function createEntrantAgents(
  { entries, entrants, modelAccess, proofs, knows }: Omit<ResolvedEntrants, "plugins">,
  options: Omit<AgentOptions, "model" | "proofs" | "knows">,
): Promise<EntrantAgents> {
  const agents = new Map<string, Agent | undefined>();
  for (const entrant of entrants) {
    const [name, settings] = [entrant.model, modelAccess[entrant.model ?? ""]];
    const model = name && settings ? { name, settings } : undefined;
    agents.set(
      formatEntrantName(entrant),
      await entries.get(entrant.agent)?.create({ ...options, model, proofs, knows }),
    );
  }
  const agentOf = (entrant: Entrant) => {
    const agent = agents.get(formatEntrantName(entrant));
    if (!agent) throw new Error(`${formatEntrantName(entrant)} is not in this run`);
    return agent;
  };
  return { agents: entrants.map(agentOf), agentOf };
}
