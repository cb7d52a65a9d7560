// Whether ten times the cases cost ten times as much. A quadratic step would make that up to a hundred.
import { appendFileSync } from "node:fs";
import path from "node:path";
import { audit } from "../../src/audit/audit.ts";
import { formatTextTable } from "../../src/cli/output/table-output.ts";
import { trueAnswer } from "../../src/dataset/labels/true-answer.ts";
import { openDataset } from "../../src/dataset/open.ts";
import { select } from "../../src/dataset/selection/filters.ts";
import { writeTrainingData } from "../../src/formats/sft.ts";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { formatCsv } from "../../src/report/print/csv.ts";
import { buildSection, SECTION_KINDS } from "../../src/report/print/sections.ts";
import { openStudy } from "../../src/report/study/study.ts";
import { dryRun } from "../../src/run/dry-run.ts";
import { grade } from "../../src/run/grading/reward.ts";
import { scoreAnswers } from "../../src/run/grading/submissions.ts";
import { run } from "../../src/run/run.ts";
import { makePlanted, writeDataset } from "./made-planted.ts";
import type { Figure } from "./measure.ts";

/** MIZAN_BENCH_CASES=100000 tries the largest dataset that mizan is meant for. */
const LARGE = Number(process.env.MIZAN_BENCH_CASES ?? 1000);

function listSteps(scratch: string, count: number): Record<string, () => Promise<unknown>> {
  const [dataset = "", answers = "", folder = "", chats = ""] = [
    "dataset",
    "answers.jsonl",
    "run",
    "sft.jsonl",
  ].map((name) => path.join(scratch, name));
  return {
    write: () => writeDataset(dataset, makePlanted(count)),
    "filter and draw": async () => {
      const opened = await openDataset(dataset);
      select(opened, { partition: "train", cases: [...opened.cases.keys()], limit: count });
    },
    "plan a run": () =>
      dryRun({
        dataset,
        folder,
        models: ["openai-compatible/made-up"],
        baseUrl: "http://127.0.0.1:1/v1",
        task: "reproduce",
      }),
    "grade and score": async () => {
      const opened = await openDataset(dataset);
      for (const sample of opened.samples) {
        const answer = JSON.stringify({ sample_id: sample.id, ...trueAnswer(sample) });
        const { reward } = await grade({ dataset: opened, sample: sample.id, answer });
        if (reward !== 1) throw new Error(`The true answer to ${sample.id} got ${reward}.`);
        appendFileSync(answers, `${answer}\n`);
      }
      await scoreAnswers(opened, answers);
    },
    "export sft": async () => writeTrainingData(chats, await openDataset(dataset)),
    audit: async () => audit(await openDataset(dataset), { skip: ["compiler"] }),
    run: () => run({ dataset, folder, agents: ["unsafe-lines"] }),
    report: async () => {
      const study = await openStudy([folder]);
      for (const kind of SECTION_KINDS) {
        const { tables, records } = buildSection(kind, study, {}, { cutoff: "2024-01-01" });
        for (const table of tables) formatTextTable(table, true);
        formatCsv(records);
      }
    },
  };
}

/** The CPU seconds of each step. */
function timeSteps(count: number): Promise<Map<string, number>> {
  return withScratchFolder(async (scratch) => {
    const seconds = new Map<string, number>();
    for (const [name, step] of Object.entries(listSteps(scratch, count))) {
      const start = process.cpuUsage();
      await step();
      const { user, system } = process.cpuUsage(start);
      seconds.set(name, (user + system) / 1e6);
    }
    return seconds;
  });
}

export async function* bench(): AsyncIterable<Figure> {
  // The first pass loads and warms the code.
  await timeSteps(20);
  const [small, large] = [await timeSteps(LARGE / 10), await timeSteps(LARGE)];
  for (const [name, seconds] of large) {
    yield {
      name: `CPU to ${name}, ten times the cases`,
      value: seconds / (small.get(name) ?? 0),
      detail: `${seconds.toFixed(1)} s for ${LARGE} planted cases`,
      atMost: 15,
    };
  }
}
