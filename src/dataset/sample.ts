import { onceEach } from "../platform/index.ts";
import type { Crate } from "../rust/index.ts";

export const LEVELS = ["crate", "file", "function"] as const;
/** How much code a sample shows around its bug. */
export type Level = (typeof LEVELS)[number];

export const PROTOCOLS = ["blind", "paper"] as const;
/** The rules by which samples are shown and scored: the paper's, or `blind`, which hides the giveaways. */
export type Protocol = (typeof PROTOCOLS)[number];

/** A stretch of one line: its number from 1, and columns from 0 in UTF-16 units, the end excluded. */
export type LineSpan = readonly [line: number, start: number, end: number];

interface Label {
  /** The same in every split. Labels that share an id count once. */
  readonly id: string;
  readonly file: string;
  /** Absent in a dataset that has only the reference's fields; `anchorLabels` finds them. */
  readonly spans?: readonly LineSpan[];
  /** The cases or other bugs that the label belongs to. */
  readonly cases?: readonly string[];
  /** Who made it: "rustmizan-authors", "derived-from-fix", "derived-from-line" or "model-labelled". */
  readonly source?: string;
}

/** Its spans are wherever the tokens of the labelled line now lie. */
export interface LineLabel extends Label {
  readonly line: number;
}

/** Its spans are the keyword (`fn`, `impl`, `trait`) of each item that it names. */
export interface FunctionLabel extends Label {
  readonly signature: string;
}

/** One place of a bug that needs a fix of its own. */
export interface BugSite {
  /** Every line that names it: the cause, the fix's place, the bad access. The labelled ones are among them. */
  readonly lines: readonly LineLabel[];
}

/** A bug that a sample holds, with everything that a right answer may say of it. */
export interface SampleBug {
  /** A case's id, or the advisory or name of a further fault. */
  readonly id: string;
  /** A further fault is not required: it is neither a miss nor a false alarm. */
  readonly required: boolean;
  /** Alternatives, its labelled CWEs among them. */
  readonly cwes: readonly string[];
  readonly sites: readonly BugSite[];
  /** Its labelled items and others that name it. The items around accepted lines need not be listed. */
  readonly functions: readonly FunctionLabel[];
}

/** What is known about one standalone crate. Its source is loaded apart, through its dataset. */
export interface Sample {
  /** The last part of `path`. */
  readonly id: string;
  /** Its folder under `samples/`, such as `vuln-0001/sample-00001-crate`. */
  readonly path: string;
  /** The cases that it holds or, if patched, is the twin of. It is listed under the first. */
  readonly cases: readonly string[];
  readonly level: Level;
  readonly vulnerable: boolean;
  readonly cwes: readonly string[];
  readonly functions: readonly FunctionLabel[];
  readonly lines: readonly LineLabel[];
  /** Absent in a dataset that has only labels. What a bug accepts follows edits, but never steers one. */
  readonly bugs?: readonly SampleBug[];
  /** Fields of `mizan.json` that mean nothing here. They are written back as they came. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

/** A bug that `mizan plant` put into a sound release. */
export interface PlantedFault {
  /** The name of its kind, such as `off-by-one`. */
  readonly kind: string;
  /** What is wrong, in a sentence. It gives the answer away. */
  readonly summary: string;
  /** Of the sound release. */
  readonly version: string;
}

/** Said of whatever holds the code or the labels of planted bugs. */
export const PLANTED_WARNING =
  "This gives planted bugs away, and they measure something only while no model has seen them. After you publish it or train on it, test on other crates.";

/** One bug: a disclosed one, or a planted one. */
export interface Case {
  readonly id: string;
  readonly crate: string;
  readonly cwes: readonly string[];
  readonly year?: number;
  /** The day of disclosure, as YYYY-MM-DD. */
  readonly date?: string;
  /** Who gets the credit for its labels. */
  readonly author: string;
  readonly link: string;
  /** A planted case has no advisory, year or date. */
  readonly planted?: PlantedFault;
  readonly extra?: Readonly<Record<string, unknown>>;
}

export interface LoadedSample {
  readonly sample: Sample;
  readonly crate: Crate;
  /** In a mutant, what each renamed definition was called in the dataset that it was made from. */
  readonly oldNames?: ReadonlyMap<string, string>;
}

/** What a test of a vulnerable sample is held against. No agent sees it. */
export interface Fix {
  /** The sample's patched twin, if it has one, and the whole patched release. A split leaves them as they are. */
  readonly crates: readonly Crate[];
  /** For each name that a split gave to a definition of the sample, the name that it has in these. */
  readonly oldNames: ReadonlyMap<string, string>;
  /** The source of each case's witness, if the judge counts it. It has the old names too. */
  readonly witnesses: ReadonlyMap<string, string>;
}

/** The fixes of a dataset's vulnerable samples. */
export interface Fixes {
  has(sample: Sample): boolean;
  load(sample: Sample): Promise<Fix>;
}

/** Labelled samples and the cases that they hold. `load` reads a sample's source. */
export interface Dataset {
  /** `general_information` of `mizan.json`. */
  readonly information: Readonly<Record<string, unknown>>;
  readonly cases: ReadonlyMap<string, Case>;
  readonly samples: readonly Sample[];
  /** Where it lies, if it was opened from a folder. */
  readonly folder?: string;
  /** A filter keeps them, whether or not it keeps the patched samples. */
  readonly fixes?: Fixes;
  load(sample: Sample): Promise<Crate>;
}

/** A dataset's samples by their ids. */
export const indexSamples = onceEach(
  ({ samples }: Pick<Dataset, "samples">): ReadonlyMap<string, Sample> =>
    new Map(samples.map((sample) => [sample.id, sample])),
);

export function listSampleCases(dataset: Pick<Dataset, "cases">, sample: Sample): Case[] {
  return sample.cases.flatMap((id) => dataset.cases.get(id) ?? []);
}

/** A sample's cluster: the crate that it was cut from. Intervals treat the samples of one crate as one observation. */
export function findCrateName(dataset: Pick<Dataset, "cases">, sample: Sample): string {
  return listSampleCases(dataset, sample)[0]?.crate ?? sample.id;
}
