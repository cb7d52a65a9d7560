// Holds an answer against a sample's bugs, where judge.ts holds it against the labels.
//
// Say a bug has two sites, which accept lines 10 to 12 and line 40. An answer names 10, 11 and 25. It has found half
// of the bug, and two of its three lines are right.
import { type Answer, type Dataset, normalCwe, type Sample, type SampleBug } from "../../dataset/index.ts";
import { groupBy } from "../../platform/index.ts";
import { sumBy } from "../../score/index.ts";
import { listBugs } from "./bugs.ts";
import { findFamily, listAcceptedCwes, NEUTRAL_CWE } from "./cwe-families.ts";
import type { ItemTable } from "./item-table.ts";
import {
  countMarks,
  type LabelKind,
  listLines,
  listTargets,
  type Mark,
  type MarkTarget,
  mapKinds,
  toKey,
} from "./marks.ts";

/** Precision is `right` of `named`, and recall `found` of `bugs`. */
export interface BugCounts {
  /** Without repeats and what is neutral. */
  readonly named: number;
  readonly right: number;
  readonly bugs: number;
  /** Each bug adds the share of its sites that were named. */
  readonly found: number;
}

/** A bug that is named among more wrong lines than right ones has not been pointed at. */
export const isPrecise = ({ right, named }: BugCounts) => 2 * right >= named;

/** Why an answer has its counts of one kind. */
export interface BugMatch {
  readonly marks: readonly Mark[];
  readonly counts: BugCounts;
  /** The required bugs of which some site was named. */
  readonly foundIds: readonly string[];
}

/** One thing that an answer names. It matches whatever shares a key with it. */
interface Finding {
  readonly target: MarkTarget;
  readonly keys: readonly string[];
  /** Wrong findings that share it count once. */
  readonly identity: unknown;
  readonly isNeutral?: boolean;
}

/** A bug, as one kind of finding can name it. */
interface KeyedBug {
  readonly bug: SampleBug;
  readonly accepted: readonly string[];
  /** Only those that the true answer names. Without any, the bug is in no recall of this kind. */
  readonly sites: readonly { readonly target: MarkTarget; readonly keys: readonly string[] }[];
}

function matchFindings(findings: readonly Finding[], bugs: readonly KeyedBug[]): BugMatch {
  const required = bugs.filter(({ bug }) => bug.required);
  // Where a case and a further fault accept the same thing, the case comes first.
  const owners = groupBy(new Set([...required, ...bugs]), ({ accepted }) => accepted);
  const findOwner = (key: string) => owners.get(key)?.[0]?.bug;
  const isRequired = (key: string) => findOwner(key)?.required;
  const [used, wrong] = [new Set<string>(), new Set<unknown>()];
  const hits: { keys: readonly string[]; isCounted: boolean }[] = [];
  const marks = findings.map(({ target: { file, value }, keys, identity, isNeutral }): Mark => {
    const first = keys.find(isRequired);
    if (first !== undefined) {
      // A finding uses up one key, so a line that a mutation spread over ten counts once, and so do ten that it joined.
      const unused = keys.find((key) => isRequired(key) && !used.has(key));
      used.add(unused ?? first);
      hits.push({ keys, isCounted: unused !== undefined });
      return { file, value, bug: findOwner(first)?.id, reason: unused === undefined ? "repeat" : "accepted" };
    }
    if (isNeutral) return { file, value, reason: "neutral" };
    const further = keys.map(findOwner).find(Boolean);
    if (further) return { file, value, bug: further.id, reason: "further-fault" };
    const isRepeat = wrong.has(identity);
    wrong.add(identity);
    return { file, value, reason: isRepeat ? "repeat" : "unaccepted" };
  });
  const overlap = (a: readonly string[], b: readonly string[]) => a.some((key) => b.includes(key));
  const sought = required
    .filter(({ sites }) => sites.length > 0)
    .map(({ bug, accepted, sites }) => {
      // What is accepted but is at no site, such as the function that an advisory names, stands for one site.
      const standIns = hits.filter(
        ({ keys, isCounted }) =>
          isCounted && overlap(keys, accepted) && !sites.some((site) => overlap(keys, site.keys)),
      );
      const unnamed = sites.filter((site) => !hits.some(({ keys }) => overlap(keys, site.keys)));
      const missed = unnamed
        .slice(standIns.length)
        .map(({ target }): Mark => ({ ...target, bug: bug.id, reason: "unfound" }));
      return { id: bug.id, missed, found: 1 - missed.length / sites.length };
    });
  const { tp, fp } = countMarks(marks);
  return {
    marks: [...marks, ...sought.flatMap(({ missed }) => missed)],
    counts: { named: tp + fp, right: tp, bugs: sought.length, found: sumBy(sought, ({ found }) => found) },
    foundIds: sought.filter(({ found }) => found > 0).map(({ id }) => id),
  };
}

