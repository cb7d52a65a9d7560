// A row for each attempt, for those who do their own statistics.
import { asReal, type Field, type Fields, readField } from "../../platform/index.ts";
import type { AttemptRow, MissingAttempt } from "../../run/index.ts";
import { findTask } from "../../tasks/index.ts";
import { attemptFragment } from "../site/links.ts";
import { type Entry, findCase, type Study } from "../study/entries.ts";
import { resolveSetting } from "../study/groups.ts";
import { selectEntries, type View } from "../study/view.ts";
import { formatCost } from "./amounts.ts";
import { NOTHING } from "./cells.ts";
import type { EntryRecord } from "./records.ts";
import type { PrintedTable } from "./table.ts";

export const toSnakeCase = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** `{ byBug: { line: { found: 1 } } }` gives `by_bug_line_found`. */
function flatten(counts: object, fractional: readonly string[], prefix = ""): [string, Field][] {
  return Object.entries(counts).flatMap(([key, value]): [string, Field][] => {
    const name = prefix + toSnakeCase(key);
    if (Array.isArray(value)) return [[name, value.join(" ")]];
    if (typeof value === "object" && value !== null) return flatten(value, fractional, `${name}_`);
    return [[name, fractional.includes(key) ? asReal(value) : value]];
  });
}

function toFields(entry: Entry, attempt: AttemptRow | MissingAttempt, view: View, site: string): Fields {
  const { task, hint, dataset, shownUnder, scoredUnder } = resolveSetting(entry, view);
  const { scoring } = findTask(task);
  const { sample, epoch, tokenKinds } = attempt;
  const row = "judged" in attempt ? attempt : undefined;
  const { blind, [scoredUnder]: judgement } = row?.judged ?? {};
  return {
    sample,
    model: entry.model,
    agent: entry.agent,
    name: entry.name,
    split: entry.split,
    epoch,
    outcome: "judged" in attempt ? attempt.outcome : attempt.why.replace(" ", "-"),
    scored: judgement !== undefined,
    reward: asReal(blind && scoring.reward(blind)),
    ...Object.fromEntries(flatten(judgement ?? {}, scoring.fractionalCounts ?? [])),
    tokens_in: attempt.tokensIn,
    tokens_out: attempt.tokensOut,
    tokens_cache_read: tokenKinds?.cacheRead ?? 0,
    tokens_cache_write: tokenKinds?.cacheWrite ?? 0,
    tokens_reasoning: tokenKinds?.reasoning ?? 0,
    cost_usd: asReal(attempt.cost),
    seconds: asReal(row && row.durationMs / 1000),
    level: attempt.level,
    vulnerable: attempt.vulnerable,
    twin: attempt.twin,
    cases: attempt.cases.join(" "),
    crate: attempt.crate,
    cwes: attempt.cwes.join(" "),
    date: attempt.date,
    label_source: attempt.labelSource,
    witnessed: attempt.witnessed,
    run: entry.run,
    origin: row?.origin ?? entry.run,
    dataset,
    task,
    hint,
    shown_under: shownUnder,
    scored_under: scoredUnder,
    link: row && `${site}${attemptFragment({ ...entry, sample, epoch })}`,
  };
}

/** Those that were tried, scored or not, so that the costs add up. `site` is the address of the site's page. */
export function listAttemptRecords(study: Study, view: View, site = "index.html"): EntryRecord[] {
  const entrants = selectEntries(study, view).filter(({ isBaseline }) => !isBaseline);
  return entrants.flatMap((entry) =>
    [...entry.rows, ...entry.gaps.filter(({ why }) => why !== "not made")]
      .sort((a, b) => a.position - b.position || a.epoch - b.epoch)
      .map((attempt) => {
        const kind = findCase(study, entry, attempt.cases[0] ?? "")?.planted?.kind;
        return {
          entry: entry.id,
          fields: { ...toFields(entry, attempt, view, site), ...(kind && { kind }) },
        };
      }),
  );
}

export const toPlainRecord = (fields: Fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, readField(field)]));

export function attemptsTable(records: readonly Fields[]): PrintedTable {
  const anyPlanted = records.some(({ planted }) => planted);
  return {
    title: "Attempts",
    label: "attempts",
    head: [
      "Entrant",
      "Split",
      "Sample",
      ...(anyPlanted ? ["Bug"] : []),
      "Outcome",
      "Epoch",
      "Reward",
      "Cost",
    ],
    firstNumeric: anyPlanted ? 5 : 4,
    rows: records.map(({ name, split, sample, planted, outcome, epoch, reward, cost_usd: cost }) => [
      ...[name, split, sample, ...(anyPlanted ? [planted ? "planted" : "real"] : []), outcome, epoch].map(
        String,
      ),
      typeof reward === "number" ? reward.toFixed(2) : NOTHING,
      typeof cost === "number" ? formatCost(cost) : "unknown",
    ]),
    notes: [],
  };
}
