import type { SourceFile } from "../../../mutate/index.ts";
import {
  type Edit,
  firstWhere,
  rebuild,
  remove,
  type SyntaxNode,
  type Token,
  withOwnLines,
} from "../../../rust/index.ts";

const FAILURE =
  /panic|\babort|\berrors?\b|Error\b|\bErr\b|\bNone\b|\bfail|\bout.of.(bounds|range)|overflow|bounds?.check|\bchecked\b|\b(no effect|does nothing|no-op)\b/i;
/** Where a sentence such as "Gives the element, or `None` if there is none." can be cut short. */
const CLAUSE = /,? (or|and|but|if|unless|otherwise|returning|panicking|failing|with) |[,;] /g;
const SHOWS_REFUSAL = /is_err\(|is_none\(|\bErr\(|\bNone\b|unwrap_err/;

/** A heading, a paragraph, an item of a list or an example. */
interface DocBlock {
  readonly kind: "heading" | "example" | "prose";
  readonly blanksAbove: readonly Token[];
  readonly lines: Token[];
}

const contentOf = ({ text }: Token) => text.slice(3).trim();
const joinLines = ({ lines }: DocBlock) => lines.map(contentOf).join(" ");

function readBlocks({ tokens }: SourceFile, item: SyntaxNode): DocBlock[] {
  const from = (item.attributes[0] ?? item).previous?.end ?? 0;
  const indexAt = (offset: number) => firstWhere(tokens, ({ start }) => start >= offset);
  const blocks: DocBlock[] = [];
  let blanksAbove: Token[] = [];
  let isFenced = false;
  for (const line of tokens.slice(indexAt(from), indexAt(item.start))) {
    if (!/^\/\/\/(?!\/)/.test(line.text)) continue;
    const [content, last] = [contentOf(line), blocks.at(-1)];
    const isFence = content.startsWith("```");
    const kind = isFence ? "example" : /^#+ /.test(content) ? "heading" : "prose";
    const goesOn = kind === "prose" && last?.kind === kind && !/^([-*] |\d+\. |\[.*\]:)/.test(content);
    if (isFenced) last?.lines.push(line);
    else if (content === "") blanksAbove.push(line);
    else if (goesOn && blanksAbove.length === 0) last.lines.push(line);
    else {
      blocks.push({ kind, blanksAbove, lines: [line] });
      blanksAbove = [];
    }
    if (isFence) isFenced = !isFenced;
  }
  return blocks;
}

/** The first sentence of all stays, if need be in part, since the crate may deny missing docs. */
function dropFailures(prose: string, isSummary: boolean): string {
  const sentences = prose.split(/(?<=(?<!\b[ei]\.[ge])\.)\s+(?=[A-Z*`[_])/);
  return sentences
    .flatMap((sentence, at) => {
      if (!FAILURE.test(sentence))
        return sentence.startsWith("Otherwise") && FAILURE.test(sentences[at - 1] ?? "") ? [] : sentence;
      if (!isSummary || at > 0) return [];
      const cut = [...sentence.slice(0, sentence.search(FAILURE)).matchAll(CLAUSE)].at(-1)?.index;
      return cut === undefined ? sentence : `${sentence.slice(0, cut)}.`;
    })
    .join(" ");
}

function rewrap(source: SourceFile, { lines }: DocBlock, prose: string): Edit {
  const [first, last] = [lines[0] as Token, lines.at(-1) as Token];
  const width = Math.max(...lines.map((line) => contentOf(line).length));
  const wrapped = prose.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
  const text = wrapped.map((line) => `/// ${line}`).join(source.newline + source.indentAt(first.start));
  return rebuild({ start: first.start, end: last.end }, [text]);
}

/** Removes what a function's docs say of panics and errors: sections, sentences and examples. */
export function eraseFailureDocs(source: SourceFile, item: SyntaxNode): Edit[] {
  const blocks = readBlocks(source, item);
  const gone = new Set<DocBlock>();
  const edits: Edit[] = [];
  const mayRefuse = /Option|Result/.test(item.field("return_type")?.text ?? "");
  let isInFailures = false;
  for (const [at, block] of blocks.entries()) {
    const text = joinLines(block);
    if (block.kind === "heading") isInFailures = FAILURE.test(text);
    if (block.kind === "example") {
      if (isInFailures || text.includes("panic") || (mayRefuse && SHOWS_REFUSAL.test(text))) gone.add(block);
      const lead = blocks[at - 1];
      if (gone.has(block) && lead && at > 1 && joinLines(lead).endsWith(":")) gone.add(lead);
    } else if (!/^\[.*\]:/.test(text)) {
      const kept = isInFailures ? "" : dropFailures(text, at === 0);
      if (kept === "") gone.add(block);
      else if (kept !== text && !text.endsWith(":")) edits.push(rewrap(source, block, kept));
    }
  }
  for (const [at, block] of blocks.entries()) {
    const rest = blocks.slice(at + 1);
    const next = rest.find((other) => !gone.has(other));
    const isEmptied = rest[0] && gone.has(rest[0]) && (!next || next.kind === "heading");
    if (block.kind === "heading" && isEmptied) gone.add(block);
  }
  const first = blocks.find((block) => !gone.has(block));
  const lines = [...gone].flatMap((block) => [...block.blanksAbove, ...block.lines]);
  if (first && first !== blocks[0]) lines.push(...first.blanksAbove);
  return [...edits, ...lines.map((line) => remove(withOwnLines(source.text, line)))];
}
