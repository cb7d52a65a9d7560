import { LEVELS } from "../../src/dataset/index.ts";
import { type Entry, listPlanned } from "../../src/report/index.ts";
import { fixName, type ShownFile } from "../../src/report/site/index.ts";
import type { PlannedAttempt } from "../../src/run/index.ts";
import { findTask } from "../../src/tasks/index.ts";
import { findSource } from "../attempt/code-pane.tsx";
import { Diff } from "../attempt/diff.tsx";
import { useData } from "../load.ts";
import { Notice, Waiting } from "../parts/notice.tsx";
import type { CaseProps } from "../site.ts";

const NO_MARKS = new Map();

/** A task that shows no patched samples is judged against each sample's fix, which the site then has. */
const findFix = (entry: Entry, { twin, position }: PlannedAttempt) =>
  findTask(entry.task).scoring.hit.clears ? findSource(entry, twin) : fixName(entry.splitDigest, position);

/** The twins whose diff is most nearly this fix alone: unmutated, with the fewest cases, and smallest. */
function chooseTwins({ site, bug }: CaseProps) {
  return site.study.entries
    .filter(({ isBaseline, dataset }) => !isBaseline && dataset === bug.dataset)
    .flatMap((entry) =>
      listPlanned(entry)
        .filter(({ vulnerable, cases }) => vulnerable && cases.includes(bug.id))
        .map((slot) => ({
          ...slot,
          split: entry.split,
          before: findSource(entry, slot.sample),
          after: findFix(entry, slot),
        })),
    )
    .filter(({ before, after }) => before && after)
    .sort(
      (a, b) =>
        Number(b.split === "vanilla") - Number(a.split === "vanilla") ||
        a.cases.length - b.cases.length ||
        LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level),
    )[0];
}

export function Fix(props: CaseProps) {
  const twins = chooseTwins(props);
  const [before, after] = [useData<ShownFile[]>(twins?.before), useData<ShownFile[]>(twins?.after)];
  const others = twins?.cases.filter((id) => id !== props.bug.id) ?? [];
  return (
    <section class="card pane">
      <header>
        <div>
          <h2>The fix</h2>
          {twins && (
            <p>
              Between the twins at {twins.level} level.
              {others.length > 0 && ` It also fixes ${others.join(", ")}.`}
            </p>
          )}
        </div>
      </header>
      {!twins && <Notice>These runs hold no patched twin of this case with its source.</Notice>}
      {twins && twins.split !== "vanilla" && (
        <Notice kind="warning">
          These runs have it only on the {twins.split} split, so the diff mixes the fix with mutations.
        </Notice>
      )}
      {twins && !(before.data && after.data) && <Waiting problem={before.problem ?? after.problem} />}
      {before.data && after.data && (
        <Diff
          before={before.data}
          after={after.data}
          own="before"
          direction="− vulnerable, + patched"
          marks={NO_MARKS}
          route={props.route}
        />
      )}
    </section>
  );
}
