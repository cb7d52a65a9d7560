import type { Command } from "commander";
import { defineEvalExport } from "./export-eval.ts";
import { defineParquetExport } from "./export-parquet.ts";
import { defineSftExport } from "./export-sft.ts";

export function define(command: Command): void {
  defineParquetExport(command.command("parquet"));
  defineEvalExport(command.command("eval"));
  defineSftExport(command.command("sft"));
}
