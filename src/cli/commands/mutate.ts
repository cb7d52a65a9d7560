import { existsSync } from "node:fs";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { DEFAULT_SEED, INDEX_FILE, SPLIT_MUTATIONS, SPLITS } from "../../dataset/index.ts";
import {
  type Coverage,
  type CueCoverage,
  computeShares,
  LOG_FILE,
  loadMutations,
  MUTATIONS,
  type Mutant,
  type Mutation,
  type MutationLog,
  mutationsNamed,
} from "../../mutate/index.ts";
import { digestOfFiles, getFileText } from "../../platform/index.ts";
import { MANIFEST } from "../../rust/index.ts";
import { type MutateOptions, mutate } from "../../sources/mutate/index.ts";
import {
  addBuildFlags,
  addSelectionFlags,
  collect,
  gatherFilters,
  parseProtocol,
  splitAtCommas,
  wholeNumber,
} from "../flags/common.ts";
import type { Matching, Subcommand } from "../flags/group.ts";
import { log, print, printable, printJson } from "../output/streams.ts";
import { formatTable } from "../output/table.ts";

function printMutations(plugins: readonly Mutation[], asJson: boolean | undefined): void {
  const mutations = [...MUTATIONS, ...plugins].map(({ name, summary, example }) => {
    const splits = SPLITS.filter((split) => SPLIT_MUTATIONS[split].some((member) => member === name));
    return { name, summary, splits, example };
  });
  if (asJson) printJson({ mutations, splits: SPLIT_MUTATIONS });
  else
    print(
      formatTable(
        ["mutation", "splits", "what it does"],
        mutations.map(({ name, splits, summary }) => [
          name,
          splits.length === SPLITS.length - 1 ? "all" : splits.join(", "),
          summary,
        ]),
      ),
    );
}

/** In git's form, which can say that a file has moved. */
function formatDiff(folder: string, { original, crate, paths }: Mutant): string {
  const patchOf = ([first, last]: [string, string]) => {
    const [before, after] = [getFileText(original.files, first) ?? "", getFileText(crate.files, last) ?? ""];
    const [from, to] = [`${folder}/${first}`, `${folder}/${last}`];
    const options = { headerOptions: FILE_HEADERS_ONLY };
    const rename = first === last ? "" : `rename from ${from}\nrename to ${to}\n`;
    const patch =
      before === after
        ? ""
        : createTwoFilesPatch(`a/${from}`, `b/${to}`, before, after, undefined, undefined, options);
    return rename + patch && `diff --git a/${from} b/${to}\n${rename}${patch}`;
  };
  return [...paths].sort().map(patchOf).join("");
}

function describeOutcome(mutant: Mutant | undefined): string {
  if (!mutant) return "does not compile";
  return digestOfFiles(mutant.crate.files) === digestOfFiles(mutant.original.files) ? "unchanged" : "mutated";
}

const REASONS_SHOWN = 2;

const percent = (share: number) => `${Math.round(100 * share)}%`;

function formatOverlap({ run_length, mean, samples }: MutationLog["overlap"]): string {
  if (mean === null) return `Overlap: the original has no ${run_length} tokens in a row.`;
  const shares = computeShares(Object.values(samples)).sort((a, b) => a - b);
  const range = [shares[0], shares.at(-1)].map((share) => percent(share ?? mean)).join(" to ");
  const spread = shares.length > 1 ? ` (the mean of ${shares.length} samples; ${range})` : "";
  return `Overlap: ${percent(mean)} of the original's ${run_length}-token runs survive${spread}.`;
}

function formatCues({ labelled, unlabelled }: CueCoverage): string {
  const share = ({ cued, lines }: Coverage) =>
    `${cued} of ${lines}${lines > 0 ? ` (${percent(cued / lines)})` : ""}`;
  return `Lines with a cue nearby: ${share(labelled)} labelled, ${share(unlabelled)} unlabelled.`;
}

