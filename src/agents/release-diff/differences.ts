// Finds where a sample means something else than its release. Items whose tokens differ are compared by their
// bounds and lifetimes, and functions are run side by side.
import { type Files, groupBy } from "../../platform/index.ts";
import { hasModifier, type Parse, type SyntaxNode } from "../../rust/index.ts";
import { type ComparedItem, listComparedItems, parseComparedItem } from "./definitions.ts";
import { listBounds, listTies } from "./headers.ts";
import { type CodeContext, Interpreter, readInteger } from "./interpreter.ts";
import { type Effect, TrialRun } from "./trial.ts";

const TRIALS = 240;
/** A method that is one expression. It runs in place of its call, so that it may be inlined or not. */
const WRAPPER = /^[^{;]*\(&(mut )?self[^{;]*\{[^{;]*\}$/;
const TOUCHES_MEMORY =
  /unchecked|^(read|write|copy|swap|replace|assume_init|from_raw|transmute|drop_in_place|set_len$|add$|sub$|offset$)/;

/** By the effect of the release, or else of the sample, at which they part. */
const CWES: readonly (readonly [RegExp, string])[] = [
  [/^(forget|construct)$/, "CWE-415"],
  [/reserve|grow/, "CWE-120"],
  [/^overlap$/, "CWE-758"],
  [/^(panic|return)$/, "CWE-129"],
  [/^(write|set_len|store)/, "CWE-908"],
];

export interface ReleaseDifference {
  readonly file: string;
  /** Where a reader would point. */
  readonly offsets: readonly number[];
  readonly cwe: string;
  readonly summary: string;
  /** The higher, the more it is like a planted fault. */
  readonly suspicion: number;
}

type Found = Omit<ReleaseDifference, "file">;

/** One side of a comparison. */
interface Side {
  readonly node: SyntaxNode;
  readonly context: CodeContext;
}

interface Parting {
  /** The first effects that differ. */
  readonly before: Effect;
  readonly after: Effect;
  /** The first variable of the sample that got another value, if one did before that. */
  readonly cause: number | undefined;
}

function findParting(known: Side, shown: Side): Parting | undefined {
  const literals = [...new Set(known.node.text.match(/\b\d\w*/g)?.map(readInteger))];
  for (let seed = 0; seed < TRIALS; seed++) {
    const [one, other] = [new TrialRun(seed, literals), new TrialRun(seed, literals)];
    new Interpreter(one, known.context).run(known.node);
    new Interpreter(other, shown.context).run(shown.node);
    const at = one.effects.findIndex(
      ({ hash, name }, at) => name === "overlap" || hash !== other.effects[at]?.hash,
    );
    const [before, after] = [one.effects[at], other.effects[at]];
    // An overlap in the release is one that its callers rule out.
    if (!before || !after || before.name === "overlap") continue;
    const cause = [...other.variables].find(
      ([name, { value, effects }]) => effects <= at && value !== (one.variables.get(name)?.value ?? value),
    );
    return { before, after, cause: cause?.[1].offset };
  }
  return undefined;
}

/** A fault is often where something is missing, so the access that then goes wrong is named too. */
function findLastAccess(node: SyntaxNode, isUnsafe: (name: string) => boolean): SyntaxNode | undefined {
  const accesses = node.find("call_expression", "unary_expression").filter((access) => {
    const name = /(\w+)(::<.*>)?$/s.exec(access.field("function")?.text ?? "")?.[1];
    const touches = name ? TOUCHES_MEMORY.test(name) || isUnsafe(name) : /^\*(?!self$)/.test(access.text);
    const isOwn = access.ancestor("function_item") === node;
    return touches && isOwn && (access.ancestor("unsafe_block") || hasModifier(node, "unsafe"));
  });
  return accesses.at(-1) ?? node.find("unsafe_block").at(-1);
}

function compare(known: Side, shown: Side, isUnsafe: (name: string) => boolean): Found | undefined {
  const bounds = listBounds(shown.node, shown.context.restore);
  const lost = listBounds(known.node, known.context.restore).find((bound) => !bounds.includes(bound));
  if (lost) {
    const isOfThreads = /Send|Sync/.test(lost);
    return {
      offsets: [0],
      cwe: isOfThreads ? "CWE-362" : "CWE-416",
      summary: "A bound is gone.",
      suspicion: isOfThreads ? 3 : 1,
    };
  }
  if (shown.node.type !== "function_item" || known.node.type !== "function_item") return undefined;
  const isLoose = (ties: readonly boolean[]) => ties.includes(false);
  if (isLoose(listTies(shown.node)) && !isLoose(listTies(known.node))) {
    const offsets = [shown.node.field("return_type")?.start ?? 0];
    return {
      offsets,
      cwe: "CWE-416",
      summary: "The result no longer borrows from an argument.",
      suspicion: 3,
    };
  }
  const { before, after, cause } = findParting(known, shown) ?? {};
  if (!before || !after) return undefined;
  const access = findLastAccess(shown.node, isUnsafe);
  const [, cwe = "CWE-119"] = CWES.find(([name]) => name.test(before.name) || name.test(after.name)) ?? [];
  return {
    offsets: [cause ?? after.offset, access?.start ?? cause ?? after.tested ?? after.offset],
    cwe,
    summary: `Where the release goes on with "${before.name}", this goes on with "${after.name}".`,
    suspicion: 1 + Number(access !== undefined) + Number(cwe !== "CWE-119"),
  };
}

const countShared = (one: ComparedItem, other: ComparedItem) => {
  const words = new Set(other.words);
  return one.words.filter((word) => words.has(word)).length / (one.words.length + other.words.length);
};

/** The most suspicious first. `restore` gives a word of the sample as the release has it. */
export function findDifferences(
  release: Files,
  files: Files,
  parse: Parse,
  restore: (word: string) => string,
): ReleaseDifference[] {
  const [originals, items] = [listComparedItems(release), listComparedItems(files)];
  const toTree = parseComparedItem(parse);
  const identify = ({ item }: ComparedItem, spell = (word: string) => word) =>
    [item.kind, item.name, item.trait, item.parent?.name, item.parent?.trait]
      .map((word = "") => spell(word))
      .join();
  const namesakes = groupBy(originals, (original) => [identify(original)]);
  const functions = groupBy(originals, ({ item }) => (item.kind === "fn" ? [item.name] : []));
  const helpers = groupBy(items, ({ item }) =>
    item.kind === "fn" && !functions.has(restore(item.name)) ? [restore(item.name)] : [],
  );
  const hasSignature = (pattern: RegExp) => (name: string) =>
    functions.get(name)?.every(({ item }) => pattern.test(item.signature)) ?? false;
  const [isGetter, isUnsafe] = [hasSignature(/\(&self\) ->/), hasSignature(/\bunsafe\b/)];

  function compareWith(original: ComparedItem, shown: ComparedItem): Found | undefined {
    const [known, node] = [toTree(original), toTree(shown)];
    if (!known || !node) return undefined;
    const findWrapper = (name: string) => {
      const [method, other] =
        functions.get(name)?.filter(({ item }) => item.parent === original.item.parent) ?? [];
      return method && !other && method !== original && WRAPPER.test(method.text) ? method : undefined;
    };
    // A set's loop also visits what it gains.
    const words = new Set(original.words);
    for (const word of words) for (const inner of findWrapper(word)?.words ?? []) words.add(inner);
    const findHelper = (name: string, isOnSelf: boolean) => {
      const added = words.has(name) ? [] : (helpers.get(name) ?? []);
      const helper =
        added.find(({ item }) => item.parent === shown.item.parent) ??
        added[0] ??
        (isOnSelf ? findWrapper(name) : undefined);
      return helper && toTree(helper);
    };
    // A fault adds no call, so one that the release lacks is a mutation's padding.
    const onlyReads = (name: string) => isGetter(name) || !words.has(name);
    return compare(
      { node: known, context: { parse, restore: (word) => word, findHelper, onlyReads } },
      { node, context: { parse, restore, findHelper, onlyReads } },
      (name) => isUnsafe(restore(name)),
    );
  }

  return items
    .flatMap((shown): ReleaseDifference[] => {
      const candidates = namesakes.get(identify(shown, restore)) ?? [];
      const isSame = ({ words }: ComparedItem) =>
        words.length === shown.words.length &&
        words.every((word, at) => word === restore(shown.words[at] ?? ""));
      if (candidates.some(isSame)) return [];
      const [likest] = candidates.toSorted((a, b) => countShared(b, shown) - countShared(a, shown));
      const found = likest && compareWith(likest, shown);
      // Under `cfg`, or in impls for other types, several items go by one name.
      if (
        !found ||
        candidates.some((other) => other !== likest && toTree(other) && !compareWith(other, shown))
      )
        return [];
      return [
        { ...found, file: shown.file, offsets: found.offsets.map((offset) => shown.item.start + offset) },
      ];
    })
    .sort((a, b) => b.suspicion - a.suspicion);
}
