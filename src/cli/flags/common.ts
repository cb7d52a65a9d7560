import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { type Filters, LEVELS, PARTITIONS, PROTOCOLS, SUITE_NAMES } from "../../dataset/index.ts";
import { choose, readText } from "../../platform/index.ts";
import { BACKENDS } from "../../sandbox/index.ts";
import { defineFlags, type InferFlags } from "./group.ts";

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`,
    );
  };
}

export function isoDate(typed: string): string {
  if (z.iso.date().safeParse(typed).success) return typed;
  throw new InvalidArgumentError("Give a date as YYYY-MM-DD.");
}

export function splitAtCommas(typed: string): string[] {
  return typed
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Parses a flag that may be repeated, and whose value may hold a comma, as a path may. */
export const collect = (typed: string, earlier: string[] = []) => [...earlier, typed];

/** A flag that may be repeated or hold a comma-separated list. */
export function collectList<T>(parse: (typed: string) => T): (typed: string, earlier?: T[]) => T[] {
  return (typed, earlier = []) => {
    const parts = splitAtCommas(typed);
    if (parts.length === 0) throw new InvalidArgumentError("It is empty.");
    return [...new Set([...earlier, ...parts.map(parse)])];
  };
}

const MAX_LIST_BYTES = 16 * 2 ** 20;

export const isListFile = (typed: string) => /[/\\]|\.(txt|csv|lst)$/i.test(typed);

function collectSampleIds(typed: string, earlier?: string[]): string[] {
  const listed = isListFile(typed) ? readText(typed, MAX_LIST_BYTES).replace(/[\s"']+/g, ",") : typed;
  return collectList(String)(listed, earlier);
}

export const parseProtocol = (typed: string) => choose("protocol", typed, PROTOCOLS);
export const parseBackend = (typed: string) => choose("sandbox", typed, BACKENDS);

/** The flags of the library's `BuildOptions`. */
export const addBuildFlags = defineFlags((command) =>
  command
    .option("--sandbox <name>", `${BACKENDS.join(", ")} (default: the first that works)`, parseBackend)
    .option("--toolchain <name>", "a rustup toolchain (default: the rustc on the PATH)"),
);

export const addCatalogFlag = defineFlags((command) =>
  command.option(
    "--catalog <folder>",
    "a catalog of your own, in place of mizan's; repeat it to join several (mizan's is builtin)",
    collect,
  ),
);

export const addFilterFlags = defineFlags((command) =>
  command
    .optionsGroup("Filters:")
    .option("--suite <name>", "paper (the paper's cases) or quick (8 small ones)", (typed) =>
      choose("suite", typed, SUITE_NAMES),
    )
    .option("--partition <name>", "train or test: two fixed sets of crates that share none", (typed) =>
      choose("partition", typed, PARTITIONS),
    )
    .option(
      "-l, --level <level>",
      "crate, file, function or all",
      collectList((typed) => choose("level", typed, [...LEVELS, "all"] as const)),
    )
    .option(
      "-v, --vuln-ids <ids...>",
      "samples that hold these cases, such as vuln-0001",
      collectList(String),
    )
    .option("--sample-ids <ids...>", "these samples, or a .txt file that lists them", collectSampleIds)
    .option("-y, --year <year>", "disclosed in this year", wholeNumber(1970, 9999))
    .option("-c, --cwe-types <cwes...>", "with one of these CWEs, such as CWE-416", collectList(String))
    .option("--since <date>", "disclosed on or after this day (YYYY-MM-DD)", isoDate)
    .option("--witnessed", "samples of cases whose fault a witness shows")
    .option("--limit <n>", "only n samples: twins, drawn across crates", wholeNumber(1))
    .optionsGroup("Options:"),
);

type FilterFlags = InferFlags<typeof addFilterFlags>;

/** The flags, with those that filter gathered into the library's `filters`. */
export function gatherFilters<Flags extends FilterFlags>(flags: Flags) {
  const { suite, partition, level, vulnIds, sampleIds, year, cweTypes, since, witnessed, limit, ...others } =
    flags;
  const levels = level && LEVELS.filter((name) => level.includes(name) || level.includes("all"));
  const filters: Filters = {
    suite,
    partition,
    levels,
    cases: vulnIds,
    samples: sampleIds,
    year,
    cwes: cweTypes,
    since,
    witnessed,
    limit,
  };
  return { ...others, filters };
}

export const toFilters = (flags: FilterFlags) => gatherFilters(flags).filters;

/** For the commands that read the catalog when no dataset is named. */
export const addSelectionFlags = defineFlags((command) => addFilterFlags(addCatalogFlag(command)));
