// Edits one function in both twins at once. Where the fault makes them differ, a site counts only if both have it.
import { groupBy, type Random } from "../../platform/index.ts";
import { applyEdits, type Edit, followSpan, type Span } from "../../rust/index.ts";
import { HARMLESS_EDITS } from "./all.ts";
import { Excerpt, unmask } from "./excerpt.ts";
import type { HarmlessEdit } from "./harmless-edit.ts";
import { MAX_WIDTH } from "./writing.ts";

/** An excerpt of one twin, with the edits that it has had, round by round. */
export interface EditedExcerpt {
  readonly excerpt: Excerpt;
  /** The spans of each label in it, accepted ones too. */
  readonly labels: readonly (readonly Span[])[];
  readonly newline: string;
  readonly rounds: readonly (readonly Edit[])[];
}

export type BothTwins<Value> = readonly [sound: Value, planted: Value];

type Edits = readonly Edit[];

const countComments = ({ source }: Excerpt) => source.tokens.filter(({ kind }) => kind === "comment").length;
const countLongLines = ({ text }: Excerpt) =>
  text.split(/\r?\n/).filter(({ length }) => length > MAX_WIDTH).length;

/** Nothing if the site would lose a label or a comment, or give a line that rustfmt would break. */
export function applySite(before: EditedExcerpt, kind: HarmlessEdit, site: Edits): EditedExcerpt | undefined {
  const toText = (text: string) => unmask(text).replace(/\r?\n/g, before.newline);
  const edits = site.map((edit) => ({
    ...edit,
    parts: edit.parts.map((part) => (typeof part === "string" ? toText(part) : part)),
  }));
  const edited = applyEdits(before.excerpt.text, edits);
  const excerpt = new Excerpt(edited.text, before.excerpt.around);
  const labels = before.labels.map((spans) => spans.flatMap((span) => followSpan(edited, span)));
  const isEdited = ({ start, end }: Span) => site.some((edit) => edit.start < end && start < edit.end);
  const keepsLabels = kind.movesCodeOut
    ? !before.labels.flat().some(isEdited)
    : labels.every(({ length }) => length > 0);
  const isTidy =
    countComments(excerpt) === countComments(before.excerpt) &&
    countLongLines(excerpt) <= countLongLines(before.excerpt);
  return keepsLabels && isTidy
    ? { ...before, excerpt, labels, rounds: [...before.rounds, edits] }
    : undefined;
}

function countShared(one: string, other: string, direction: "from start" | "from end"): number {
  const index = (count: number) => (direction === "from start" ? count : -1 - count);
  let count = 0;
  while (count < one.length && one.at(index(count)) === other.at(index(count))) count++;
  return count;
}

/** The sites that lie before the fault, after it or around it in both twins. */
function pairSites(kind: HarmlessEdit, [sound, planted]: BothTwins<Excerpt>): BothTwins<Edits>[] {
  const sites = [...kind.find(sound)];
  if (sound.text === planted.text) return sites.map((site) => [site, site]);
  const head = countShared(sound.text, planted.text, "from start");
  const tail = sound.text.length - countShared(sound.text, planted.text, "from end");
  const growth = planted.text.length - sound.text.length;
  const bySpan = (all: Edits[]) => groupBy(all, ([first]) => [`${first?.start} ${first?.end}`]);
  const others = bySpan([...kind.find(planted)]);
  const written = (site: Edits) =>
    site.flatMap(({ parts }) => parts.filter((part) => typeof part === "string" && part.trim())).join();
  return [...bySpan(sites).values()].flatMap((variants) => {
    const { start = 0, end = 0 } = variants[0]?.[0] ?? {};
    const isAround = start <= head && end > head && end >= tail && !kind.movesCodeOut;
    const shift = end <= head ? 0 : growth;
    const partners = others.get(`${isAround ? start : start + shift} ${end + shift}`);
    if (partners?.length !== variants.length || !(isAround || end <= head || start >= tail)) return [];
    const pairs = variants.map((site, at): BothTwins<Edits> => [site, partners[at] as Edits]);
    return pairs.filter(([one, other]) => isAround || written(one) === written(other));
  });
}

/** Up to `count` edits, each of another kind, so that none undoes an earlier one. */
export function editInLockstep(
  twins: BothTwins<EditedExcerpt>,
  count: number,
  random: Random,
): BothTwins<EditedExcerpt> {
  let [sound, planted] = twins;
  const groups = new Set<HarmlessEdit["group"]>();
  for (const kind of random.shuffled(HARMLESS_EDITS)) {
    if (kind.group && groups.has(kind.group)) continue;
    if (sound.rounds.length >= count || !sound.excerpt.isEditable || !planted.excerpt.isEditable) break;
    for (const [one, other] of random.shuffled(pairSites(kind, [sound.excerpt, planted.excerpt]))) {
      const [nextSound, nextPlanted] = [applySite(sound, kind, one), applySite(planted, kind, other)];
      if (!nextSound || !nextPlanted) continue;
      [sound, planted] = [nextSound, nextPlanted];
      groups.add(kind.group);
      break;
    }
  }
  return [sound, planted];
}
