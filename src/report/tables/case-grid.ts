import { type Level, normalCwe } from "../../dataset/index.ts";
import { groupBy } from "../../platform/index.ts";
import { type GradedAttempt, listGrades, type PlannedAttempt } from "../../run/index.ts";
import { findTask, type TaskName } from "../../tasks/index.ts";
import { type EntryHead, findCase, listPlanned, type Study, toEntryHead } from "../study/entries.ts";
import { groupEntries, type TableScope } from "../study/groups.ts";
import { inNaturalOrder, type View } from "../study/view.ts";

/** "hit": this case's own bug was found. "unsure": one of the sample's bugs was, and the task cannot tell which. */
export type CellState = "hit" | "unsure" | "miss" | "invalid" | "unfinished";

export interface GridAttempt {
  readonly sample: string;
  readonly epoch: number;
  readonly state: CellState;
}

export interface GridRow {
  readonly case: string;
  readonly crate: string;
  readonly cwes: readonly string[];
  /** How many of the grid's entries found it, at any level and in any epoch. */
  readonly foundBy: number;
  /** How many have a scored attempt and surely found it in none. */
  readonly missedBy: number;
  /** One for each of the grid's entries. A level has an attempt for each epoch, or none if it has no sample. */
  readonly cells: readonly Readonly<Record<Level, readonly GridAttempt[]>>[];
}

/** How each entry did on each case. */
export interface CaseGrid extends TableScope {
  readonly entries: readonly EntryHead[];
  readonly rows: readonly GridRow[];
}

function toCellState(slot: PlannedAttempt | GradedAttempt, task: TaskName, id: string): CellState {
  if (!("valid" in slot)) return "unfinished";
  if (!slot.valid) return "invalid";
  const { test, listCases } = findTask(task).scoring.hit;
  if (listCases) return listCases(slot).includes(id) ? "hit" : "miss";
  if (!test(slot)) return "miss";
  return slot.cases.length === 1 ? "hit" : "unsure";
}

function countFinders(cells: GridRow["cells"]): Pick<GridRow, "foundBy" | "missedBy"> {
  const states = cells.map(
    (cell) => new Set(Object.values(cell).flatMap((own) => own.map(({ state }) => state))),
  );
  const count = (...wanted: CellState[]) => states.filter((own) => wanted.some((one) => own.has(one))).length;
  return {
    foundBy: count("hit"),
    missedBy: count("hit", "unsure", "miss", "invalid") - count("hit", "unsure"),
  };
}

/** A case may survive in a sample that was cut for another. Its own is the one with the fewest cases. */
function ownSample<T extends PlannedAttempt>(slots: readonly T[]): T[] {
  const [own] = slots.toSorted((a, b) => a.cases.length - b.cases.length || a.position - b.position);
  return slots.filter(({ sample }) => sample === own?.sample).sort((a, b) => a.epoch - b.epoch);
}

const byCase = <T extends PlannedAttempt>(slots: readonly T[]) =>
  groupBy(slots, ({ vulnerable, cases }) => (vulnerable ? cases : []));

/** The paper's Table 7, without the baselines. */
export function caseGrids(study: Study, view: View = {}): CaseGrid[] {
  return groupEntries(study, view).map(({ scope, entries: all }) => {
    const entries = all.filter(({ isBaseline }) => !isBaseline);
    const columns = entries.map((entry) => byCase([...listGrades(entry, scope.scoredUnder), ...entry.gaps]));
    const cases = [...byCase(entries.slice(0, 1).flatMap(listPlanned))].filter(
      ([id]) => !view.cases?.length || view.cases.includes(id),
    );
    const rows = cases.flatMap(([id, slots]) => {
      const cells = columns.map((column) => {
        const at = (level: Level) =>
          ownSample(column.get(id)?.filter((slot) => slot.level === level) ?? []).map((slot) => ({
            sample: slot.sample,
            epoch: slot.epoch,
            state: toCellState(slot, scope.task, id),
          }));
        return { crate: at("crate"), file: at("file"), function: at("function") };
      });
      const { crate, cwes } = findCase(study, scope, id) ?? (ownSample(slots)[0] as PlannedAttempt);
      const isWanted = !view.cwes?.length || view.cwes.some((cwe) => cwes.includes(normalCwe(cwe)));
      return isWanted ? { case: id, crate, cwes, ...countFinders(cells), cells } : [];
    });
    return {
      ...scope,
      entries: entries.map(toEntryHead),
      // A planted case's id says nothing, so those go by crate.
      rows: rows.sort(
        (a, b) => (scope.planted && inNaturalOrder(a.crate, b.crate)) || inNaturalOrder(a.case, b.case),
      ),
    };
  });
}
