import type { Command } from "commander";
import { defineParquetExport } from "./export-parquet.ts";

/** As in the reference, the dataset is the current folder. */
export function define(command: Command): void {
  defineParquetExport(command.command("prepare-dataset"), ".");
}
