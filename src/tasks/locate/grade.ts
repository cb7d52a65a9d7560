import { LRUCache } from "lru-cache";
import {
  type Answer,
  type Dataset,
  findCrateName,
  type Protocol,
  requireSource,
  type Sample,
} from "../../dataset/index.ts";
import { type Files, onceEach } from "../../platform/index.ts";
import { type ItemTable, itemTable } from "./item-table.ts";
import { type Judgement, judge, needsItems } from "./judge.ts";
import type { Grade } from "./metrics.ts";

/** Whoever keeps a sample's files keeps its table too. */
const findItemTables = onceEach((files: Files) => onceEach((sample: Sample) => itemTable(sample, files)));

/** Nobody lets go of the files of these, so only the latest are kept. */
const tablesWithoutFiles = new LRUCache<Sample, ItemTable>({
  max: 64,
  memoMethod: (sample) => itemTable(sample, new Map()),
});

/** Loads the sample's table of items only where that matters. */
export async function judgeAnswer(
  dataset: Dataset,
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
): Promise<Judgement> {
  if (protocol === "blind") requireSource(dataset, "Scoring under the blind protocol");
  const table = needsItems(answer, protocol)
    ? findItemTables((await dataset.load(sample)).files)(sample)
    : tablesWithoutFiles.memo(sample);
  return judge(sample, answer, protocol, table, dataset.cases);
}

/** Judges one answer that is in no run. */
export async function grade(
  dataset: Dataset,
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
): Promise<Grade> {
  const { id, cases, level, vulnerable } = sample;
  const judgement = await judgeAnswer(dataset, sample, answer, protocol);
  return { sample: id, crate: findCrateName(dataset, sample), cases, level, vulnerable, ...judgement };
}
