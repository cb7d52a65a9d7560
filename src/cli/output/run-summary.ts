import { hasSource } from "../../dataset/index.ts";
import { type Spending, sumTokens } from "../../models/index.ts";
import { groupBy } from "../../platform/index.ts";
import { formatCost, formatCount, PLANTED_NOTE, scoreTable } from "../../report/index.ts";
import {
  type EntrantResult,
  formatEntrantName,
  type GradedEntrant,
  type GradedRun,
  gradeRun,
  gradeSplit,
  listGrades,
  type RunResults,
  RunStore,
} from "../../run/index.ts";
import { type AnyTask, describeLeftOut } from "../../tasks/index.ts";
import { asksForCwes } from "../../tasks/locate/index.ts";
import { log, print, printJson } from "./streams.ts";
import { formatTextTable } from "./table-output.ts";

const FAULTS_SHOWN = 10;

function formatSpending({ usage, cost }: Spending): string {
  const cached = usage.cacheRead > 0 ? ` (${formatCount(usage.cacheRead)} cached)` : "";
  const price = cost === null ? "cost unknown" : formatCost(cost);
  return `${formatCount(usage.input)} tokens in${cached}, ${formatCount(usage.output)} out, ${price}`;
}

function listNotes({ scoring }: AnyTask, result: EntrantResult, name: string): string[] {
  const { outcomes, usage, complete, score, planned } = result;
  const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
  const notes = [
    !complete && `UNFINISHED, ${score.samples} of ${planned} attempts: not comparable with other rows`,
    Object.keys(outcomes).some((outcome) => outcome !== "answered") && counts.join(", "),
    score.samples > 0 && scoring.describeScore?.(score),
    sumTokens(usage) > 0 && formatSpending(result),
  ].filter(Boolean);
  return notes.length > 0 ? [`${name}: ${notes.join("; ")}.`] : [];
}

/** As after a growth that named only some of them. */
function hasUnlikeSplits(store: RunStore): boolean {
  const { settings, not_mutated } = store.header;
  const listSamples = (split: string) =>
    store.split(split).samples.flatMap(({ id }) => (id in not_mutated ? [] : id));
  return new Set(settings.splits.map((split) => listSamples(split).sort().join())).size > 1;
}

async function formatRun(
  { store, filters, entrants, results: all }: GradedRun,
  isBrief: boolean,
): Promise<string> {
  const { results, shown_under, complete, not_mutated, dataset_mutations, epochs, usage, cost } = all;
  const { splits, prompt, fresh_seed } = store.header.settings;
  const { fewer_epochs = {} } = store.header;
  const protocol = results[0]?.score.protocol ?? shown_under;
  const label = (name: string, split: string) => (splits.join() === "vanilla" ? name : `${name}, ${split}`);
  const withBaselines = complete && splits.every((split) => hasSource(store.split(split)));
  const absent = store.task.baselines.filter(
    (name) => withBaselines && !entrants.some(({ agent }) => agent === name),
  );
  const baselines: GradedEntrant[] = [];
  for (const split of splits)
    baselines.push(
      ...(await gradeSplit(store, split, {
        protocols: [protocol],
        filters,
        entrants: [],
        baselines: absent,
      })),
    );
  const lines = [...entrants, ...[...groupBy(baselines, ({ agent }) => [agent]).values()].flat()].map(
    (graded) => {
      const name =
        label(formatEntrantName(graded), graded.split) + (graded.gaps.length > 0 ? " (unfinished)" : "");
      return { ...graded, name: graded.isBaseline ? `(${name})` : name, rows: listGrades(graded, protocol) };
    },
  );
  return [
    formatTextTable(scoreTable(lines, { task: all.task, scoredUnder: protocol, isBrief }), isBrief),
    ...(all.planted ? [PLANTED_NOTE] : []),
    ...(all.hint ? [`Each prompt had the hint ${all.hint}.`] : []),
    ...describeLeftOut(all.left_out ?? []),
    ...(absent.length > 0 ? ["Rows in brackets are baselines on the same samples."] : []),
    ...(epochs > 1 ? [`An agent's row counts each sample ${epochs} times, once in each epoch.`] : []),
    ...Object.entries(fewer_epochs).map(
      ([row, own]) => `But ${row} has ${own === 1 ? "1 epoch" : `${own} epochs`}.`,
    ),
    ...(hasUnlikeSplits(store)
      ? [
          "The splits hold different samples, so these rows do not compare them. mizan compare does, on the samples that they share.",
        ]
      : []),
    ...(asksForCwes(prompt) ? [] : ["This prompt asks for no CWE, so that score says nothing."]),
    ...(protocol === shown_under ? [] : [`The samples were shown under the ${shown_under} protocol.`]),
    ...(fresh_seed === undefined
      ? []
      : [`The fresh split has seed ${fresh_seed}. --fresh-seed ${fresh_seed} shows it to another run.`]),
    ...(dataset_mutations.length > 0
      ? [`The dataset was already mutated by: ${dataset_mutations.join(", ")}.`]
      : []),
    ...(not_mutated.length > 0
      ? [`In no mutated split, because they don't compile: ${not_mutated.join(", ")}.`]
      : []),
    ...results.flatMap((result) =>
      listNotes(store.task, result, label(formatEntrantName(result), result.split)),
    ),
    ...(results.some((result) => sumTokens(result.usage) === sumTokens(usage))
      ? []
      : [`In all: ${formatSpending({ usage, cost })}.`]),
    ...(all.unexplained ?? []).map(
      (one) =>
        `Unexplained, for a person to read: ${formatEntrantName(one)} on ${one.sample} (${one.split}). The test is in ${one.attempt}, and the reports in ${one.grade}.`,
    ),
  ].join("\n");
}

/** Without `graded`, the run is read again for its table. */
export async function printRun(
  results: RunResults & { readonly error?: string },
  { json: asJson, allFigures }: { readonly json?: boolean; readonly allFigures?: boolean },
  graded?: GradedRun,
): Promise<void> {
  for (const [sample, error] of Object.entries(results.not_building)) {
    log(`warning: ${sample} does not build on this compiler, and was run all the same: ${error}`);
  }
  const faults = results.results.flatMap((result) =>
    result.faults
      .filter(({ reason }) => reason !== results.error)
      .map(
        ({ sample, reason }) =>
          `not scored: ${formatEntrantName(result)} on ${sample} (${result.split}): ${reason}`,
      ),
  );
  for (const fault of faults.slice(0, FAULTS_SHOWN)) log(fault);
  if (faults.length > FAULTS_SHOWN)
    log(`not scored: ${faults.length - FAULTS_SHOWN} more, which --json lists`);
  if (asJson) printJson(results);
  else if (results.results.some(({ score }) => score.samples > 0))
    print(`\n${await formatRun(graded ?? (await gradeRun(new RunStore(results.run))), !allFigures)}`);
}
