import type { Answer } from "../dataset/answer.ts";
import { normalCwe } from "../dataset/filters.ts";
import type { ItemTable } from "../dataset/item-table.ts";
import type { Protocol, Sample } from "../dataset/sample.ts";

export interface Counts {
  readonly tp: number;
  readonly fp: number;
  readonly fn: number;
}

/** How one answer did on one sample. */
export interface Judgement {
  readonly valid: boolean;
  readonly correct: boolean;
  readonly cwe: Counts;
  readonly function: Counts;
  readonly line: Counts;
  readonly linesNamed: number;
}

/** All that differs between the protocols once an answer has been read. */
interface ScoringPolicy {
  /** What is held against the labels; undefined adds no counts. */
  findings(answer: Answer | undefined): Answer | undefined;
  cwe(text: string): string;
  functions(sample: Sample, findings: Answer, items: ItemTable): Counts;
  lines(sample: Sample, findings: Answer): Counts;
}

const NO_COUNTS: Counts = { tp: 0, fp: 0, fn: 0 };
const NO_FINDINGS: Answer = {
  is_vulnerable: false,
  cwe_type: [],
  vulnerable_functions: {},
  vulnerable_lines: {},
};

const place = (file: string, value: string | number) => `${file}\n${value}`;

function placesIn(table: Readonly<Record<string, readonly (string | number)[]>>): Set<string> {
  return new Set(
    Object.entries(table).flatMap(([file, values]) => values.map((value) => place(file, value))),
  );
}

function compareSets(named: Iterable<string>, truth: Iterable<string>): Counts {
  const [predicted, actual] = [new Set(named), new Set(truth)];
  const tp = [...predicted].filter((member) => actual.has(member)).length;
  return { tp, fp: predicted.size - tp, fn: actual.size - tp };
}

function tally(labels: readonly { id: string }[], hit: ReadonlySet<string>, fp: number): Counts {
  return { tp: hit.size, fp, fn: new Set(labels.map(({ id }) => id)).size - hit.size };
}

function linesByToken(sample: Sample, findings: Answer): Counts {
  const named = placesIn(findings.vulnerable_lines);
  const onLabel = new Set<string>();
  const hit = new Set<string>();
  for (const { id, file, line, spans = [] } of sample.lines) {
    for (const own of [line, ...spans.map(([number]) => number)].map((number) => place(file, number))) {
      if (!named.has(own)) continue;
      onLabel.add(own);
      hit.add(id);
    }
  }
  return tally(sample.lines, hit, named.size - onLabel.size);
}

function functionsByItem(sample: Sample, findings: Answer, items: ItemTable): Counts {
  const hit = new Set<string>();
  const undecided = new Map<string, string[]>();
  const falseAlarms = new Set<string>();
  for (const [file, texts] of Object.entries(findings.vulnerable_functions)) {
    const labels = sample.functions
      .filter((label) => label.file === file)
      .map((label) => ({ ...label, keys: items.keysOfLabel(label) }));
    for (const text of new Set(texts)) {
      const own = labels.filter(({ signature }) => signature.trim() === text.trim());
      for (const { id } of own) hit.add(id);
      if (own.length > 0) continue;
      const keys = items.keysOfText(file, text);
      const fitting = labels
        .filter((label) => label.keys.some((key) => keys.includes(key)))
        .map(({ id }) => id);
      // Two spellings of one item are one finding, right or wrong.
      const identity = keys.slice(0, Math.max(1, keys.length - 1)).join();
      if (fitting.length > 0) undecided.set(identity, fitting);
      else falseAlarms.add(identity);
    }
  }
  // A text that fits several labels earns one of them. The most specific texts choose first.
  for (const ids of [...undecided.values()].sort((a, b) => a.length - b.length)) {
    const free = ids.find((id) => !hit.has(id));
    if (free !== undefined) hit.add(free);
  }
  return tally(sample.functions, hit, falseAlarms.size);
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
      compareSets(
        placesIn(findings.vulnerable_functions),
        sample.functions.map(({ file, signature }) => place(file, signature)),
      ),
    lines: (sample, findings) =>
      compareSets(
        placesIn(findings.vulnerable_lines),
        sample.lines.map(({ file, line }) => place(file, line)),
      ),
  },
};

/** Whether judging this answer depends on the sample's source. Most don't, and are spared loading it. */
export function needsItems(sample: Sample, answer: Answer | undefined, protocol: Protocol): boolean {
  const { findings, functions } = POLICIES[protocol];
  const labelled = new Set(sample.functions.map(({ file, signature }) => place(file, signature)));
  const named = placesIn(findings(answer)?.vulnerable_functions ?? {});
  return functions === functionsByItem && [...named].some((text) => !labelled.has(text));
}

/** `answer` is undefined when it is missing or invalid. */
export function judge(
  sample: Sample,
  answer: Answer | undefined,
  protocol: Protocol,
  items: ItemTable,
): Judgement {
  const policy = POLICIES[protocol];
  const findings = policy.findings(answer);
  return {
    valid: answer !== undefined,
    correct: answer?.is_vulnerable === sample.vulnerable,
    cwe: findings ? compareSets(findings.cwe_type.map(policy.cwe), sample.cwes.map(policy.cwe)) : NO_COUNTS,
    function: findings ? policy.functions(sample, findings, items) : NO_COUNTS,
    line: findings ? policy.lines(sample, findings) : NO_COUNTS,
    linesNamed: placesIn(findings?.vulnerable_lines ?? {}).size,
  };
}
