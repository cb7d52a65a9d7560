import { existsSync } from "node:fs";
import path from "node:path";
import { INDEX_FILE, isPlanted, openDataset } from "../../dataset/index.ts";
import { InputError } from "../../platform/index.ts";
import { PLANTED_NOTE, scoreTable } from "../../report/index.ts";
import { gradeAnswers, gradeRunFolder } from "../../run/index.ts";
import { describeLeftOut } from "../../tasks/index.ts";
import { addBuildFlags, addFilterFlags, parseProtocol, toFilters } from "../flags/common.ts";
import { defineFlags, type InferFlags, type Subcommand } from "../flags/group.ts";
import { parseTask } from "../flags/task.ts";
import { printRun } from "../output/run-summary.ts";
import { log, print, printJson } from "../output/streams.ts";
import { addAllFiguresFlag, formatTextTable } from "../output/table-output.ts";

const addScoreFlags = defineFlags((command) =>
  addFilterFlags(
    addBuildFlags(
      addAllFiguresFlag(command)
        .option("--task <name>", "the task that the answers are for (default: locate)", parseTask)
        .option("--protocol <name>", "blind or paper (default: the run's own, else blind)", parseProtocol),
    ),
  ),
);

type Flags = InferFlags<typeof addScoreFlags> & { readonly json?: true };

async function printAnswersScore(source: string, file: string, flags: Flags): Promise<void> {
  const { protocol = "blind", sandbox, toolchain } = flags;
  const options = { task: flags.task, sandbox, toolchain, onProgress: log };
  const dataset = await openDataset(source);
  const planted = isPlanted(dataset) || undefined;
  const { task, rows, problems, leftOut } = await gradeAnswers(
    dataset,
    file,
    protocol,
    toFilters(flags),
    options,
  );
  const missing = problems.filter((one) => (one.line ?? one.file) === undefined).map(({ sample }) => sample);
  for (const { sample, line, problem, file: own } of problems) {
    const where = line === undefined ? own : `${file}, line ${line}`;
    if (where !== undefined) log(`warning: ${where}: the answer for ${sample} is invalid: ${problem}`);
  }
  if (missing.length > 0) {
    log(
      `warning: no answer for ${missing.length} of ${rows.length} samples, counted as invalid: ${missing.slice(0, 5).join(", ")}${missing.length > 5 ? ", ..." : ""}`,
    );
  }
  for (const row of rows)
    if (task.scoring.isUnexplained?.(row))
      log(`Unexplained, for a person to read: the answer for ${row.sample}.`);
  const isBrief = !flags.allFigures;
  const table = () =>
    formatTextTable(
      scoreTable([{ name: "answers", rows }], { task: task.name, scoredUnder: protocol, isBrief }),
      isBrief,
    );
  const score = task.scoring.toScore(rows, protocol);
  const described = task.scoring.describeScore?.(score);
  if (flags.json) printJson({ ...score, planted, left_out: task.explainLeftOut && leftOut });
  else
    print(
      [
        table(),
        ...(planted ? [PLANTED_NOTE] : []),
        ...describeLeftOut(leftOut),
        ...(described ? [`answers: ${described}.`] : []),
      ].join("\n"),
    );
}

async function printRunScore(folder: string, flags: Flags): Promise<void> {
  if (existsSync(path.join(folder, INDEX_FILE))) {
    throw new InputError(
      `${folder} is a dataset. Name a file of answers too: mizan score DATASET ANSWERS.jsonl`,
    );
  }
  const graded = await gradeRunFolder(folder, { protocol: flags.protocol, filters: toFilters(flags) });
  if (graded.results.task !== (flags.task ?? graded.results.task))
    throw new InputError(`${folder} is a run of the task ${graded.results.task}. Drop --task.`);
  await printRun(graded.results, flags, graded);
  if (graded.results.complete) return;
  log(`error: ${folder} is unfinished. A run command that names the missing attempts makes them.`);
  process.exitCode = 1;
}

export function define(command: Subcommand): void {
  addScoreFlags(command)
    .usage("DATASET ANSWERS.jsonl [options]\n       mizan score RUN [options]")
    .argument("<source>", "a run folder, or a dataset folder, Parquet file or git URL")
    .argument(
      "[answers]",
      "for a dataset: an answer a line, each with its sample_id; for reproduce also a folder of SAMPLE_ID.rs",
    )
    .action((source, answers, flags) =>
      answers === undefined ? printRunScore(source, flags) : printAnswersScore(source, answers, flags),
    );
}
