// Samples as tasks for Harbor, and for the harnesses and trainers that read its format.
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { CatalogSelection } from "../../catalog/index.ts";
import {
  chooseDefaultSeed,
  type Dataset,
  isPlanted,
  type Level,
  mutationHistory,
  openFolder,
  readEdition,
  requireVacant,
  SPLITS,
} from "../../dataset/index.ts";
import { choose, createFolder, digestOfJson, formatJson, InputError, version } from "../../platform/index.ts";
import { type SampleOptions, type ShownSample, showSample } from "../../run/index.ts";
import { chooseToolchain, digestOfCrate, findToolchain } from "../../rust/index.ts";
import { createBackendChooser, openSelection } from "../../sources/index.ts";
import { DEFAULT_TASK, findTask, type LeftOutSample, selectForTask, TASK_NAMES } from "../../tasks/index.ts";
import { HARBOR_FORMAT } from "./layout.ts";
import { TaskWriter } from "./task-folder.ts";

const INDEX = "mizan-harbor.json";

/** The samples that `exportHarbor` writes, what is asked about them, and where they go. */
export interface HarborOptions
  extends CatalogSelection,
    Omit<SampleOptions, "dataset" | "sample" | "limits"> {
  /** A folder, a Parquet file or a git URL. Without it, the catalog. */
  readonly dataset?: string;
  /** New or empty. */
  readonly folder: string;
  /** By default, `vanilla`. */
  readonly split?: string;
  /** Without it, 42; for the `fresh` split, a random one, which the export's index records. */
  readonly seed?: number;
  /** An image that already has Rust, Node and the system's libraries. Without it, each Dockerfile installs them. */
  readonly baseImage?: string;
}

/** What `exportHarbor` wrote. It tells the verdicts, so it is not for an agent's eyes. */
export interface HarborExport {
  /** Its bugs are planted. */
  readonly planted?: true;
  readonly tasks: readonly {
    /** Its folder. */
    readonly name: string;
    readonly sample: string;
    readonly cases: readonly string[];
    readonly level: Level;
    readonly vulnerable: boolean;
    readonly has_solution: boolean;
  }[];
  readonly left_out: readonly LeftOutSample[];
}

/** An agent can see this in its container's mounts. It comes from what the agent is shown, so it tells no more. */
function nameTask({ task, prompt, crate }: ShownSample, taken: ReadonlySet<string>): string {
  for (let repeat = 0; ; repeat++) {
    const name = `${task.name}-${digestOfJson([prompt, digestOfCrate(crate), repeat]).slice(0, 12)}`;
    if (!taken.has(name)) return name;
  }
}

async function makeSplit(whole: Dataset, folder: string, options: HarborOptions) {
  const split = choose("split", options.split ?? "vanilla", SPLITS);
  if (split === "vanilla") return { dataset: whole, leftOut: [] };
  const { fillSplit, mutationsOfSplit } = await import("../../mutate/index.ts");
  options.onProgress?.(`Making the ${split} split.`);
  const { left_out } = await fillSplit(folder, whole, {
    split,
    mutations: mutationsOfSplit(split),
    seed: options.seed ?? chooseDefaultSeed(split),
    protocol: "blind",
    toolchain: await chooseToolchain(options),
    backendFor: createBackendChooser(options.sandbox),
    signal: options.signal,
  });
  const leftOut = whole.samples.flatMap(({ id, cases }) =>
    left_out[id] === undefined ? [] : { sample: id, cases, reason: left_out[id] },
  );
  return { dataset: openFolder(folder), leftOut };
}

/** Writes a folder for each sample, in Harbor's task format, whole or not at all. */
export async function exportHarbor(options: HarborOptions): Promise<HarborExport> {
  const { folder, baseImage, hint, onProgress, filters: given = {} } = options;
  if (baseImage !== undefined && !/^\w[\w.:/@-]*$/.test(baseImage))
    throw new InputError("--base-image takes an image's name, such as registry.example/rust-and-node:1.");
  requireVacant(folder);
  const task = findTask(choose("task", options.task ?? DEFAULT_TASK, TASK_NAMES));
  const passing = await openSelection(options.dataset, {
    ...options,
    filters: { ...given, limit: undefined },
  });
  const selected = selectForTask(task, passing, { limit: given.limit, seed: given.seed ?? options.seed });
  const show = (dataset: Dataset, sample: string) => showSample({ ...options, dataset, sample });
  // A mistaken prompt or hint shows here, before the slow work.
  for (const { id } of selected.dataset.samples.slice(0, 1)) await show(selected.dataset, id);
  const grader = await task.grading?.open(options);

  return createFolder(folder, async (draft) => {
    const scratch = path.join(draft, "scratch");
    const { dataset, leftOut } = await makeSplit(selected.dataset, path.join(scratch, "split"), options);
    const writer = new TaskWriter(scratch, await findToolchain(options.toolchain), baseImage);
    const tasks: HarborExport["tasks"][number][] = [];
    const taken = new Set<string>();
    for (const { id, cases, level, vulnerable } of dataset.samples) {
      options.signal?.throwIfAborted();
      const shown = await show(dataset, id);
      const name = nameTask(shown, taken);
      const solution = task.solve?.(shown.sample) ?? (await grader?.solve(shown.dataset, shown.sample));
      await writer.write(path.join(draft, name), shown, solution);
      taken.add(name);
      tasks.push({ name, sample: id, cases, level, vulnerable, has_solution: solution !== undefined });
      if (tasks.length % 20 === 0)
        onProgress?.(`Written ${tasks.length} of ${dataset.samples.length} tasks.`);
    }
    const written = {
      ...(isPlanted(dataset) && { planted: true as const }),
      tasks,
      left_out: [...selected.leftOut, ...leftOut],
    };
    const origin = { catalog: readEdition(dataset), mutations: mutationHistory(dataset) };
    const header = { format_version: HARBOR_FORMAT, mizan_version: version(), task: task.name, hint };
    writeFileSync(path.join(draft, INDEX), formatJson({ ...header, ...origin, ...written }));
    rmSync(scratch, { recursive: true, force: true });
    return written;
  });
}
