import type { Command } from "commander";

interface Entry {
  readonly summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: Readonly<Record<string, Entry>> = {};
