import type { Command } from "commander";
import { defineParquetExport } from "./export-parquet.ts";

export function define(command: Command): void {
  defineParquetExport(command.command("parquet"));
}
