import type { Command } from "commander";
import { leaderboardCsv } from "../report/csv.ts";
import { leaderboards } from "../report/leaderboard.ts";
import { openStudy } from "../report/study.ts";
import { isoDate } from "./flags.ts";
import { print } from "./output.ts";

interface Flags {
  readonly format?: string;
  readonly output?: string;
  readonly cutoff?: string;
  readonly json?: boolean;
}

async function report(folders: string[], _flags: Flags): Promise<void> {
  print(leaderboardCsv(leaderboards(await openStudy(folders))).trimEnd());
}

export function define(command: Command): void {
  command
    .argument("<runs...>", "run folders")
    .option("-o, --output <path>", "the site's folder or, with --format, a file")
    .option("--format <name>", "print tables: markdown, csv or latex")
    .option("--cutoff <date>", "also score cases disclosed before and after this day (YYYY-MM-DD)", isoDate)
    .action(report);
}
