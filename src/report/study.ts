import { realpathSync } from "node:fs";
import path from "node:path";
import { asksForCwes } from "../agents/prompt.ts";
import { hasSource } from "../dataset/sourceless.ts";
import { groupBy } from "../platform/groups.ts";
import { BASELINES } from "../run/baselines.ts";
import { requireUnchangedSplits } from "../run/prepare.ts";
import { type Entrant, nameOf, seedOf, slugOf } from "../run/settings.ts";
import { RunStore } from "../run/store.ts";
import type { Entry, Study } from "./entries.ts";
import { readSplit } from "./read-split.ts";
import { fingerprintOf, isForeignLog, nameDatasets } from "./same-dataset.ts";

export interface StudyOptions {
  /** False spares working them out. */
  readonly baselines?: boolean;
}

/** A folder that is named twice, by whatever path, is opened once. */
function openOnce(folders: readonly string[]): { name: string; store: RunStore }[] {
  const stores = groupBy(
    folders.map((folder) => new RunStore(folder)),
    ({ folder }) => [realpathSync(folder)],
  );
  const firsts = [...stores.values()].flatMap((same) => same.slice(0, 1));
  const end = ({ folder }: RunStore, depth: number) =>
    path.resolve(folder).split(path.sep).slice(-depth).join("/");
  return firsts.map((store) => {
    let depth = 1;
    while (firsts.some((other) => other !== store && end(other, depth) === end(store, depth))) depth++;
    return { name: end(store, depth), store };
  });
}

/** What makes an entrant the same one in another run. */
function setupOf(store: RunStore, { agent, model }: Entrant): string {
  const { models, command, prompt, limits, plugins } = store.header.settings;
  const { price, ...generation } = (model && models[model]) || {};
  const task = isForeignLog(store) ? null : prompt;
  return JSON.stringify([generation, agent === "command" && command, plugins[agent], task, limits]);
}

/** Runs of one entrant on different splits share its name. Otherwise each is told by its run. */
function withDistinctNames(entries: readonly Entry[], setups: ReadonlyMap<Entry, string>): Entry[] {
  const namesakes = groupBy([...setups.keys()], ({ name }) => [name]);
  return entries.map((entry) => {
    const isAmbiguous = namesakes
      .get(entry.name)
      ?.some((a, _, all) =>
        all.some((b) => a !== b && (a.split === b.split || setups.get(a) !== setups.get(b))),
      );
    return isAmbiguous && !entry.isBaseline ? { ...entry, name: `${entry.name} (${entry.run})` } : entry;
  });
}

/** Opens run folders as one study. A damaged attempt becomes a gap in its entry. */
export async function openStudy(folders: readonly string[], options: StudyOptions = {}): Promise<Study> {
  const runs = openOnce(folders);
  const prints = [];
  for (const { store } of runs) {
    await requireUnchangedSplits(store);
    prints.push(await fingerprintOf(store));
  }
  const datasets = nameDatasets(prints);
  const entries: Entry[] = [];
  const setups = new Map<Entry, string>();
  for (const [at, { name: run, store }] of runs.entries()) {
    const { splits, protocol: shownUnder, epochs } = store.header.settings;
    for (const split of splits) {
      const shown = {
        dataset: datasets[at] ?? "",
        split,
        splitDigest: store.header.splits[split] ?? "",
        shownUnder,
      };
      const withSource = hasSource(store.split(split));
      const isKnown = entries.some(
        (entry) =>
          entry.isBaseline &&
          Object.entries(shown).every(([key, value]) => entry[key as keyof typeof shown] === value),
      );
      const baselines = withSource && !isKnown && options.baselines !== false ? BASELINES : [];
      for (const sheet of await readSplit(store, split, baselines)) {
        const name = nameOf(sheet);
        const id = slugOf(`${name} ${split}`, [run, name, split, sheet.isBaseline]);
        const entry = {
          id,
          name,
          run,
          ...shown,
          seed: seedOf(store.header.settings, split),
          epochs: sheet.isBaseline ? 1 : epochs,
          hasSource: withSource,
          ...sheet,
        };
        entries.push(entry);
        if (!sheet.isBaseline) setups.set(entry, setupOf(store, sheet));
      }
    }
  }
  return {
    runs: runs.map(({ name, store: { folder, header } }) => ({
      name,
      folder,
      created: header.created,
      promptName: header.settings.prompt_name,
      asksForCwes: asksForCwes(header.settings.prompt),
    })),
    entries: withDistinctNames(entries, setups),
  };
}
