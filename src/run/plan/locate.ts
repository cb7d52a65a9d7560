import { existsSync } from "node:fs";
import path from "node:path";
import { openCatalog } from "../../catalog/index.ts";
import { type Dataset, nameOfEdition, readEdition } from "../../dataset/index.ts";
import { memoize } from "../../platform/index.ts";
import { resumePrompt } from "../../tasks/index.ts";
import type { Environment } from "../execute/executor.ts";
import { listSelections } from "../store/selections.ts";
import { RUN_FILE, RunStore } from "../store/store.ts";
import { findEarlierSamples } from "./earlier-catalog.ts";
import { requireSafeMounts } from "./mounts.ts";
import type { Plan, RunOptions } from "./plan.ts";
import type { Settings } from "./settings.ts";
import { nameDefaultFolder } from "./settings-table.ts";

export interface LocatedRun {
  readonly folder: string;
  /** The run that the folder holds already, if any. */
  readonly store: RunStore | undefined;
  readonly dataset: Dataset;
  /** Without the digests, which take a download of every sample. */
  readonly settings: Settings;
  /** The dataset without its filters, which a stored run's other samples are checked against. */
  openWhole(): Promise<Dataset>;
}

/** `--limit N` once took the first N samples, and a run that began so must go on with them. */
async function selectFirst(limit: number, { source }: Plan, { filters }: RunOptions): Promise<Dataset> {
  const all = await source.open({ ...filters, limit: undefined });
  return { ...all, fixes: undefined, samples: all.samples.slice(0, limit) };
}

/** Finds the folder of a local, queued or dry run, and checks that its mounts give nothing away. */
export async function locateRun(
  plan: Plan,
  environment: Environment,
  options: RunOptions,
): Promise<LocatedRun> {
  const { sandbox, toolchain, cargo_switches } = environment;
  const wanted = { ...plan.settings, sandbox, toolchain: null, cargo_switches, dataset_digest: "" };
  const folder = options.folder ?? nameDefaultFolder(wanted);
  // A queued run's mounts are folders of its workers, which this machine need not have.
  const mayBeAbsent = options.queue !== undefined;
  requireSafeMounts(wanted.mounts, { dataset: wanted.dataset, run: folder, mayBeAbsent });
  const store = existsSync(path.join(folder, RUN_FILE)) ? new RunStore(folder) : undefined;
  const stored = store?.header.settings;
  const { limit } = wanted.filters;
  const tookFirst =
    limit !== undefined &&
    store &&
    listSelections(store).some(({ filters }) => filters.limit !== undefined && filters.seed === undefined);
  const openWhole = memoize(() => plan.source.open());
  const settings = {
    ...wanted,
    filters: tookFirst ? { ...wanted.filters, seed: undefined } : wanted.filters,
    prompt: resumePrompt(plan.task, wanted, stored),
    toolchain: toolchain === undefined ? (stored?.toolchain ?? null) : toolchain,
  };
  const { isTrusted } = plan.source;
  const edition = plan.refusal && isTrusted ? readEdition(openCatalog()) : wanted.catalog;
  const earlier =
    store &&
    isTrusted &&
    findEarlierSamples(store, edition, settings, plan.refusal ? undefined : plan.dataset);
  if (stored && earlier) {
    const { catalog } = stored;
    const name = catalog ? nameOfEdition(catalog) : "an earlier catalog";
    options.listener?.({
      kind: "note",
      text: `${folder} began on ${name}, and keeps those samples and labels. For today's catalog, choose another folder with -o.`,
    });
    return {
      folder,
      store,
      dataset: earlier,
      settings: { ...settings, catalog },
      openWhole,
    };
  }
  if (plan.refusal && (isTrusted || stored?.filters.year === undefined)) throw plan.refusal;
  return {
    folder,
    store,
    dataset: tookFirst ? await selectFirst(limit, plan, options) : plan.dataset,
    settings,
    openWhole,
  };
}
