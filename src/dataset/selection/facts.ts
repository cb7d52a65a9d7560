import { groupBy } from "../../platform/index.ts";
import { readEdition } from "../edition.ts";
import {
  type Case,
  type Dataset,
  findCrateName,
  type Level,
  listSampleCases,
  type Sample,
} from "../sample.ts";
import { findSuites, SUITE_NAMES, type Suite } from "./suites.ts";
import { findTwins } from "./twins.ts";

/** What a sample is filtered and grouped by. */
export interface SampleFacts {
  readonly sample: string;
  /** Its place in the split, from 0. */
  readonly position: number;
  readonly level: Level;
  readonly cases: readonly string[];
  /** Those that have one of its cases. */
  readonly suites: readonly Suite[];
  readonly crate: string;
  readonly vulnerable: boolean;
  /** Its twin's too, so that twins pass a filter together. */
  readonly cwes: readonly string[];
  /** Of its earliest case: YYYY-MM-DD, or YYYY where only the year is known. */
  readonly date: string | null;
  /** Who labelled its cases. */
  readonly labelSource: string;
  readonly witnessed: boolean;
  readonly planted?: true;
  readonly twin: string | null;
}

/** `CWE-416` for `cwe-416`, `416`, `CWE-0416` or `CWE-416: Use After Free`. Other text stays as it is. */
export function normalCwe(typed: string): string {
  const number = /^\s*(?:cwe[\s_:-]*)?0*(\d+)(?!\w)(?!.*cwe)/is.exec(typed)?.[1];
  return number ? `CWE-${number}` : typed.trim();
}

export const hasWitness = ({ extra }: Case) => typeof extra?.witness === "string";

const listCaseKeys = ({ level, cases }: Sample) => cases.map((id) => `${level} ${id}`);

/** In the order of the samples. */
export function listSampleFacts(dataset: Dataset): SampleFacts[] {
  const pairs = findTwins(dataset.samples.map((sample) => ({ ...sample, sample: sample.id })));
  const twins = new Map(pairs.flatMap(([a, b]) => [[a.id, b.id] as const, [b.id, a.id] as const]));
  const byCase = groupBy(dataset.samples.entries(), ([, sample]) => listCaseKeys(sample));
  const suites = findSuites(readEdition(dataset));
  return dataset.samples.map((sample, position) => {
    const cases = listSampleCases(dataset, sample);
    const sharing = listCaseKeys(sample).flatMap((key) => byCase.get(key) ?? []);
    const related = sharing.sort(([a], [b]) => a - b).map(([, other]) => other);
    const sources = [...new Set(cases.map(({ author }) => author.trim()).filter(Boolean))].sort();
    return {
      sample: sample.id,
      position,
      level: sample.level,
      cases: sample.cases,
      suites: SUITE_NAMES.filter((name) => sample.cases.some((id) => suites[name].includes(id))),
      crate: findCrateName(dataset, sample),
      vulnerable: sample.vulnerable,
      cwes: [...new Set([...related, ...cases].flatMap(({ cwes }) => cwes.map(normalCwe)))],
      date: cases.flatMap(({ date, year }) => date ?? year?.toString() ?? []).sort()[0] ?? null,
      labelSource: sources.join(" and ") || "not stated",
      witnessed: cases.some(hasWitness),
      ...(cases.some(({ planted }) => planted) && { planted: true }),
      twin: twins.get(sample.id) ?? null,
    };
  });
}
