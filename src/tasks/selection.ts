import { type Dataset, type Filters, type Protocol, select } from "../dataset/index.ts";
import { counted, groupBy, InputError } from "../platform/index.ts";
import type { AnyTask } from "./registry.ts";

/** A vulnerable sample that passed the filters, and that the task cannot use. */
export interface LeftOutSample {
  readonly sample: string;
  readonly cases: readonly string[];
  readonly reason: string;
}

/** A line for each reason, with the bugs that it leaves out. */
export function describeLeftOut(leftOut: readonly LeftOutSample[]): string[] {
  return [...groupBy(leftOut, ({ reason }) => [reason])].map(([reason, own]) => {
    const cases = [...new Set(own.flatMap((one) => one.cases))].join(", ");
    return `Left out: ${counted(own.length, "sample")} of ${cases}: ${reason.replace(/\.$/, "")}.`;
  });
}

/** The samples that pass the filters and that the task takes. A limit counts only those. */
export function selectForTask(
  task: AnyTask,
  whole: Dataset,
  filters: Filters,
): { dataset: Dataset; leftOut: LeftOutSample[] } {
  if (!task.explainLeftOut) return { dataset: select({ ...whole, fixes: undefined }, filters), leftOut: [] };
  const { limit, seed } = filters;
  const passing = select(whole, { ...filters, vulnerableOnly: true, limit: undefined });
  const leftOut = passing.samples.flatMap((sample) => {
    const reason = task.explainLeftOut?.(whole, sample);
    return reason === undefined ? [] : { sample: sample.id, cases: sample.cases, reason };
  });
  const ids = new Set(leftOut.map(({ sample }) => sample));
  const samples = passing.samples.filter(({ id }) => !ids.has(id));
  if (samples.length === 0)
    throw new InputError(
      [`The task ${task.name} can use none of the selected samples.`, ...describeLeftOut(leftOut)].join("\n"),
    );
  return { dataset: select({ ...passing, samples }, { limit, seed }), leftOut };
}

export function requireProtocol({ name, scoring }: AnyTask, protocol: Protocol): void {
  if (!scoring.protocols.includes(protocol))
    throw new InputError(`The task ${name} has no ${protocol} protocol. Drop --protocol.`);
}
