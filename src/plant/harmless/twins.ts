import {
  type EditedFiles,
  editFiles,
  followLabels,
  type LoadedSample,
  labelledTexts,
  listWithAccepted,
  withEditedFiles,
} from "../../dataset/index.ts";
import { addTo, getFileText, groupBy, type Random } from "../../platform/index.ts";
import type { Edit, Parse, Span } from "../../rust/index.ts";
import type { PlantedTwins } from "../twins.ts";
import { removeComments } from "./comments.ts";
import { Excerpt } from "./excerpt.ts";
import { Library, type LibraryItem } from "./library.ts";
import { type BothTwins, type EditedExcerpt, editInLockstep } from "./lockstep.ts";

/** The numbers of functions, and of edits in each, are drawn from these, so that counting differences tells nothing. */
const USUAL_AMOUNT = { functions: [4, 6, 8, 11, 15, 20, 27, 36], editsEach: [1, 2, 3, 4, 5] };
/** Of five cases, those whose faulty function is among them. If all were, the others could be ruled out. */
const FAULTY_IN_FIVE = 4;

/** An excerpt, and where it starts in its file. */
interface PlacedExcerpt extends EditedExcerpt {
  readonly start: number;
}

function isEditable({ item, text }: LibraryItem): boolean {
  const isOutermost = item.parent?.kind !== "fn" && item.parent?.parent?.kind !== "fn";
  if (item.kind === "impl") return isOutermost && /^unsafe .*\{\s*\}$/s.test(text);
  return (
    isOutermost &&
    item.kind === "fn" &&
    text.endsWith("}") &&
    !/\b(const|async) (unsafe )?fn\b/.test(item.signature)
  );
}

/** The functions and `unsafe impl`s, by a name that the twin shares. */
export function listTargets(library: Library): Map<string, LibraryItem> {
  const targets = library.items.filter(isEditable);
  const named = groupBy(targets, ({ file, item }) => [
    [file, item.parent?.signature, item.name, item.trait].join("\n"),
  ]);
  return new Map(
    [...named].flatMap(([name, all]) => all.map((target, at) => [`${name}\n${at}`, target] as const)),
  );
}

export function openExcerpt(
  { sample }: LoadedSample,
  library: Library,
  target: LibraryItem,
  parse: Parse,
  salt: number,
): PlacedExcerpt {
  const { file, item } = target;
  const source = labelledTexts(library.files)(file);
  const start = source.text.lastIndexOf("\n", item.start) + 1;
  const above = source.text
    .slice(Math.max(0, start - 2000), start)
    .split(/[};{]\s*\n(?!\s*\/\/)|\n\s*\n/)
    .at(-1);
  const isConditional = /^\s*#\[(?!inline|cold|must_use|track_caller|doc|allow)/m.test(above ?? "");
  const labels = listWithAccepted({ ...sample, bugs: sample.bugs?.filter(({ required }) => required) })
    .lines.filter((label) => label.file === file)
    .map(({ spans = [] }) => spans.map((span) => source.offsets(span)))
    .map((spans) =>
      spans.filter((span) => start <= span.start && span.end <= item.end).map((span) => shift(span, -start)),
    )
    .filter(({ length }) => length > 0);
  return {
    excerpt: new Excerpt(source.text.slice(start, item.end), {
      library,
      file,
      item,
      parse,
      isConditional,
      salt,
    }),
    labels,
    newline: source.text.includes("\r\n") ? "\r\n" : "\n",
    rounds: [],
    start,
  };
}

const shift = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });

