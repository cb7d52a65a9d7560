import { normalCwe, requireKnown } from "../../dataset/index.ts";
import { InputError } from "../../platform/index.ts";
import { findTask, requireProtocol } from "../../tasks/index.ts";
import { canScore, listPlanned, type Study } from "./entries.ts";
import { listChoices, listNames, selectEntries, type View } from "./view.ts";

/** Refuses a view that is mistyped or would show nothing. */
export function checkView(study: Study, view: View): void {
  const { tasks, bugs, splits, cases, cwes, levels } = listChoices(study);
  const entrants = study.entries.filter(({ isBaseline }) => !isBaseline);
  requireKnown("task", view.task ? [view.task] : [], tasks);
  requireKnown("value of --bugs", view.bugs ? [view.bugs] : [], bugs);
  requireKnown("split", view.splits ?? [], splits);
  requireKnown("model", view.models ?? [], entrants.flatMap(listNames));
  requireKnown("case", view.cases ?? [], cases);
  if (view.samples)
    requireKnown(
      "sample",
      view.samples,
      entrants.flatMap(listPlanned).map(({ sample }) => sample),
    );
  requireKnown("CWE", view.cwes?.map(normalCwe) ?? [], cwes);
  if (view.since && view.until && view.since > view.until) {
    throw new InputError(`--since ${view.since} is after --until ${view.until}.`);
  }
  const shown = selectEntries(study, view).filter(({ isBaseline }) => !isBaseline);
  if (shown.length === 0) {
    throw new InputError(
      `The filters select no attempt (levels: ${levels.join(", ")}; splits: ${splits.join(", ")}). Loosen or drop one.`,
    );
  }
  if (shown.some((entry) => canScore(entry, view.protocol ?? entry.shownUnder))) return;
  for (const { task, shownUnder } of shown) requireProtocol(findTask(task), view.protocol ?? shownUnder);
  throw new InputError(
    "Scoring under the blind protocol needs source code, and the imported logs had none. Add --protocol paper, or import them again with --dataset.",
  );
}
