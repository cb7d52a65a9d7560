import type { LineLabel } from "../../dataset/index.ts";

/** What a label is of: a CWE, a function or a line. */
export type LabelKind = (typeof LABEL_KINDS)[number];
export const LABEL_KINDS = ["cwe", "function", "line"] as const;

export function mapKinds<T>(make: (kind: LabelKind) => T): Record<LabelKind, T> {
  return { cwe: make("cwe"), function: make("function"), line: make("line") };
}

export interface Counts {
  readonly tp: number;
  readonly fp: number;
  readonly fn: number;
}

/** Each reason that the judge can give, and the count that it adds one to. */
export const COUNTED_AS = {
  /** It is a label's own text or number. */
  exact: "tp",
  /** Some of a labelled line's tokens lie on this line. */
  "same-tokens": "tp",
  /** It names the item that a label names. */
  "same-item": "tp",
  unlabelled: "fp",
  unnamed: "fn",
  /** Another finding has been counted for the same label or item. */
  repeat: null,
  /** It stands beside a "not vulnerable" verdict. */
  dropped: null,
  /** A label of a sample whose answer is missing or invalid, where the protocol lets that go. */
  uncounted: null,
  // The rest are reasons by bug.
  accepted: "tp",
  unaccepted: "fp",
  /** A site of a bug that nothing in the answer names. */
  unfound: "fn",
  /** It names a known fault that is none of the sample's cases. */
  "further-fault": null,
  /** A CWE that says nothing. */
  neutral: null,
} as const satisfies Record<string, keyof Counts | null>;
export type Reason = keyof typeof COUNTED_AS;

/** A CWE, a function or a line, as an answer or a label gives it. */
export interface MarkTarget {
  /** Empty for a CWE. */
  readonly file: string;
  readonly value: string | number;
  /** The id of the label that it is, or that it matched. */
  readonly label?: string;
}

/** What the judge made of one finding, or of one label that no finding matched. */
export interface Mark extends MarkTarget {
  readonly reason: Reason;
  /** By bug: the id of the case or the further fault. */
  readonly bug?: string;
}

export const toKey = ({ file, value }: MarkTarget) => `${file}\n${value}`;

/** Its own line, and those that its tokens lie on. */
export const listLines = ({ line, spans = [] }: LineLabel) => [line, ...spans.map(([number]) => number)];

/** Each once. */
export function listTargets(table: Readonly<Record<string, readonly (string | number)[]>>): MarkTarget[] {
  // An answer may name every line of a crate, and `flatMap` is slow on long lists.
  const targets: MarkTarget[] = [];
  for (const [file, values] of Object.entries(table))
    for (const value of new Set(values)) targets.push({ file, value });
  return targets;
}

export function countMarks(marks: readonly Mark[]): Counts {
  const counts = { tp: 0, fp: 0, fn: 0 };
  for (const { reason } of marks) {
    const count = COUNTED_AS[reason];
    if (count) counts[count]++;
  }
  return counts;
}