type Matcher = (answer: Answer) => BugMatch;

function createCweMatcher(sample: Sample, bugs: readonly SampleBug[]): Matcher {
  const keyed = bugs.map((bug) => {
    const accepted = listAcceptedCwes(bug.cwes.map(normalCwe), sample.cwes.map(normalCwe));
    const target = { file: "", value: bug.cwes.join(" or ") };
    const isLabelled = accepted.length > 0 && sample.cwes.length > 0;
    return { bug, accepted, sites: isLabelled ? [{ target, keys: accepted }] : [] };
  });
  const toFinding = (value: string): Finding => ({
    target: { file: "", value },
    keys: [...new Set([findFamily(value), value])],
    identity: findFamily(value),
    isNeutral: value === NEUTRAL_CWE,
  });
  return ({ cwe_type }) => matchFindings([...new Set(cwe_type.map(normalCwe))].sort().map(toFinding), keyed);
}

/** The sites that some label names, each with the first such label. */
function keepLabelled(
  sites: readonly (readonly string[])[],
  labels: readonly MarkTarget[],
  listKeys: (label: MarkTarget) => readonly string[],
): KeyedBug["sites"] {
  return sites.flatMap((keys) => {
    const target = labels.find((label) => listKeys(label).some((key) => keys.includes(key)));
    return target ? { target, keys } : [];
  });
}

function createLineMatcher(sample: Sample, bugs: readonly SampleBug[]): Matcher {
  const accepted = bugs.flatMap(({ sites }) => sites.flatMap(({ lines }) => lines));
  const byPlace = groupBy(accepted, (label) =>
    listLines(label).map((value) => toKey({ file: label.file, value })),
  );
  // An answer may name every line of a crate, and few are accepted.
  const numbers = new Set<unknown>(accepted.flatMap(listLines));
  const listIds = (target: MarkTarget) =>
    (numbers.has(target.value) && byPlace.get(toKey(target))?.map(({ id }) => id)) || [];
  const labelled = sample.lines.map(({ file, line }) => ({ file, value: line }));
  const keyed = bugs.map((bug) => {
    const sites = bug.sites.map(({ lines }) => lines.map(({ id }) => id));
    return { bug, accepted: sites.flat(), sites: keepLabelled(sites, labelled, listIds) };
  });
  return ({ vulnerable_lines }) => {
    // Which of two lines is the repeat must not depend on the order of the answer.
    const findings = listTargets(vulnerable_lines)
      .sort((a, b) => Number(a.value) - Number(b.value))
      .map((target) => ({ target, keys: listIds(target), identity: target }));
    return matchFindings(findings, keyed);
  };
}

function createFunctionMatcher(sample: Sample, bugs: readonly SampleBug[], items: ItemTable): Matcher {
  const listKeys = ({ file, value }: MarkTarget) => items.positionsOfText(file, String(value));
  const keyed = bugs.map((bug) => {
    const around = bug.sites.map(({ lines }) => items.addTypes(lines.flatMap(items.positionsAround)));
    const accepted = [...around.flat(), ...items.addTypes(bug.functions.flatMap(items.positionsOfLabel))];
    const labelled = bug.functions
      .filter((own) =>
        sample.functions.some((label) => label.file === own.file && label.signature === own.signature),
      )
      .map(({ file, signature }) => ({ file, value: signature }));
    const sites = keepLabelled(around, labelled, listKeys);
    const asOneSite = labelled.slice(0, 1).map((target) => ({ target, keys: accepted }));
    return { bug, accepted, sites: sites.length > 0 ? sites : asOneSite };
  });
  return ({ vulnerable_functions }) => {
    const findings = listTargets(vulnerable_functions)
      .map((target) => {
        const keys = listKeys(target);
        return { target, keys, identity: keys.join() };
      })
      // A text that fits several items takes one that no more specific text names.
      .sort((a, b) => a.keys.length - b.keys.length || (a.identity < b.identity ? -1 : 1));
    return matchFindings(findings, keyed);
  };
}

/** A table of items is made for one sample, so whoever keeps it is spared preparing that sample again. */
const matchers = new WeakMap<ItemTable, Record<LabelKind, Matcher>>();

export function matchBugs(
  sample: Sample,
  cases: Dataset["cases"],
  answer: Answer,
  items: ItemTable,
): Record<LabelKind, BugMatch> {
  const create = (bugs: readonly SampleBug[]) => ({
    cwe: createCweMatcher(sample, bugs),
    function: createFunctionMatcher(sample, bugs, items),
    line: createLineMatcher(sample, bugs),
  });
  const own = matchers.get(items) ?? create(listBugs(sample, cases));
  matchers.set(items, own);
  return mapKinds((kind) => own[kind](answer));
}
