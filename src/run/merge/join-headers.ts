// Whether some runs can be one, and the header that it gets.
import { InputError, version } from "../../platform/index.ts";
import { joinSettings } from "../plan/join-settings.ts";
import { isForeignLog, isOfShippedCatalog } from "../plan/settings.ts";
import { CATALOG_SETTING, diffShown, type SettingChange } from "../plan/settings-table.ts";
import { GradeStore } from "../store/grades.ts";
import { countPlannedEpochs, withEpochs } from "../store/growth.ts";
import { diffDatasetNames, diffSplits } from "../store/join-splits.ts";
import { hasSameDigests, joinSelections, listHeld, listSelections } from "../store/selections.ts";
import { chooseRunFormat, nameRow, type RunHeader, type RunStore } from "../store/store.ts";
import type { PlacedTry } from "./tries.ts";

const GRADER = "the judge's version or toolchain";

/** Samples that came with equal digests are known to be alike, even if the runs show them in different splits. */
function listVouched(a: RunStore, b: RunStore): Set<string> {
  const others = listSelections(b);
  const shared = listSelections(a).filter((one) => others.some((other) => hasSameDigests(one, other)));
  return new Set(shared.flatMap(({ samples }) => samples));
}

async function diffRuns(a: RunStore, b: RunStore): Promise<SettingChange[]> {
  const [own, other] = [a.header.settings, b.header.settings];
  const [held, otherHeld, vouched] = [listHeld(a), listHeld(b), listVouched(a, b)];
  const isSameSelection = held.size === vouched.size && otherHeld.size === vouched.size;
  const [grader, otherGrader] = [a, b].map((store) => new GradeStore(store).grader);
  const changes = [
    ...joinSettings(own, other).changes.filter(({ name }) => name !== CATALOG_SETTING || !isSameSelection),
    ...(isSameSelection ? [] : diffDatasetNames(a.firstSplit(), b.firstSplit())),
    ...diffShown(
      { "the dataset's mutations": own.dataset_mutations },
      { "the dataset's mutations": other.dataset_mutations },
    ),
    ...diffShown({ "another tool's log": isForeignLog(own) }, { "another tool's log": isForeignLog(other) }),
    ...(grader && otherGrader ? diffShown({ [GRADER]: grader }, { [GRADER]: otherGrader }) : []),
  ];
  if (changes.length > 0) return changes;
  for (const split of own.splits.filter((name) => other.splits.includes(name))) {
    changes.push(...(await diffSplits(split, a.split(split), b.split(split), a.task.grading !== undefined)));
    const alsoThere = listHeld(b, [split]);
    for (const id of listHeld(a, [split])) if (alsoThere.has(id)) vouched.add(id);
  }
  const isOneCatalog = [own, other].every((one) => isOfShippedCatalog(one) && one.catalog);
  const unchecked = [...held].find((id) => otherHeld.has(id) && !vouched.has(id));
  if (changes.length > 0 || unchecked === undefined || isOneCatalog) return changes;
  throw new InputError(
    `${a.folder} and ${b.folder} show ${unchecked} in no common split, so nothing says that it is the same sample. Grow both by one split, such as with --agent always-vulnerable --split vanilla, and merge again.`,
  );
}

export async function requireAlike(stores: readonly RunStore[]): Promise<void> {
  for (const [at, a] of stores.entries()) {
    for (const b of stores.slice(at + 1)) {
      const changes = await diffRuns(a, b);
      if (changes.length === 0) continue;
      const lines = changes.map(
        ({ name, was, now }) => `  ${name}: ${was} in the first, ${now} in the second\n`,
      );
      const advice = changes.every(({ name }) => name === GRADER)
        ? "Resume one of them where the other was graded, which grades it again at no cost."
        : "mizan report takes unlike runs, and says how they differ.";
      throw new InputError(`${a.folder} and ${b.folder} cannot be merged:\n${lines.join("")}${advice}`);
    }
  }
}

/** Without the splits' digests, which are known once those are joined. */
export function joinHeaders(stores: readonly RunStore[], tries: readonly PlacedTry[]): RunHeader {
  const headers = stores.map(({ header }) => header);
  const all = headers.map(({ settings }) => settings);
  const { selections, described } = joinSelections(stores.flatMap(listSelections));
  const filled = new Map<string, number>();
  for (const { record, epoch } of tries) {
    const row = nameRow(record, record.split);
    filled.set(row, Math.max(epoch, filled.get(row) ?? 0));
  }
  const settings = {
    ...all.reduce((joined, next) => joinSettings(joined, next).joined),
    ...described,
    // The whole is mizan's own catalog only if each part is.
    dataset: all.find((one) => !isOfShippedCatalog(one))?.dataset ?? null,
  };
  return {
    format_version: chooseRunFormat(settings),
    mizan_version: version(),
    created: new Date().toISOString(),
    ...withEpochs(settings, (entrant, split) =>
      Math.max(
        filled.get(nameRow(entrant, split)) ?? 0,
        ...headers.map((header) => countPlannedEpochs(header, entrant, split)),
      ),
    ),
    splits: {},
    not_mutated: Object.assign({}, ...headers.map(({ not_mutated }) => not_mutated)),
    selections,
  };
}
