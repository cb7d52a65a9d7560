// The settings of a run that holds the attempts of two: a stored run and a command that grows it, or two that merge.

import { type Entrant, findSplitSeed, type Settings } from "./settings.ts";
import {
  diffSettings,
  listEffects,
  listSettings,
  type SettingChange,
  type SettingRule,
  takesKnows,
} from "./settings-table.ts";

export function hasEntrant({ entrants }: Pick<Settings, "entrants">, { agent, model }: Entrant): boolean {
  return entrants.some((own) => own.agent === agent && own.model === model);
}

const isAffected = (settings: Settings, { affects }: SettingRule) =>
  settings.entrants.some((entrant) => listEffects(settings, entrant).some((kind) => kind === affects));

/**
 * `own`, with the other's value for each setting that only the other uses. So a run of `unsafe-lines` can take a
 * model with any prompt and sandbox, and later take `clippy`, for which `--prompt` cannot even be typed.
 */
function adoptUnused(own: Settings, other: Settings): Settings {
  const adopted = structuredClone(own);
  for (const { key, value, ...rule } of listSettings(other)) {
    if (isAffected(own, rule) || !(isAffected(other, rule) || key === "prompt")) continue;
    const [, limit] = key.split("limits.");
    Object.assign(limit ? adopted.limits : adopted, { [limit ?? key]: value });
  }
  const withAgent = (agent: string) => (hasEntrant(own, { agent, model: null }) ? own : other);
  // The compiler also makes the splits.
  const { toolchain, cargo_switches } = own.toolchain === null ? other : own;
  return {
    ...adopted,
    prompt_name: (adopted.prompt === own.prompt ? own : other).prompt_name,
    command: own.command ?? other.command,
    proofs: withAgent("kani").proofs,
    knows: (own.entrants.some(({ agent }) => takesKnows(agent)) ? own : other).knows,
    fresh_seed: own.fresh_seed ?? other.fresh_seed,
    toolchain,
    cargo_switches,
  };
}

/** A run from before `fresh` had a seed of its own made it with the run's. */
function withFreshSeed(stored: Settings): Settings {
  return stored.splits.includes("fresh") ? { ...stored, fresh_seed: findSplitSeed(stored, "fresh") } : stored;
}

const pick = <T>(table: Record<string, T> | undefined, isKept: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(table ?? {}).filter(([name]) => isKept(name)));

/**
 * `changes` are what would alter an attempt, and forbid the join. Which samples there are is not settled here.
 * The stored entrants and splits keep their places, which a queue's tickets rely on.
 */
export function joinSettings(
  stored: Settings,
  added: Settings,
): { joined: Settings; changes: SettingChange[] } {
  const own = adoptUnused(withFreshSeed(stored), added);
  const leftOut = [...(own.left_out ?? []), ...(added.left_out ?? [])];
  const joined = {
    ...own,
    entrants: [...own.entrants, ...added.entrants.filter((entrant) => !hasEntrant(own, entrant))],
    splits: [...new Set([...own.splits, ...added.splits])],
    own_splits: (own.own_splits ?? added.own_splits) && { ...added.own_splits, ...own.own_splits },
    epochs: Math.max(own.epochs, added.epochs),
    models: { ...added.models, ...own.models },
    plugins: { ...added.plugins, ...own.plugins },
    plugin_variants: {
      ...pick(added.plugin_variants, (agent) => !Object.hasOwn(own.plugins, agent)),
      ...own.plugin_variants,
    },
    left_out: own.left_out && [...new Map(leftOut.map((one) => [one.sample, one])).values()],
  };
  const { dataset_digest, labels_digest } = own;
  const other = { ...adoptUnused(added, own), dataset_digest, labels_digest };
  return { joined, changes: diffSettings(own, other, ({ selects }) => !selects) };
}

/** The run's settings for only the entrants of one command, so that a worker needs no key or grant for the others. */
export function narrowSettings(stored: Settings, asked: Settings): Settings {
  const isAsked = (agent: string) => Object.hasOwn(asked.plugins, agent);
  return {
    ...stored,
    entrants: stored.entrants.filter((entrant) => hasEntrant(asked, entrant)),
    models: pick(stored.models, (model) => Object.hasOwn(asked.models, model)),
    plugins: pick(stored.plugins, isAsked),
    plugin_variants: stored.plugin_variants && pick(stored.plugin_variants, isAsked),
    command: asked.command && stored.command,
    proofs: asked.proofs,
    dataset: asked.dataset,
    sandbox: asked.sandbox,
    mounts: asked.mounts,
  };
}
