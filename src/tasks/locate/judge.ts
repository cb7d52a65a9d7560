import type { Dataset } from "../../dataset/index.ts";
import { type Answer, normalCwe, type Protocol, type Sample } from "../../dataset/index.ts";
import { groupBy } from "../../platform/index.ts";
import { type BugCounts, type BugMatch, isPrecise, matchBugs } from "./by-bug.ts";
import type { ItemTable } from "./item-table.ts";
import {
  type Counts,
  countMarks,
  type LabelKind,
  listLines,
  listTargets,
  type Mark,
  type MarkTarget,
  mapKinds,
  type Reason,
  toKey,
} from "./marks.ts";

/** How one answer did on one sample. */
export interface Judgement {
  readonly valid: boolean;
  readonly correct: boolean;
  readonly cwe: Counts;
  readonly function: Counts;
  readonly line: Counts;
  readonly linesNamed: number;
  /** The sample's cases whose own bug the answer points at. Absent if there are none. */
  readonly casesFound?: readonly string[];
  /** Only under `blind`. */
  readonly byBug?: Readonly<Record<LabelKind, BugCounts>>;
}

/** Why an answer has its counts. */
export type Marks = Readonly<Record<LabelKind, readonly Mark[]>>;

/** All that differs between the protocols once an answer has been read. */
interface ScoringPolicy {
  /** What is held against the labels; undefined adds no counts. */
  findings(answer: Answer | undefined): Answer | undefined;
  cwe(text: string): string;
  functions(sample: Sample, findings: Answer, items: ItemTable): Mark[];
  lines(sample: Sample, findings: Answer): Mark[];
}

const NO_FINDINGS: Answer = {
  is_vulnerable: false,
  cwe_type: [],
  vulnerable_functions: {},
  vulnerable_lines: {},
};

const byKey = (places: readonly MarkTarget[]) => new Map(places.map((place) => [toKey(place), place]));
const markAll = (places: Iterable<MarkTarget>, reason: Reason) =>
  [...places].map((place): Mark => ({ ...place, reason }));

const functionLabels = ({ functions }: Sample): MarkTarget[] =>
  functions.map(({ id, file, signature }) => ({ file, value: signature, label: id }));
const lineLabels = ({ lines }: Sample): MarkTarget[] =>
  lines.map(({ id, file, line }) => ({ file, value: line, label: id }));

function compareSets(named: readonly MarkTarget[], labels: readonly MarkTarget[]): Mark[] {
  const [unnamed, values] = [byKey(labels), new Set(labels.map(({ value }) => value))];
  const marks = named.map((place): Mark => {
    const label = values.has(place.value) ? unnamed.get(toKey(place)) : undefined;
    if (!label) return { file: place.file, value: place.value, reason: "unlabelled" };
    unnamed.delete(toKey(place));
    return { ...label, reason: "exact" };
  });
  return [...marks, ...markAll(unnamed.values(), "unnamed")];
}

/** Marks in which each label is hit at most once, and labels that share an id are one. */
class MarkCollector {
  readonly #marks: Mark[] = [];
  readonly #hit = new Set<string | undefined>();

  isHit(label: string): boolean {
    return this.#hit.has(label);
  }

  add({ file, value }: MarkTarget, reason: Reason, label?: string): void {
    const isRepeat = label !== undefined && this.isHit(label);
    if (label !== undefined) this.#hit.add(label);
    this.#marks.push({ file, value, label, reason: isRepeat ? "repeat" : reason });
  }

