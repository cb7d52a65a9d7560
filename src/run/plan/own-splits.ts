// Splits that the user defines, as in `--split loops=for-to-while,my-mutation`.
import { SPLITS } from "../../dataset/index.ts";
import type { Mutation } from "../../mutate/index.ts";
import { choose, digestOfJson, digestPlugin, InputError, importPlugin } from "../../platform/index.ts";
import { isMutation } from "./plugins.ts";
import type { Settings } from "./settings.ts";

// The parser and the mutations are loaded only by a run that needs them.
const loadEngine = () => import("../../mutate/index.ts");

/** The mutations of each split that the user defined. */
export type OwnSplits = ReadonlyMap<string, readonly Mutation[]>;

/** `digests` has, by each mutation's name, a digest of its file and of what that imports. */
async function loadPluginMutations(sources: readonly unknown[]) {
  const files: string[] = [];
  const digests = new Map<string, string>();
  for (const file of new Set(sources.filter((source) => typeof source === "string"))) {
    const exported = [await importPlugin(file)].flat().filter(isMutation);
    if (exported.length === 0) continue;
    files.push(file);
    const digest = digestOfJson(await digestPlugin(file));
    for (const mutation of exported) digests.set(Object(mutation).name, digest);
  }
  const loaded = files.length > 0 ? await (await loadEngine()).loadMutations(files, isMutation) : [];
  return { loaded, digests };
}

function parseSplit(typed: string): { name: string; list?: string[] } {
  const [, name = typed, list] = /^\s*([^=]*?)\s*=(.*)$/s.exec(typed) ?? [];
  if (list === undefined) return { name: choose("split", name, SPLITS) };
  const mutations = list.split(/[\s,]+/).filter(Boolean);
  if (!/^[a-z][a-z\d-]{0,39}$/.test(name) || SPLITS.some((split) => split === name) || mutations.length === 0)
    throw new InputError(
      `--split ${typed}: give a new name in lower case and its mutations, as in loops=for-to-while,while-to-loop.`,
    );
  return { name, list: mutations };
}

/** `typed` holds the names of mizan's splits, and the user's own as NAME=MUTATION,MUTATION. */
export async function resolveSplits(
  typed: readonly string[] = ["vanilla"],
  plugins: readonly unknown[] = [],
): Promise<Pick<Settings, "splits" | "own_splits"> & { ownSplits: OwnSplits }> {
  const parsed = [...new Set(typed)].map(parseSplit);
  const { loaded, digests } = await loadPluginMutations(plugins);
  const unused = new Set(loaded);
  const ownSplits = new Map<string, readonly Mutation[]>();
  const own: NonNullable<Settings["own_splits"]> = {};
  for (const { name, list } of parsed) {
    if (!list) continue;
    if (ownSplits.has(name)) throw new InputError(`--split defines ${name} twice. Give each its own name.`);
    const mutations = (await loadEngine()).mutationsNamed(list, loaded);
    ownSplits.set(name, mutations);
    for (const mutation of mutations) unused.delete(mutation);
    const used = mutations.flatMap((mutation) => digests.get(mutation.name) ?? []);
    own[name] = {
      mutations: mutations.map((mutation) => mutation.name),
      plugins: used.length > 0 ? digestOfJson(used) : undefined,
    };
  }
  const [idle] = unused;
  if (idle && unused.size === loaded.length)
    throw new InputError(
      `No split has the plugin's mutation. Add one: --split vanilla --split mine=${idle.name}`,
    );
  return {
    splits: parsed.map(({ name }) => name),
    own_splits: ownSplits.size > 0 ? own : undefined,
    ownSplits,
  };
}
