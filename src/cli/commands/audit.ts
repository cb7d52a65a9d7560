import { type Audit, type AuditFinding, type AuditOptions, audit, CHECKS } from "../../audit/index.ts";
import { counted } from "../../platform/index.ts";
import { openSelection } from "../../sources/index.ts";
import {
  addBuildFlags,
  addSelectionFlags,
  collectList,
  gatherFilters,
  wholeNumber,
} from "../flags/common.ts";
import type { Matching, Subcommand } from "../flags/group.ts";
import { log, print, printJson } from "../output/streams.ts";
import { formatTable } from "../output/table.ts";

const SAMPLES_SHOWN = 8;

const percent = (rate: number | null) => (rate === null ? "-" : (100 * rate).toFixed(1));

function formatFinding({ check, samples, message }: AuditFinding): string {
  const more = samples.length > SAMPLES_SHOWN ? ` and ${samples.length - SAMPLES_SHOWN} more` : "";
  return `${check}: ${samples.slice(0, SAMPLES_SHOWN).join(", ")}${more}\n${message.replace(/^(?=.)/gm, "  ")}`;
}

function formatChecks({ skipped, findings, caveats }: Audit): string {
  const names = new Set([...CHECKS.map(({ name }) => name), ...findings.map(({ check }) => check)]);
  const rows = [...names].map((name) => {
    const { length } = findings.filter(({ check }) => check === name);
    const caveat = caveats.find(({ check }) => check === name);
    const result = skipped.includes(name)
      ? "SKIPPED"
      : length > 0
        ? counted(length, "finding")
        : "nothing found";
    return [name, caveat ? `${result}; ${caveat.message}` : result];
  });
  return formatTable(["check", "result"], rows);
}

function formatBaselines({ baselines: { size, functions } }: Audit): string {
  const { shorter, longer, equal } = size.pairs;
  const rows = Object.entries(functions).map(([level, { uncalled, every }]) => [
    level,
    ...[uncalled, every].map(({ tp, fn, f1 }) => percent(tp + fn > 0 ? f1 : null)),
  ]);
  return [
    `Size alone gets ${percent(size.accuracy)}% of the verdicts right, and the commoner verdict ${percent(size.majority_accuracy)}%.`,
    `The vulnerable twin is shorter in ${counted(shorter, "pair")}, longer in ${longer} and as long in ${equal}.`,
    "",
    formatTable(["function F1 of naming", "the uncalled functions", "every function"], rows, 1),
  ].join("\n");
}

function formatAudit(result: Audit): string {
  const { findings, samples, skipped } = result;
  const partly = skipped.length > 0 ? `, with ${counted(skipped.length, "check")} skipped` : "";
  const total = `${counted(findings.length, "finding")} in ${counted(samples, "sample")}${partly}.`;
  return [...findings.map(formatFinding), formatChecks(result), formatBaselines(result), total].join("\n\n");
}

export function define(command: Subcommand): void {
  const checks = CHECKS.map(({ name, summary }) => [name, summary]);
  const own = command
    .argument("[dataset]", "a dataset folder, Parquet file or git URL (default: the catalog)")
    .option("--only <checks>", "run only these checks, separated by commas", collectList(String))
    .option(
      "--skip <checks>",
      "leave these out; `compiler` stands for the two slow ones",
      collectList(String),
    )
    .option(
      "--concurrency <n>",
      "samples at once (default: one a core; fewer if memory is short)",
      wholeNumber(1, 256),
    )
    .addHelpText("after", `\n${formatTable(["check", "finds that"], checks)}`);
  addSelectionFlags(addBuildFlags(own)).action(async (source, flags) => {
    const { json, catalog, filters, ...rest } = gatherFilters(flags);
    const dataset = await openSelection(source, { catalog, filters });
    let done = 0;
    const result = await audit(dataset, {
      ...(rest satisfies Matching<typeof rest, AuditOptions>),
      onProgress: log,
      onSample: ({ id }) => log(`[${++done}/${dataset.samples.length}] ${id}`),
    });
    if (json) printJson(result);
    else print(formatAudit(result));
    if (result.findings.length > 0) process.exitCode = 1;
  });
}