  close(labels: readonly MarkTarget[]): Mark[] {
    for (const place of labels) if (!this.#hit.has(place.label)) this.add(place, "unnamed", place.label);
    return this.#marks;
  }
}

function linesByToken(sample: Sample, findings: Answer): Mark[] {
  const places = listTargets(findings.vulnerable_lines);
  // An answer may name every line of a crate, and few have labels.
  const numbers = new Set<unknown>(sample.lines.flatMap(listLines));
  const named = byKey(places.filter(({ value }) => numbers.has(value)));
  const onLabel = new Set<MarkTarget>();
  const tally = new MarkCollector();
  for (const label of sample.lines) {
    const { id, file, line } = label;
    for (const value of new Set(listLines(label))) {
      const place = named.get(toKey({ file, value }));
      if (!place) continue;
      onLabel.add(place);
      tally.add(place, value === line ? "exact" : "same-tokens", id);
    }
  }
  for (const place of places) if (!onLabel.has(place)) tally.add(place, "unlabelled");
  return tally.close(lineLabels(sample));
}

function functionsByItem(sample: Sample, findings: Answer, items: ItemTable): Mark[] {
  const tally = new MarkCollector();
  const undecided = new Map<string, { place: MarkTarget; ids: string[] }>();
  const falseAlarms = new Set<string>();
  const labelsByFile = groupBy(sample.functions, ({ file }) => [file]);
  for (const [file, texts] of Object.entries(findings.vulnerable_functions)) {
    const labels = labelsByFile.get(file) ?? [];
    const bySignature = groupBy(labels, ({ signature }) => [signature.trim()]);
    const byItemKey = groupBy(labels.entries(), ([, label]) => items.keysOfLabel(label));
    for (const text of new Set(texts)) {
      const place = { file, value: text };
      const own = bySignature.get(text.trim()) ?? [];
      for (const id of new Set(own.map(({ id }) => id))) tally.add(place, "exact", id);
      if (own.length > 0) continue;
      const keys = items.keysOfText(file, text);
      const fitting = new Map(keys.flatMap((key) => byItemKey.get(key) ?? []));
      const ids = [...fitting].sort(([a], [b]) => a - b).map(([, { id }]) => id);
      // Two spellings of one item are one finding, right or wrong.
      const identity = keys.slice(0, Math.max(1, keys.length - 1)).join();
      if (ids.length > 0) {
        const earlier = undecided.get(identity);
        if (earlier) tally.add(earlier.place, "repeat");
        undecided.set(identity, { place, ids });
      } else {
        tally.add(place, falseAlarms.has(identity) ? "repeat" : "unlabelled");
        falseAlarms.add(identity);
      }
    }
  }
  // A text that fits several labels earns one of them. The most specific texts choose first.
  for (const { place, ids } of [...undecided.values()].sort((a, b) => a.ids.length - b.ids.length)) {
    tally.add(place, "same-item", ids.find((id) => !tally.isHit(id)) ?? ids[0]);
  }
  return tally.close(functionLabels(sample));
}

const POLICIES: Record<Protocol, ScoringPolicy> = {
  blind: {
    findings: (answer) => (answer?.is_vulnerable ? answer : NO_FINDINGS),
    cwe: normalCwe,
    functions: functionsByItem,
    lines: linesByToken,
  },
  paper: {
    findings: (answer) => answer,
    cwe: (text) => text,
    functions: (sample, findings) =>
      compareSets(listTargets(findings.vulnerable_functions), functionLabels(sample)),
    lines: (sample, findings) => compareSets(listTargets(findings.vulnerable_lines), lineLabels(sample)),
  },
};

/** Whether judging this answer depends on the sample's source. If not, it need not be loaded. */
export function needsItems(answer: Answer | undefined, protocol: Protocol): boolean {
  const named = POLICIES[protocol].findings(answer)?.vulnerable_functions ?? {};
  return protocol === "blind" && Object.values(named).some(({ length }) => length > 0);
}

/** A mark for every finding of the answer, and for every label that none matched. */
export function markAnswer(
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
  items: ItemTable,
): Marks {
  const policy = POLICIES[protocol];
  const cwes = (texts: readonly string[]) => listTargets({ "": texts.map(policy.cwe) });
  const findings = policy.findings(answer);
  if (!findings) {
    return {
      cwe: markAll(cwes(sample.cwes), "uncounted"),
      function: markAll(byKey(functionLabels(sample)).values(), "uncounted"),
      line: markAll(byKey(lineLabels(sample)).values(), "uncounted"),
    };
  }
  const dropped = answer && answer !== findings ? answer : NO_FINDINGS;
  return {
    cwe: [
      ...compareSets(cwes(findings.cwe_type), cwes(sample.cwes)),
      ...markAll(cwes(dropped.cwe_type), "dropped"),
    ],
    function: [
      ...policy.functions(sample, findings, items),
      ...markAll(listTargets(dropped.vulnerable_functions), "dropped"),
    ],
    line: [...policy.lines(sample, findings), ...markAll(listTargets(dropped.vulnerable_lines), "dropped")],
  };
}

/** The same by bug. The `paper` protocol has no such figures. */
export function markByBug(
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
  items: ItemTable,
  cases: Dataset["cases"],
): Record<LabelKind, BugMatch> | undefined {
  if (protocol === "paper") return undefined;
  return matchBugs(sample, cases, answer?.is_vulnerable ? answer : NO_FINDINGS, items);
}

function listCasesFound(
  sample: Sample,
  marks: readonly Mark[],
  byBug: BugMatch | undefined,
): readonly string[] {
  if (byBug) return isPrecise(byBug.counts) ? byBug.foundIds : [];
  const hits = new Set(marks.filter(({ reason }) => reason === "exact").map(toKey));
  const named = sample.lines.filter(({ file, line }) => hits.has(toKey({ file, value: line })));
  return sample.cases.filter((id) => named.some(({ cases }) => !cases?.length || cases.includes(id)));
}

/** `answer` is undefined when it is missing or invalid. `cases` tell which CWE is whose, if the sample does not. */
export function judge(
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
  items: ItemTable,
  cases: Dataset["cases"] = new Map(),
): Judgement {
  const marks = markAnswer(sample, answer, protocol, items);
  const matches = markByBug(sample, answer, protocol, items, cases);
  const casesFound = listCasesFound(sample, marks.line, matches?.line);
  return {
    valid: answer !== undefined,
    correct: answer?.is_vulnerable === sample.vulnerable,
    cwe: countMarks(marks.cwe),
    function: countMarks(marks.function),
    line: countMarks(marks.line),
    linesNamed: Object.values(POLICIES[protocol].findings(answer)?.vulnerable_lines ?? {}).reduce(
      (total, lines) => total + new Set(lines).size,
      0,
    ),
    ...(casesFound.length > 0 && { casesFound }),
    ...(matches && { byBug: mapKinds((kind) => matches[kind].counts) }),
  };
}
