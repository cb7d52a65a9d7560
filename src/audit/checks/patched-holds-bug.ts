import { anchorLabels } from "../../dataset/index.ts";
import { groupBy, sha256 } from "../../platform/index.ts";
import {
  findAttributes,
  findInHeader,
  firstWhere,
  type Item,
  itemAt,
  type Token,
  toTokenTree,
} from "../../rust/index.ts";
import type { AuditCheck, AuditedSample } from "../check.ts";

interface Items {
  /** For a vulnerable sample: each of its bugs, with the fingerprints of all the items labelled for it. */
  readonly bugs: readonly { readonly name: string; readonly items: readonly string[] }[];
  /** For a patched sample: the fingerprints of all its items. */
  readonly held: ReadonlySet<string>;
}

/** An item's tokens, with its attributes and the header of its impl or trait: a fix may be a bound there. */
function fingerprinter(tokens: readonly Token[]): (item: Item) => string {
  const code = tokens.filter(({ kind }) => kind !== "comment");
  const tree = toTokenTree(code);
  const indexAt = (offset: number) => firstWhere(code, ({ start }) => start >= offset);
  const attributeBefore = new Map(
    findAttributes(tree).flatMap(({ inner, start, next }) => (inner ? [] : [[next, start]])),
  );
  return ({ start, end, parent }) => {
    let first = indexAt(start);
    while (attributeBefore.has(first)) first = indexAt(attributeBefore.get(first) ?? 0);
    const from = parent?.kind === "impl" || parent?.kind === "trait" ? indexAt(parent.start) : undefined;
    const header = from === undefined ? [] : code.slice(from, findInHeader(code, tree.endOf, from, ["{"]));
    return sha256([...header, ...code.slice(first, indexAt(end))].map(({ text }) => text).join(" "));
  };
}

function fingerprintBugs({ sample, crate, text, tokens }: AuditedSample): Items["bugs"] {
  const { lines, functions } = anchorLabels(sample, crate.files, text);
  const labelled = [
    ...functions.map((label) => ({ label, items: text(label.file).itemsOf(label) })),
    ...lines.map((label) => {
      const source = text(label.file);
      return {
        label,
        items: (label.spans ?? []).flatMap((span) => itemAt(source.items, source.offsets(span).start) ?? []),
      };
    }),
  ].map(({ label, items }) => ({ label, items: items.map(fingerprinter(tokens().get(label.file) ?? [])) }));
  return [...groupBy(labelled, ({ label }) => label.cases ?? [sample.cases.join(", ")])]
    .map(([name, own]) => ({ name, items: own.flatMap(({ items }) => items) }))
    .filter(({ items }) => items.length > 0);
}

function itemsHeld({ text, tokens }: AuditedSample): Set<string> {
  return new Set([...tokens()].flatMap(([file, own]) => text(file).items.map(fingerprinter(own))));
}

export const patchedHoldsBug: AuditCheck<Items> = {
  name: "patched-holds-bug",
  summary: "a patched sample holds every labelled item of some bug, token for token",
  read: (subject) =>
    subject.sample.vulnerable
      ? { bugs: fingerprintBugs(subject), held: new Set() }
      : { bugs: [], held: itemsHeld(subject) },
  judge(readings) {
    const bugs = readings.flatMap(({ sample, fact }) =>
      fact.bugs.map((bug) => ({ ...bug, source: sample.id })),
    );
    const holders = new Map(bugs.flatMap(({ items }) => items.map((item) => [item, 0])));
    for (const { fact } of readings)
      for (const item of fact.held) if (holders.has(item)) holders.set(item, (holders.get(item) ?? 0) + 1);
    // A bug is looked for only in the samples that hold its rarest item.
    const byRarest = groupBy(bugs.entries(), ([, { items }]) =>
      items.toSorted((a, b) => (holders.get(a) ?? 0) - (holders.get(b) ?? 0)).slice(0, 1),
    );
    return readings.flatMap(({ sample, fact }) => {
      const held = [...fact.held]
        .flatMap((item) => byRarest.get(item) ?? [])
        .sort(([a], [b]) => a - b)
        .flatMap(([, bug]) => (bug.items.every((item) => fact.held.has(item)) ? bug : []));
      const named = [...groupBy(held, ({ name }) => [name])].map(
        ([name, [first]]) => `${name} (as in ${first?.source})`,
      );
      const message = `It is called patched, but holds every item that is labelled for ${named.join(", ")}, token for token. Either the bug is still there, or the labels miss the code that was fixed.`;
      return held.length > 0 ? [{ samples: [sample.id], message }] : [];
    });
  },
};
