// Verifies a release of the catalog: every sample as it is, and a seeded draw from each mutated split.
// Stop it at any time. The same command goes on, since it skips what has passed on the same inputs.
import { parseArgs } from "node:util";
import { openCatalog } from "../src/catalog/index.ts";
import { type SampleResult, verifyCatalog } from "../src/catalog/verify/index.ts";
import {
  type Dataset,
  DEFAULT_SEED,
  LEVELS,
  openDataset,
  type Sample,
  SPLITS,
  trueAnswer,
} from "../src/dataset/index.ts";
import { withScratchFolder } from "../src/platform/index.ts";
import { judgeAlone } from "../src/run/grading/submissions.ts";
import { mutate } from "../src/sources/mutate/index.ts";
import { findTask } from "../src/tasks/index.ts";

const { values } = parseArgs({
  options: {
    catalog: { type: "string" },
    "advisory-db": { type: "string" },
    /** From each mutated split. */
    samples: { type: "string", default: "20" },
    seed: { type: "string", default: String(DEFAULT_SEED) },
    concurrency: { type: "string" },
    /** Proves again what was proved when a lock was written, perhaps by an earlier mizan. */
    "ignore-locks": { type: "boolean" },
  },
});
const [limit, seed] = [Number(values.samples), Number(values.seed)];
const concurrency = values.concurrency === undefined ? undefined : Number(values.concurrency);
const isReused = ({ checks }: SampleResult) => checks.some(({ reused }) => reused);

function report(sample: SampleResult, done: number, total: number): void {
  if (isReused(sample)) return;
  console.error(`[${done}/${total}] ${sample.id} (${sample.split}): ${sample.status}`);
  for (const { check, message } of sample.checks) if (message) console.error(`  ${check}: ${message}`);
}

const catalog = openCatalog(values.catalog);
const task = findTask("locate");
const listAccepted = ({ bugs }: Sample) =>
  JSON.stringify(bugs?.map(({ id, sites }) => [id, sites.map(({ lines }) => lines.map((line) => line.id))]));

/** The true answer gets full marks, exactly and by bug, and no mutation has taken a line from a site. */
async function checkAnswers(dataset: Dataset): Promise<string[]> {
  const faults: string[] = [];
  for (const sample of dataset.samples) {
    const text = JSON.stringify(trueAnswer(sample));
    const row = await judgeAlone(task, dataset, sample, { text, protocol: "blind" });
    const score = task.scoring.toScore([row], "blind");
    const figures = [score.cwe, score.function, score.line, ...Object.values(score.by_bug ?? {})];
    if (!score.by_bug || figures.some(({ f1 }) => f1 !== 1))
      faults.push(`${sample.id}: its true answer loses`);
    const plain = catalog.samples.find(({ id }) => id === sample.id);
    if (!plain || listAccepted(plain) !== listAccepted(sample))
      faults.push(`${sample.id}: its sites differ from those of vanilla`);
  }
  return faults;
}

for (const [at, split] of SPLITS.entries()) {
  const isVanilla = split === "vanilla";
  const { status, samples, findings, toolchain } = await verifyCatalog({
    catalog: values.catalog,
    advisoryDb: isVanilla ? values["advisory-db"] : undefined,
    // With a filter nothing is locked. Each split has a draw of its own, so that together they reach more crates.
    filters: isVanilla ? { levels: [...LEVELS] } : { limit, seed: seed + at },
    splits: [split],
    seed,
    resume: true,
    trustLocks: !values["ignore-locks"],
    concurrency,
    onSample: report,
  });
  for (const { recipe, message } of findings) console.log(`${recipe}: ${message}`);
  const bad = samples.filter((sample) => sample.status !== "passed");
  console.log(
    `${split}: ${samples.length - bad.length} of ${samples.length} samples passed with ${toolchain}, ${samples.filter(isReused).length} of them earlier or when they were locked.`,
  );
  for (const sample of bad) console.log(`  ${sample.id}: ${sample.status}`);

  const ids = samples.filter((sample) => sample.status === "passed" && !sample.left_out).map(({ id }) => id);
  const faults = await withScratchFolder(async (folder) => {
    if (isVanilla) return checkAnswers(catalog);
    await mutate({ catalog: values.catalog, filters: { samples: ids }, split, seed, concurrency, folder });
    return checkAnswers(await openDataset(folder));
  });
  console.log(`${split}: ${faults.length} faults in the answers of ${ids.length} samples.`);
  for (const fault of faults) console.log(`  ${fault}`);
  if (status !== "passed" || faults.length > 0) process.exitCode = 1;
}
