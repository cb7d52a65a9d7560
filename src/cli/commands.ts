import type { Command } from "commander";

interface Entry {
  readonly summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: Readonly<Record<string, Entry>> = {
  catalog: { summary: "List the cases of the catalog, or show one", load: () => import("./catalog.ts") },
};
