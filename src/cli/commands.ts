import type { Subcommand } from "./flags/group.ts";

interface CommandEntry {
  readonly summary: string;
  load(): Promise<{ define(command: Subcommand): void }>;
}

export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  run: { summary: "Run agents on a dataset and score them", load: () => import("./commands/run.ts") },
  worker: { summary: "Make attempts for run --queue", load: () => import("./commands/worker.ts") },
  score: { summary: "Score a run again, or a file of answers", load: () => import("./commands/score.ts") },
  merge: { summary: "Make one run of several", load: () => import("./commands/merge.ts") },
  report: { summary: "Write the site, or tables for a paper", load: () => import("./commands/report.ts") },
  scan: {
    summary: "Find recalled identifiers and searches for the answer in trajectories",
    load: () => import("./commands/scan.ts"),
  },
  view: {
    summary: "Serve the site of some runs on loopback, and open it",
    load: () => import("./commands/view.ts"),
  },
  compare: {
    summary: "Tell two runs, models or splits apart, or say that one cannot",
    load: () => import("./commands/compare.ts"),
  },
  mutate: {
    summary: "Rewrite a dataset or a crate, keeping its behaviour and labels",
    load: () => import("./commands/mutate.ts"),
  },
  reduce: {
    summary: "Cut a crate down to what some of its lines need",
    load: () => import("./commands/reduce.ts"),
  },
  plant: {
    summary: "Plant faults in sound crates, as a dataset that no model has seen",
    load: () => import("./commands/plant.ts"),
  },
  checkout: {
    summary: "Write samples and their labels to a folder",
    load: () => import("./commands/checkout.ts"),
  },
  export: {
    summary: "Write a dataset or a run in another tool's format",
    load: () => import("./commands/export/export.ts"),
  },
  import: { summary: "Make a run from an Inspect log", load: () => import("./commands/import.ts") },
  evaluate: {
    summary: "RustMizan's command for export parquet --reference",
    load: () => import("./commands/export/evaluate.ts"),
  },
  catalog: {
    summary: "List, show, add or verify the cases of the catalog",
    load: () => import("./commands/catalog/catalog.ts"),
  },
  audit: { summary: "Check a dataset for wrong labels and leaks", load: () => import("./commands/audit.ts") },
  cache: { summary: "Show or clear the cache", load: () => import("./commands/cache.ts") },
  doctor: { summary: "Check what this machine has and lacks", load: () => import("./commands/doctor.ts") },
};