function formatTotals({ totals, cues, overlap }: MutationLog): string {
  const rows = Object.entries(totals).map(([name, { sites, declined }]) => {
    const reasons = Object.entries(declined).sort(([, a], [, b]) => b - a);
    const main = reasons.slice(0, REASONS_SHOWN).map(([reason, count]) => `${reason} (${count})`);
    return [
      name,
      String(sites).padStart(9),
      String(reasons.reduce((sum, [, count]) => sum + count, 0)).padStart(8),
      main.join("; "),
    ];
  });
  const table = formatTable(["mutation", "rewritten", "declined", "mostly for"], rows);
  return [table, "", formatOverlap(overlap), ...(cues ? [formatCues(cues)] : [])].join("\n");
}

export function define(command: Subcommand): void {
  // A mutation may be named twice, so this list keeps its repeats.
  const append = (typed: string, earlier: string[] = []) => [...earlier, ...splitAtCommas(typed)];
  const own = command
    .argument(
      "[source]",
      "a dataset folder, Parquet file, git URL or crate (default: this folder if it is one, else the catalog)",
    )
    .option("-m, --mutations <names...>", "mutations in the order of applying, or all", append)
    .option("--split <name>", SPLITS.join(", "))
    .option(
      "-s, --seed <n>",
      `the same seed gives the same bytes (default: ${DEFAULT_SEED}; for fresh, a random one)`,
      wholeNumber(0),
    )
    .option("--protocol <name>", "blind or paper (default: blind)", parseProtocol)
    .option(
      "-o, --output <folder>",
      "a new or empty folder (default: in place, in a folder that checkout wrote)",
    )
    .option("--diff", "print the changes and write nothing")
    .option("--list", "list the mutations")
    .option("--plugin <file>", "a module with mutations of your own (repeatable)", collect)
    .option(
      "--concurrency <n>",
      "samples at once (default: two more than the cores; fewer if memory is short)",
      wholeNumber(1, 256),
    );
  addSelectionFlags(addBuildFlags(own)).action(async (named, flags) => {
    const { json, list, diff, output, plugin, mutations, ...rest } = gatherFilters(flags);
    const plugins = await loadMutations(plugin ?? []);
    if (list) return printMutations(plugins, json);
    const source =
      named ??
      (flags.catalog === undefined && (existsSync(INDEX_FILE) || existsSync(MANIFEST)) ? "." : undefined);
    const diffs: string[] = [];
    let done = 0;
    const result = await mutate({
      ...(rest satisfies Matching<typeof rest, MutateOptions>),
      source,
      mutations: mutations ? mutationsNamed(mutations, plugins) : flags.split ? [] : plugins,
      folder: output,
      preview: diff,
      onProgress: log,
      onSample({ id, path }, mutant) {
        log(`[${++done}] ${id}: ${describeOutcome(mutant)}`);
        if (!mutant) return;
        if (diff) diffs.push(formatDiff(path, mutant));
      },
    });
    const place = output ?? source;
    if (json) {
      printJson({ ...result, ...(diff ? { diff: diffs.join("") } : { output: place }) });
    } else if (diff) {
      // Only a terminal needs escapes. Anything else gets the exact patch, or it would not apply.
      const patch = diffs.join("");
      process.stdout.write(process.stdout.isTTY ? printable(patch) : patch);
      log(`${formatTotals(result)}\nThis was a preview with seed ${result.seed}. Nothing was written.`);
    } else {
      print(
        `${formatTotals(result)}\n\nWrote ${place} with seed ${result.seed}. Its ${LOG_FILE} has the details.`,
      );
    }
    const errors = Object.values(result.left_out);
    if (errors.length === 0) return;
    log(
      `${errors.join("\n\n")}\n\nerror: ${errors.length} of ${done} samples are left out, because they do not compile.`,
    );
    process.exitCode = 1;
  });
}
