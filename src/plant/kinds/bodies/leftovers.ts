import type { SourceFile } from "../../../mutate/index.ts";
import { addTo, onceEach } from "../../../platform/index.ts";
import {
  applyEdits,
  type Edit,
  findWords,
  followSpan,
  liesIn,
  mergeSpans,
  remove,
  respell,
  type Span,
  type SyntaxNode,
} from "../../../rust/index.ts";
import { type FunctionBody, findTestCode, nameOf, nameOwner } from "./functions.ts";
import { type BodyChange, holds, listStatements } from "./statements.ts";
import { listUses, mayMutate } from "./variables.ts";

const HAS_EFFECT =
  /[?!]\s*[;.([]|\b(read|next|take|replace|pop|push|\w*alloc|insert|remove|swap|write|fetch)\w*\(/;
const DEFINITIONS = ["function_item", "struct_item", "const_item", "macro_definition"];

/** Where each word stands outside tests, and whether it follows `.` or `::`. */
const indexWords = onceEach((source: SourceFile) => {
  const index = new Map<string, (Span & { isMember: boolean })[]>();
  for (const { kind, text, start, end } of source.tokens) {
    if (kind !== "word" || liesIn(findTestCode(source), { start, end })) continue;
    const isMember = /(::|[^.]\.)$/.test(source.text.slice(Math.max(0, start - 2), start));
    addTo(index, text, { start, end, isMember });
  }
  return index;
});

const listDefinitions = onceEach((source: SourceFile) =>
  source.root.find(...DEFINITIONS).filter((item) => {
    const isOfTrait = item.parent?.parent?.type === "trait_item" || item.parent?.parent?.field("trait");
    const isExported = item.attributes.some(({ text }) => /macro_export|dead_code/.test(text));
    return item.child("visibility_modifier")?.text !== "pub" && !isOfTrait && !isExported;
  }),
);

const listImports = onceEach((source: SourceFile) =>
  source.root
    .find("use_declaration")
    .filter((item) => !item.child("visibility_modifier") && !liesIn(findTestCode(source), item)),
);

function withHeader({ lines }: SourceFile, item: SyntaxNode): Span {
  const first = item.attributes[0] ?? item;
  let line = lines.lineAt(first.start);
  if (!lines.textOf(line).trimStart().startsWith(first.text.slice(0, 3)))
    return { start: first.start, end: item.end };
  while (/^\s*\/\/(?!!)/.test(lines.textOf(line - 1))) line--;
  const { start } = lines.span(line);
  return { start: start + lines.textOf(line).search(/\S/), end: item.end };
}

/** Takes a name out of a `use`, with the braces if one name is left. */
function eraseImport(source: SourceFile, name: SyntaxNode): BodyChange {
  let entry = name;
  while (entry.parent && !/^use_(list|declaration)$/.test(entry.parent.type)) entry = entry.parent;
  const list = entry.parent as SyntaxNode;
  if (list.type === "use_declaration") return { erased: [withHeader(source, list)] };
  const [other, ...more] = list.named.filter((one) => one !== entry);
  if (!other) return eraseImport(source, list);
  if (more.length === 0 && other.type === "self")
    return { edits: [remove({ start: list.previous?.start ?? list.start, end: list.end })] };
  if (more.length === 0) return { edits: [respell(list, other.text)] };
  if (entry.next?.type === ",") return { erased: [{ start: entry.start, end: entry.next.end }] };
  return { edits: [remove({ start: entry.previous?.start ?? entry.start, end: entry.end })] };
}

function findImported(declaration: SyntaxNode, word: string): SyntaxNode | undefined {
  return declaration.find("identifier", "self").find((name) => {
    const path = name.type === "self" ? name.parent?.parent?.field("path") : name;
    const isLast = /^[,;}]/.test(declaration.text.slice(name.end - declaration.start).trimStart());
    return isLast && (path?.field("name") ?? path)?.text === word;
  });
}

type IsKept = (span: Span) => boolean;
/** What to change next. A fault that leaves something `stuck` is given up. */
type Leftover = BodyChange | "stuck";

function* findUnusedVariables({ source, item, body }: FunctionBody, isKept: IsKept): Iterable<Leftover> {
  for (const [binding, uses] of listUses(item)) {
    const kept = uses.filter(isKept);
    if (!isKept(binding) || kept.length === uses.length) continue;
    const { parent, previous } = binding;
    const mut = previous?.type === "mutable_specifier" && parent?.type !== "reference_pattern" && previous;
    const isPrinted = body
      .find("string_literal")
      .some((one) => isKept(one) && one.text.includes(`{${binding.text}`));
    if (kept.length > 0 || isPrinted) {
      if (!mut || !isKept(mut) || kept.some(mayMutate) || !uses.some(mayMutate)) continue;
      yield holds(body, mut) ? { edits: [remove({ start: mut.start, end: binding.start })] } : "stuck";
    } else if (parent?.type === "let_declaration") {
      const isPlain = !HAS_EFFECT.test(parent.text) && listStatements(parent.parent).length > 1;
      yield isPlain ? { erased: [withHeader(source, parent)] } : "stuck";
    } else {
      const isOneOfMany = parent?.type === "tuple_pattern" && holds(body, parent);
      const isRead = (other: SyntaxNode) => other !== binding && listUses(item).get(other)?.some(isKept);
      yield isOneOfMany && parent.find("identifier").some(isRead)
        ? { edits: [respell(binding, "_")] }
        : "stuck";
    }
  }
}

function* findUnusedItems(
  { source, sources, body }: FunctionBody,
  word: string,
  isKept: IsKept,
): Iterable<Leftover> {
  const imports = listImports(source);
  const isUsedIn = (file: SourceFile, own: readonly Span[], asMember: boolean) =>
    (indexWords(file).get(word) ?? []).some(
      (use) =>
        (asMember || !use.isMember) &&
        (file !== source || isKept(use)) &&
        ![...own, ...listImports(file)].some((span) => holds(span, use)),
    );
  if (!isUsedIn(source, [], false)) {
    for (const name of imports.flatMap((declaration) => findImported(declaration, word) ?? []))
      if (isKept(name)) yield eraseImport(source, name);
  }
  // Each function may declare a helper of the same name.
  const local = listDefinitions(source).find(
    (item) => holds(body, item) && item.type === "function_item" && nameOf(item) === word,
  );
  if (local) {
    const isUsed = indexWords(source)
      .get(word)
      ?.some((use) => holds(body, use) && !holds(local, use) && isKept(use));
    if (!isUsed && isKept(local)) yield { erased: [withHeader(source, local)] };
    return;
  }
  for (const file of sources) {
    const defined = listDefinitions(file).filter((item) => nameOf(item) === word);
    if (defined.length === 0) continue;
    const impls = file.root
      .find("impl_item")
      .filter((impl) => nameOwner(impl.field("body") ?? impl) === word);
    const own = [...defined, ...impls];
    if (sources.some((other) => isUsedIn(other, other === file ? own : [], true))) continue;
    if (file !== source) yield "stuck";
    else if (own.some(isKept)) yield { erased: own.map((item) => withHeader(source, item)) };
  }
}

/** Adds the removal of the variables, imports and private items that a change leaves unused, if it can be done. */
export function withoutLeftovers(within: FunctionBody, change: BodyChange): Required<BodyChange> | undefined {
  const { source } = within;
  const { erased = [], edits = [] } = change;
  const gone = mergeSpans(erased);
  const edited = applyEdits(
    source.text,
    edits.filter((edit) => !liesIn(gone, edit)),
  );
  const isKept = (span: Span) =>
    !liesIn(gone, span) &&
    followSpan(edited, span).some(
      ({ start, end }) => edited.text.slice(start, end) === source.text.slice(span.start, span.end),
    );
  const touched = [...gone, ...edits].flatMap(({ start, end }) => findWords(source.text.slice(start, end)));
  const written = new Set(
    edits.flatMap(({ parts }: Edit) =>
      parts.flatMap((part) => (typeof part === "string" ? findWords(part) : [])),
    ),
  );
  const [variable] = findUnusedVariables(within, isKept);
  const next =
    variable ??
    [...new Set(touched)]
      .filter((word) => !written.has(word))
      .flatMap((word) => [...findUnusedItems(within, word, isKept)])[0];
  const isEmptied = (block: SyntaxNode) =>
    block.named.length > 0 && block.named.every((statement) => liesIn(gone, statement));
  if (next === undefined)
    return within.body.find("block").some((block) => isEmptied(block) && isKept(block.children[0] ?? block))
      ? undefined
      : { erased, edits };
  if (next === "stuck") return undefined;
  return withoutLeftovers(within, {
    erased: [...erased, ...(next.erased ?? [])],
    edits: [...edits, ...(next.edits ?? [])],
  });
}
