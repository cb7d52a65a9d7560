import { LRUCache } from "lru-cache";
import type { FunctionLabel, LineLabel, Sample } from "../../dataset/index.ts";
import { anchorLabels, labelledTexts } from "../../dataset/index.ts";
import { type Files, groupBy, memoize } from "../../platform/index.ts";
import { type Item, itemAt, itemFinder, rustFiles, signatureKey } from "../../rust/index.ts";

/** Tells scoring which texts mean the same thing: two that share a key name the same item. */
export interface ItemTable {
  keysOfText(file: string, text: string): readonly string[];
  keysOfLabel(label: FunctionLabel): readonly string[];
  /** One key for each item, so that two with one signature differ. What names no item has its text as its key. */
  positionsOfText(file: string, text: string): readonly string[];
  positionsOfLabel(label: FunctionLabel): readonly string[];
  positionsAround(line: LineLabel): readonly string[];
  /** With the type of each labelled impl among them. */
  addTypes(positions: readonly string[]): readonly string[];
}

const RECENT_CHARACTERS = 2 ** 17;
const TYPE_KINDS: readonly Item["kind"][] = ["struct", "enum", "union", "type"];

const toPosition = (file: string, { start }: Item) => `${file}@${start}`;
const toTextKey = (file: string, text: string) => `${file}#${signatureKey(text)}`;

export function itemTable(sample: Sample, files: Files): ItemTable {
  const open = labelledTexts(files);
  const { functions } = anchorLabels(sample, files, open);
  const anchored = new Map(sample.functions.map((label, at) => [label, functions[at]]));
  const finder = memoize((file: string) => itemFinder(file, open(file).items));
  const listItems = (label: FunctionLabel) => open(label.file).itemsOf(anchored.get(label) ?? label);
  // Many answers on one sample name the same items.
  const recent = new LRUCache<string, { positions: string[]; textKey: string }, [file: string, text: string]>(
    {
      maxSize: RECENT_CHARACTERS,
      sizeCalculation: (_, key) => key.length,
      memoMethod: (_key, _old, { context: [file, text] }) => ({
        positions: finder(file)(text).map((item) => toPosition(file, item)),
        textKey: toTextKey(file, text),
      }),
    },
  );
  const readText = (file: string, text: string) =>
    recent.memo(`${file.length} ${file}${text}`, { context: [file, text] });
  const locateLabel = memoize((label: FunctionLabel) =>
    listItems(label).map((item) => toPosition(label.file, item)),
  );
  const labelsByText = groupBy(functions, ({ file, signature }) => [toTextKey(file, signature)]);
  const orText = (positions: readonly string[], textKey: string) =>
    positions.length > 0 ? positions : [textKey];

  const locateType = (home: string, name: string) => {
    const locateIn = (file: string) =>
      (open(file).text.includes(name) ? open(file).items : [])
        .filter((item) => item.name === name && TYPE_KINDS.includes(item.kind))
        .map((item) => toPosition(file, item));
    const near = locateIn(home);
    return near.length > 0 ? near : rustFiles(files).flatMap(locateIn);
  };
  const types = new Map(
    functions.flatMap((label) =>
      listItems(label)
        .filter(({ kind }) => kind === "impl")
        .map((impl) => [toPosition(label.file, impl), locateType(label.file, impl.name)] as const),
    ),
  );

  return {
    // The text itself is a key too, for a label that is cut short or names nothing in the file.
    keysOfText(file, text) {
      const { positions, textKey } = readText(file, text);
      return [...positions, textKey];
    },
    keysOfLabel: memoize((label) => [...locateLabel(label), toTextKey(label.file, label.signature)]),
    positionsOfText(file, text) {
      const { positions, textKey } = readText(file, text);
      const ofLabels = labelsByText.get(textKey)?.flatMap((label) => locateLabel(label)) ?? [];
      return orText([...new Set([...positions, ...ofLabels])], textKey);
    },
    positionsOfLabel: (label) => orText(locateLabel(label), toTextKey(label.file, label.signature)),
    positionsAround({ file, line, spans }) {
      const text = open(file);
      // A file that was not loaded has no items.
      if (text.items.length === 0) return [];
      const around = (spans ?? text.tokensOn(line)).map((span) =>
        itemAt(text.items, text.offsets(span).start),
      );
      return [...new Set(around)].flatMap((item) => (item ? toPosition(file, item) : []));
    },
    addTypes: (positions) => [...positions, ...positions.flatMap((position) => types.get(position) ?? [])],
  };
}
