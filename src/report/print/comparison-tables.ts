import { counted, groupBy } from "../../platform/index.ts";
import { type Difference, MIN_CRATES } from "../../score/index.ts";
import { listMetrics } from "../../tasks/index.ts";
import { describeSetting } from "../study/groups.ts";
import type { Comparison, Contrast } from "../tables/compare.ts";
import {
  changeCell,
  describeDominant,
  formatEntrant,
  NOTHING,
  percent,
  points,
  signedRange,
} from "./cells.ts";
import { CHANGE_NOTE, notesOnChanges } from "./study-tables.ts";
import type { PrintedTable } from "./table.ts";

const VERDICTS: Readonly<Record<Difference["verdict"], string>> = {
  higher: "second is higher",
  lower: "second is lower",
  "cannot tell apart": "cannot tell apart",
  "too few crates": `cannot tell apart: under ${MIN_CRATES} crates`,
  "no figure": NOTHING,
};

const formatSplits = ({ first, second }: Contrast) =>
  first.split === second.split ? first.split : `${first.split} to ${second.split}`;

function listNotes(contrast: Contrast): string[] {
  const { first, second, samples, crates, onlyFirst, onlySecond } = contrast;
  const leftOut =
    onlyFirst + onlySecond > 0
      ? `; left out: ${onlyFirst} that only the first has, ${onlySecond} that only the second has`
      : "";
  return [
    `On ${formatSplits(contrast)}: ${counted(samples, "sample")} of ${counted(crates, "crate")}${leftOut}.`,
    ...[first, second].flatMap((side) =>
      side.isBaseline
        ? []
        : side.dominant.map((answer) =>
            describeDominant({ ...side, name: `${side.name} on ${side.split}` }, answer),
          ),
    ),
  ];
}

/** One pair of entrants, with a row for each figure and split. */
function differenceTable(comparison: Comparison, contrasts: readonly Contrast[]): PrintedTable {
  const label = (side: "first" | "second") =>
    contrasts[0] &&
    formatEntrant(
      contrasts[0][side],
      contrasts.every((own) => own[side].finished),
    );
  const rows = listMetrics(comparison).flatMap(({ id, title }) =>
    contrasts.map((contrast, at) => {
      const own = contrast.figures[id];
      return [
        at === 0 ? title : "",
        formatSplits(contrast),
        percent(own.first),
        percent(own.second),
        points(own.difference),
        signedRange(own.interval),
        VERDICTS[own.verdict],
      ];
    }),
  );
  return {
    title: `First: ${label("first")}. Second: ${label("second")}. (${describeSetting(comparison)})`,
    head: ["Figure", "Split", "First", "Second", "Difference", "95% interval", "Verdict"],
    firstNumeric: 2,
    rows,
    notes: [
      "Percentages, on the samples that both sides have. The difference is the second less the first; its interval is paired and clustered by crate.",
      ...new Set(contrasts.flatMap(listNotes)),
    ],
  };
}

/** The two halves of the paper's Table 9, after the figures by bug. */
function changeTables(comparison: Comparison): PrintedTable[] {
  const { changes } = comparison;
  const halves = groupBy(changes.length > 0 ? listMetrics(comparison) : [], ({ f1Of, isByBug }) => [
    isByBug ? "by bug" : f1Of ? "micro-F1" : "detection",
  ]);
  return [...halves].map(([half, metrics]) => ({
    title: `Change from vanilla${halves.size > 1 ? `, ${half}` : ""} (${describeSetting(comparison)})`,
    head: ["Entrant", "Split", ...metrics.map(({ title }) => title)],
    firstNumeric: 2,
    rows: changes.flatMap(({ entry, finished, vanilla, changes: own }) => [
      [
        formatEntrant(entry, finished),
        "vanilla",
        ...metrics.map(({ id }) => percent(vanilla.figures[id].value)),
      ],
      ...own.map((change) => [
        "",
        `${change.split}${change.finished ? "" : " (unfinished)"}`,
        ...metrics.map(({ id }) => changeCell(change.figures[id])),
      ]),
    ]),
    notes: [CHANGE_NOTE, ...notesOnChanges(changes)],
  }));
}

export function comparisonTables(comparison: Comparison): PrintedTable[] {
  const pairs = [
    ...groupBy(comparison.comparisons, ({ first, second }) => [`${first.name}\n${second.name}`]).values(),
  ];
  const differences = pairs.map((contrasts) => differenceTable(comparison, contrasts));
  const noted = differences.map((table, at) =>
    at === pairs.length - 1 ? { ...table, notes: [...table.notes, ...comparison.notes] } : table,
  );
  const changes = changeTables(comparison).map((table) => ({ ...table, label: "changes" }));
  return [...noted.map((table) => ({ ...table, label: "comparison" })), ...changes].map((table) => ({
    ...table,
    notes: [...table.notes, comparison.citation],
  }));
}
