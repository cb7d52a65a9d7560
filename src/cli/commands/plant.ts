import { LEVELS } from "../../dataset/index.ts";
import { type PlantOptions, plant } from "../../plant/index.ts";
import { choose, counted } from "../../platform/index.ts";
import { addBuildFlags, collectList, wholeNumber } from "../flags/common.ts";
import type { Matching, Subcommand } from "../flags/group.ts";
import { withHeartbeat } from "../output/heartbeat.ts";
import { log, print, printJson } from "../output/streams.ts";
import { formatTable } from "../output/table.ts";

export function define(command: Subcommand): void {
  const own = command
    .argument("[crates...]", "folders, or releases as NAME@VERSION (default: the shipped list)")
    .requiredOption("-o, --output <folder>", "a new or empty folder")
    .option("-s, --seed <n>", "the same seed gives the same dataset (default: a random one)", wholeNumber(0))
    .option("--limit <n>", "only n cases, spread over crates and kinds of fault", wholeNumber(1))
    .option(
      "-l, --level <level>",
      "file, function or all: also write these levels",
      collectList((typed) => choose("level", typed, [...LEVELS, "all"] as const)),
    )
    .option("--concurrency <n>", "crates to work on at once (default: one for each core)", wholeNumber(1));
  addBuildFlags(own).action(async (crates, { json, output: folder, level = [], ...rest }) => {
    const options = rest satisfies Matching<typeof rest, PlantOptions>;
    const levels = LEVELS.filter((name) => level.includes(name) || level.includes("all"));
    const result = await withHeartbeat((onProgress) =>
      plant({ ...options, crates, folder, levels, onProgress }),
    );
    if (json) return printJson(result);
    const { cases, samples, seed, kinds } = result;
    const rows = result.crates.map(({ crate, tried, cases, twins, reason }) => [
      crate,
      `${tried}`,
      `${cases}`,
      reason ?? (twins ? "" : "no twins: it may have a further fault"),
    ]);
    const byKind = Object.entries(kinds).map(([kind, count]) => [kind, `${count}`]);
    if (cases < (options.limit ?? 0))
      log(
        `note: these crates give only ${cases} of ${options.limit} cases, when no kind may give over a third.`,
      );
    for (const name of levels.filter((one) => (result.levels[one] ?? 0) < cases))
      log(
        `note: ${result.levels[name] ?? 0} of the ${cases} cases could be cut to ${name} level and proved there.`,
      );
    print(
      `${formatTable(["crate", "faults tried", "cases", "note"], rows)}\n\n${formatTable(["kind", "cases"], byKind)}\n\n` +
        `Wrote ${folder}: ${counted(cases, "case")} in ${counted(samples, "sample")}, with the seed ${seed}. Keep the seed and the folder private.`,
    );
  });
}
