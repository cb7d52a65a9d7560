/** Writes whole programs for the faults that change a signature, which the sound crate's compiler refuses. */
import type { SourceFile } from "../../mutate/index.ts";
import type { SyntaxNode } from "../../rust/index.ts";
import type { Fault } from "../fault.ts";
import { type ApiImpl, type PublicApi, readApi } from "./api.ts";
import { buildValue, shareLength } from "./build.ts";
import { block, FunctionDraft } from "./draft.ts";
import { instantiate, instantiateOwner, listMethods } from "./instances.ts";
import { findItem, readShared, readValue } from "./reading.ts";
import { HEAP_ELEMENT, ITEMS, LIST, PANICS, RACING_KEY, READ_TEXT, racingElement } from "./support.ts";
import { nameTests } from "./tests.ts";
import { isOfLibrary, mentions, type RustType, toType } from "./types.ts";
import { writeCall } from "./values.ts";

const SHARED_ITEMS = [
  [/\bItems\b/, ITEMS],
  [/\blist\(/, LIST],
  [/\bread_text\(/, READ_TEXT],
  [/\bmay_panic\(/, PANICS],
] as const;

function formatProgram(draft: FunctionDraft, element: string, lines: readonly string[]): string {
  const main = block("fn main()", draft.finish(lines)).join("\n");
  const parts = /\bElement\b/.test(main) ? [element, main] : [main];
  for (const [use, item] of SHARED_ITEMS) if (parts.some((part) => use.test(part))) parts.unshift(item);
  return `${parts.join("\n\n")}\n`;
}

function writeOutliving(
  api: PublicApi,
  item: SyntaxNode,
  compiling: ReadonlySet<string>,
): string | undefined {
  const [origin] = [...nameTests(api)].find(([{ node }, name]) => node === item && compiling.has(name)) ?? [];
  const instance = origin && instantiate(api, origin);
  if (!instance?.owner) return undefined;
  const draft = new FunctionDraft(api);
  shareLength(draft, instance.owner);
  const call = writeCall(draft, instance, { depth: 0 });
  const owner = draft.values.find(({ type }) => type.name === instance.owner?.name);
  if (!call || !owner) return undefined;
  const read = readValue(draft, "result", instance.output);
  // Nothing behind the reference would be read.
  if (read.filter((line) => line.endsWith(";")).every((line) => /black_box\(&|let /.test(line)))
    return undefined;
  return formatProgram(draft, HEAP_ELEMENT, [`let mut result = ${call};`, `drop(${owner.name});`, ...read]);
}

/** The type that users meet: the impl's own, or else a public one that holds it. */
function findPublicOwner(api: PublicApi, impl: ApiImpl, weakened: string): RustType | undefined {
  if (impl.owner.name.startsWith("sample::")) {
    // Other parameters keep their bounds, so they must be `Send` and `Sync`.
    const others = impl.generics.bounds.filter(
      ({ type }) => type.name.startsWith("$") && type.name !== weakened,
    );
    const isPlain = (name: string) =>
      !others.some(({ type, bound }) => type.name === name && isOfLibrary(bound));
    const plain = others.filter(
      ({ type }) => isPlain(type.name) && impl.owner.args.slice(0, 2).some((one) => one.name === type.name),
    );
    return instantiateOwner(api, impl, new Map(plain.map(({ type }) => [type.name, toType("u64")])));
  }
  const use = new RegExp(`\\b${impl.owner.name.replace(/.*::/, "")}<`);
  const holder = api.impls.find(
    ({ owner, trait }) =>
      !trait && owner.name.startsWith("sample::") && use.test(api.declarations.get(owner.name)?.text ?? ""),
  );
  return holder && instantiateOwner(api, holder, new Map());
}

function writeRace(
  api: PublicApi,
  node: SyntaxNode,
  fault: Fault,
  compiling: ReadonlySet<string>,
): string | undefined {
  const impl = api.impls.find((one) => one.node === node);
  const isEdited = (one: SyntaxNode) =>
    fault.edits.some(({ start, end }) => start < one.end && one.start < end);
  const bounds = node.find("trait_bounds").find(isEdited);
  const type = impl && bounds && findPublicOwner(api, impl, `$${bounds.previous?.text.match(/\w+/)?.[0]}`);
  if (!type || !mentions(type, "Element")) return undefined;
  const isTested = [...nameTests(api)].some(
    ([one, name]) =>
      compiling.has(name) && (one.impl?.owner.name === type.name || one.output.name === type.name),
  );
  const draft = new FunctionDraft(api);
  const value = isTested && buildValue(draft, type, { name: "value", depth: 0 });
  if (!value) return undefined;

  const { name } = value;
  const mustBeSend =
    fault.edits.some(({ respells }) => respells) ||
    bounds.named.some((one) => /Send$/.test(one.text) && !isEdited(one));
  const isSent = impl.trait?.name === "Send";
  const readOwned = (variable: string) =>
    findItem(draft, type) ? readValue(draft, variable, type) : readShared(draft, `*${variable}`, type);
  const there = isSent ? [...readOwned(name), `drop(${name});`] : readShared(draft, `*${name}`, type);
  const reachesElement = there.some((line) => /Element::clone|to_vec|Clone::clone/.test(line));
  if (!reachesElement && (mustBeSend || !isSent)) return undefined;

  let here = mustBeSend ? there : ["SLOT.with(|slot| churn(slot));"];
  if (mustBeSend && isSent) {
    // Only a second handle to the same elements lets this thread meet the other.
    if (!listMethods(api, type).some((method) => method.name === "clone")) return undefined;
    draft.setup.push(`let mut twin = ${name}.clone();`);
    here = readOwned("twin");
  }
  const spawn = block(`scope.spawn(${isSent ? "move " : ""}||`, there, ");");
  const lines = [
    "IS_RACING.store(true, SeqCst);",
    ...block("std::thread::scope(|scope|", [...spawn, ...here], ");"),
  ];
  const asksMore = api.functions.some(
    ({ impl: other, generics }) =>
      other &&
      !other.trait &&
      draft.values.some((one) => one.type.name === other.owner.name) &&
      generics.bounds.some(({ bound }) => /^(Hash|Ord|Eq|Default)$/.test(bound.name)),
  );
  return formatProgram(
    draft,
    [racingElement(!mustBeSend), ...(asksMore ? [RACING_KEY] : [])].join("\n\n"),
    lines,
  );
}

/**
 * Programs that may prove a fault of the `TYPE_KINDS`, the likeliest first. `library` is the sound one, with its root
 * file first, and `compiling` has the names of the generated tests that compile against it.
 */
export function proposeWitnesses(
  fault: Fault,
  library: readonly SourceFile[],
  compiling: ReadonlySet<string>,
): string[] {
  const item = library.find(({ path }) => path === fault.file)?.root.covering(fault.cause);
  if (!item) return [];
  const api = readApi(library);
  const program =
    item.type === "impl_item" ? writeRace(api, item, fault, compiling) : writeOutliving(api, item, compiling);
  return program ? [program] : [];
}
