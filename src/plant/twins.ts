// Makes the twins of one fault, with their labels. It compiles nothing.
import {
  conceal,
  editSample,
  type LabelledText,
  type LineLabel,
  type LoadedSample,
  labelledTexts,
  mapAccepted,
  type Sample,
} from "../dataset/index.ts";
import type { SourceFile } from "../mutate/index.ts";
import { type Files, getFileText, groupBy } from "../platform/index.ts";
import {
  applyEdits,
  type Crate,
  codeTokens,
  type Edited,
  firstWhere,
  followSpan,
  formatManifest,
  itemAt,
  MANIFEST,
  mergeSpans,
  readManifest,
  type Span,
} from "../rust/index.ts";
import type { Fault } from "./fault.ts";

export interface PlantedTwins {
  readonly sound: LoadedSample;
  readonly planted: LoadedSample;
}

/** A sound twin, until its case has an id. */
export const UNNAMED: Sample = {
  id: "sample",
  path: "sample",
  cases: [],
  level: "crate",
  vulnerable: false,
  cwes: [],
  functions: [],
  lines: [],
};

/** A label for each line that `spans` have code on. Its id has its number in the sound release. */
function labelLines(file: string, text: LabelledText, spans: readonly Span[]): LineLabel[] {
  const byLine = groupBy(text.lineSpans(spans), ([line]) => [`${line}`]);
  return [...byLine]
    .map(([line, own]) => ({ id: `${file}:${line}`, file, line: Number(line), spans: own }))
    .filter(({ line }) => !/^\s*(\/\/|$)/.test(text.lines.textOf(line)));
}

/** The lines at which a checker can see a bad access. Which of them a fault reaches is known only from its report. */
export function listUnsafeLines(sources: readonly SourceFile[], files: Files): LineLabel[] {
  const open = labelledTexts(files);
  return sources.flatMap((source) => {
    const unsafeBodies = source.root
      .find("function_item")
      .flatMap((node) => (node.child("function_modifiers")?.child("unsafe") && node.field("body")) || []);
    const outermost = [...source.root.find("unsafe_block"), ...unsafeBodies].filter((node) =>
      source.isCompiled(node),
    );
    return labelLines(source.path, open(source.path), outermost);
  });
}

/** The code on either side of each statement that a fault takes away or moves. */
function listNeighbours({ edits, cause }: Fault, { text, items }: LabelledText): Span[] {
  const [tokens, around] = [codeTokens(text), itemAt(items, cause.start) ?? cause];
  const indexAt = (offset: number) => firstWhere(tokens, ({ start }) => start >= offset);
  return edits
    .filter(({ respells, start, end }) => !respells && indexAt(start) < indexAt(end))
    .flatMap(({ start, end }) => [indexAt(start) - 1, indexAt(end)])
    .flatMap((at) => tokens[at] ?? [])
    .filter(({ start }) => around.start <= start && start < around.end);
}

/** Inserted code has no line in the release, so it is labelled once it is there. */
function acceptInserted(
  { sample, crate }: LoadedSample,
  { file, edits }: Fault,
  { written }: Edited,
): LoadedSample {
  const spans = edits.flatMap((edit) => (edit.start === edit.end && written.get(edit)) || []);
  const text = labelledTexts(crate.files)(file);
  const extend = (lines: readonly LineLabel[]) => [
    ...lines,
    ...labelLines(file, text, spans)
      .filter(({ line }) => !lines.some((known) => known.spans?.some(([own]) => own === line)))
      .map((label) => ({ ...label, id: `${label.id}+`, spans: text.tokensOn(label.line) })),
  ];
  const bugs = sample.bugs?.map((bug) =>
    bug.required ? { ...bug, sites: bug.sites.map(({ lines }) => ({ lines: extend(lines) })) } : bug,
  );
  return { sample: { ...sample, bugs }, crate };
}

function labelFault(fault: Fault, files: Files, edited: Edited, unsafeLines: readonly LineLabel[]): Sample {
  const { file, cause, accepted } = fault;
  const text = labelledTexts(files)(file);
  const item = itemAt(text.items, cause.start);
  const functions = (item ? [item] : []).map(({ signature, keyword }) => ({
    id: `${file}#${signature}`,
    file,
    signature,
    spans: text.lineSpans([keyword]),
  }));
  const all = labelLines(file, text, mergeSpans([cause, ...accepted, ...listNeighbours(fault, text)]));
  const survives = ({ spans = [] }: LineLabel) =>
    spans.some((span) => followSpan(edited, text.offsets(span)).length > 0);
  const lines = [...labelLines(file, text, [cause]), ...all].filter(survives).slice(0, 1);
  const sites = [{ lines: all }];
  // The second bug only carries the unsafe lines through the edits. `withAccess` takes it out.
  const bugs = [
    { id: "fault", required: true, cwes: [], sites, functions },
    { id: "accesses", required: false, cwes: [], sites: [{ lines: unsafeLines }], functions: [] },
  ];
  return { ...UNNAMED, vulnerable: true, lines, functions, bugs };
}

/** Both twins lose the comments that the fault would make untrue, so that they differ in code alone. */
export function plantFault(crate: Crate, fault: Fault, unsafeLines: readonly LineLabel[]): PlantedTwins {
  const { file, edits, commentEdits } = fault;
  const all = [...commentEdits, ...edits];
  const edited = applyEdits(getFileText(crate.files, file) ?? "", all);
  const planted = editSample(
    { sample: labelFault(fault, crate.files, edited, unsafeLines), crate },
    new Map([[file, all]]),
  );
  return {
    sound: editSample({ sample: UNNAMED, crate }, new Map([[file, commentEdits]])),
    planted: acceptInserted(planted, fault, edited),
  };
}

function withUnpublishable(files: Files): Files {
  const manifest = readManifest(files, "The sample");
  return new Map(files).set(
    MANIFEST,
    formatManifest({ ...manifest, package: { ...manifest.package, publish: false } }),
  );
}

/** Named `sample`, without its tests, and refused by `cargo publish`. */
export function concealTwin(twin: LoadedSample): LoadedSample {
  const { sample, crate } = conceal(twin);
  return { sample, crate: { ...crate, files: withUnpublishable(crate.files) } };
}

const listAccesses = ({ bugs = [] }: Sample) =>
  bugs.filter(({ required }) => !required).flatMap(({ sites }) => sites.flatMap(({ lines }) => lines));

/** The id of the innermost unsafe line on the stack of the bad access. The stacks after that are of other events. */
export function findAccess(planted: Sample, report: string): string | undefined {
  const [stack = ""] = /(^ +#\d+ .*\n?)+/m.exec(report) ?? [];
  const accesses = listAccesses(planted);
  return [...stack.matchAll(/ at sample\/(.+):(\d+)$/gm)]
    .map(([, file, line]) =>
      accesses.find((label) => label.file === file && label.spans?.some(([own]) => own === Number(line))),
    )
    .find(Boolean)?.id;
}

/** The planted twin with its one bug, which accepts the line of the bad access too. */
export function withAccess(planted: Sample, access: string | undefined): Sample {
  const found = listAccesses(planted).filter(({ id }) => id === access);
  return mapAccepted(
    { ...planted, bugs: planted.bugs?.filter(({ required }) => required) },
    (lines) => (lines.some(({ id }) => id === access) ? [...lines] : [...lines, ...found]),
    (functions) => [...functions],
  );
}