/** Makes the first edit of every excerpt, then the second, and so on. Also gives where each excerpt then starts. */
function applyRounds({ crate }: LoadedSample, excerpts: readonly PlacedExcerpt[]) {
  const ordered = excerpts.toSorted((a, b) => a.start - b.start);
  const starts = new Map(ordered.map((placed) => [placed, placed.start]));
  let edited = editFiles(crate.files, new Map());
  for (let round = 0; ordered.some(({ rounds }) => round < rounds.length); round++) {
    const edits = new Map<string, Edit[]>();
    const growth = new Map<string, number>();
    for (const placed of ordered) {
      const [{ file }, start] = [placed.excerpt.around, starts.get(placed) ?? 0];
      starts.set(placed, start + (growth.get(file) ?? 0));
      for (const edit of placed.rounds[round] ?? []) {
        const parts = edit.parts.map((part) => (typeof part === "string" ? part : shift(part, start)));
        addTo(edits, file, { ...edit, ...shift(edit, start), parts });
        const length = parts.reduce(
          (sum, part) => sum + (typeof part === "string" ? part.length : part.end - part.start),
          0,
        );
        growth.set(file, (growth.get(file) ?? 0) + length - (edit.end - edit.start));
      }
    }
    edited = editFiles(crate.files, edits, edited);
  }
  return { edited, starts };
}

function finish(
  { sample, crate }: LoadedSample,
  earlier: EditedFiles,
  last: ReadonlyMap<string, Edit[]>,
): LoadedSample {
  const edited = editFiles(crate.files, last, earlier);
  return {
    sample: followLabels(sample, crate.files, edited),
    crate: { ...crate, files: withEditedFiles(crate.files, edited) },
  };
}

/** Twins that differ in the fault alone, as before. The planted one's labels must have their spans. */
export function addHarmlessEdits(
  twins: PlantedTwins,
  parse: Parse,
  random: Random,
  amount = USUAL_AMOUNT,
): PlantedTwins {
  const { sound, planted } = twins;
  const libraries = [new Library(sound.crate.files), new Library(planted.crate.files)] as const;
  const others = listTargets(libraries[1]);
  const pairs = [...listTargets(libraries[0])].flatMap(([name, target]): BothTwins<LibraryItem>[] => {
    const other = others.get(name);
    return other ? [[target, other]] : [];
  });
  const rank = ([one, other]: BothTwins<LibraryItem>) => {
    if (one.text !== other.text) return random.below(5) < FAULTY_IN_FIVE ? -1 : Infinity;
    const weight = [/\bunsafe\b/, /\b(assert!|if |checked_|forget\(|copy|set_len)/].filter((sign) =>
      sign.test(one.text),
    ).length;
    const isNearUnsafe = libraries[0].codeOf(one.file).includes("unsafe");
    return random.below(2 ** 20) / 6 ** (weight + Number(isNearUnsafe));
  };
  const chosen = pairs
    .map((pair) => ({ pair, rank: rank(pair) }))
    .filter(({ rank }) => rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .slice(0, random.pick(amount.functions));
  const edited = chosen.map(({ pair }) => {
    const salt = random.below(2 ** 30);
    const one = openExcerpt(sound, libraries[0], pair[0], parse, salt);
    const other = openExcerpt(planted, libraries[1], pair[1], parse, salt);
    const after = editInLockstep([one, other], random.pick(amount.editsEach), random);
    return [
      { ...one, ...after[0] },
      { ...other, ...after[1] },
    ] as const;
  });
  const first = applyRounds(
    sound,
    edited.map(([one]) => one),
  );
  const second = applyRounds(
    planted,
    edited.map(([, other]) => other),
  );
  const comments = [new Map<string, Edit[]>(), new Map<string, Edit[]>()] as const;
  for (const [file, starts] of groupBy(first.starts, ([{ excerpt }]) => [excerpt.around.file])) {
    const read = ({ crate }: LoadedSample, files: EditedFiles) =>
      files.get(file)?.at(-1)?.text ?? getFileText(crate.files, file) ?? "";
    const offsets = starts.map(([{ excerpt }, start]) => start + excerpt.text.search(/\S/));
    const edits = removeComments(
      file,
      [read(sound, first.edited), read(planted, second.edited)],
      offsets,
      parse,
      random,
    );
    comments[0].set(file, edits[0]);
    comments[1].set(file, edits[1]);
  }
  return {
    sound: finish(sound, first.edited, comments[0]),
    planted: finish(planted, second.edited, comments[1]),
  };
}
