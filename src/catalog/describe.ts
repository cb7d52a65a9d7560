import { type Filters, select } from "../dataset/filters.ts";
import { LEVELS, type Level } from "../dataset/sample.ts";
import { unknownName } from "../platform/choices.ts";
import { type Entry, openCatalog, readEntries } from "./catalog.ts";
import type { RecipeCase } from "./recipe.ts";
import { readWitnesses, witnessOf } from "./witness.ts";

export interface CaseSummary {
  readonly id: string;
  readonly advisory: string;
  readonly crate: string;
  readonly date: string;
  /** The levels at which a sample holds the case. */
  readonly levels: readonly Level[];
  /** Those at which it has a patched twin too. */
  readonly patched_levels: readonly Level[];
  readonly cves: readonly string[];
  readonly cwes: readonly string[];
  /** The oracle of its witness. */
  readonly witness: string | null;
}

function summaryOf({ folder, recipe, lock }: Entry, { id, cves, cwes }: RecipeCase): CaseSummary {
  const levelsOf = (side: string) =>
    LEVELS.filter((level) =>
      lock.samples.some(
        (sample) => sample.side === side && sample.level === level && sample.cases.includes(id),
      ),
    );
  const { advisory, crate, date } = recipe;
  return {
    id,
    advisory,
    crate,
    date,
    levels: levelsOf("vulnerable"),
    patched_levels: levelsOf("patched"),
    cves,
    cwes,
    witness: witnessOf(folder, id)?.oracle ?? null,
  };
}

/** The cases that pass the filters, by id. Here an id or a CWE selects a case, not its whole sample. */
export function listCases({ limit, ...filters }: Filters = {}): CaseSummary[] {
  const catalog = openCatalog();
  // Each case gets its samples to itself, so that the filters see only what is its own.
  const samples = [...catalog.cases.values()].flatMap(({ id, cwes }) =>
    catalog.samples
      .filter(({ cases }) => cases.includes(id))
      .map((sample) => ({ ...sample, cases: [id], cwes })),
  );
  const selected = new Set(select({ ...catalog, samples }, filters).samples.flatMap(({ cases }) => cases));
  return readEntries()
    .flatMap((entry) =>
      entry.recipe.cases.filter(({ id }) => selected.has(id)).map((one) => summaryOf(entry, one)),
    )
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .slice(0, limit);
}

function findEntry(typed: string): { entry: Entry; cases: RecipeCase[] } {
  const names = readEntries().flatMap((entry) => [
    { name: entry.recipe.advisory, entry, cases: entry.recipe.cases },
    ...entry.recipe.cases.flatMap((one) =>
      [one.id, ...one.cves].map((name) => ({ name, entry, cases: [one] })),
    ),
  ]);
  const found = names.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase());
  if (!found)
    throw unknownName(
      "case or advisory",
      typed,
      names.map(({ name }) => name),
    );
  return found;
}

/** What the catalog knows about a case, a CVE or an advisory. Line numbers are those of the samples. */
export function describe(typed: string) {
  const { entry, cases } = findEntry(typed);
  const { recipe, lock } = entry;
  const labelsOf = (bug: string) =>
    lock.samples.flatMap(({ id, labels }) => {
      const functions = labels.functions.filter((label) => label.cases?.includes(bug));
      const lines = labels.lines.filter((label) => label.cases?.includes(bug));
      return lines.length > 0 ? [{ sample: id, functions, lines }] : [];
    });
  const releaseOf = (release: typeof recipe.patched) =>
    release
      ? { crate: release.crate ?? recipe.crate, version: release.version, checksum: release.checksum }
      : null;
  const { advisory, date, crate, license, note, build } = recipe;
  return {
    advisory,
    date,
    crate,
    license,
    note,
    vulnerable: releaseOf(recipe.vulnerable),
    patched: releaseOf(recipe.patched),
    build,
    samples: lock.samples.map(({ id, level, side, digest }) => ({ id, level, side, digest })),
    left_out: lock.left_out.map((sample) => ({
      ...sample,
      reason: `The patched release still holds ${sample.holds.join(" and ")}.`,
    })),
    cases: cases.map((one) => ({
      ...summaryOf(entry, one),
      source: one.source,
      reason: one.reason,
      note: one.note,
      /** What the witness leaves unshown, or why there is none. */
      witness_note: witnessOf(entry.folder, one.id)?.note ?? readWitnesses(entry.folder).reasons.get(one.id),
      labels: labelsOf(one.id),
    })),
    other_bugs: recipe.other_bugs.map(({ vulnerable_lines, patched_lines, ...bug }) => ({
      ...bug,
      in_vulnerable: vulnerable_lines.length > 0,
      in_patched: patched_lines.length > 0,
      labels: labelsOf(bug.advisory),
    })),
  };
}
export type Description = ReturnType<typeof describe>;
