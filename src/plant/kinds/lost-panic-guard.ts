import { asCall, findRoot, findTail, type SyntaxNode, toExpression } from "../../rust/index.ts";
import { type DraftFault, defineBodyKind, quote } from "./bodies/define.ts";
import { type FunctionBody, findInBody } from "./bodies/functions.ts";
import { dropsElements, findLengthUpdates, type LengthUpdate, runsCallersCode } from "./bodies/lengths.ts";
import {
  eraseStatement,
  findStatement,
  holds,
  keepOnly,
  moveStatement,
  nameCallee,
  splitSiblings,
} from "./bodies/statements.ts";
import { listUses } from "./bodies/variables.ts";

const mayPanic = (statement: SyntaxNode) => runsCallersCode(statement) || dropsElements(statement);

/** A variable that restores order when it is dropped is left out or, if all paths need it, made too late. */
function loseGuard({ source, item }: FunctionBody, node: SyntaxNode): DraftFault | undefined {
  const name = node.field("pattern");
  if (name?.type !== "identifier" || !/guard|bomb|on_?(drop|panic|unwind)|abort|dropper/i.test(node.text))
    return undefined;
  const uses = listUses(item).get(name) ?? [];
  const statements = uses.map(findStatement);
  if (statements.some((statement) => nameCallee(statement) === "forget")) {
    const isUpkeep = (statement: SyntaxNode) =>
      nameCallee(statement) === "forget" ||
      uses.includes(findRoot(toExpression(statement).field("left") ?? statement));
    const changes = [node, ...statements].map(eraseStatement);
    if (!statements.every(isUpkeep) || changes.includes(undefined)) return undefined;
    const erased = changes.flatMap((change) => change?.erased ?? []);
    return { node, erased, summary: "has no guard to restore order after a panic" };
  }
  const risky = splitSiblings(node).after.findLast(
    (later) => later.end <= (uses[0]?.start ?? Infinity) && mayPanic(later),
  );
  const isLast = risky === splitSiblings(node).after.at(-1);
  const edits = risky && !isLast ? moveStatement(source, node, risky) : undefined;
  return edits && { node, edits, cause: node, summary: "makes its guard only after the code that may panic" };
}

/** The length is shortened only after the elements are dropped, or after the caller's code has run. */
function shortenLate(
  { source, item, body }: FunctionBody,
  { statement, update, direction }: LengthUpdate,
): DraftFault | undefined {
  const { after } = splitSiblings(statement);
  const risky = after.findLast(direction === "grows" ? dropsElements : mayPanic);
  const isResult =
    item.field("return_type") &&
    risky === after.at(-1) &&
    risky &&
    holds(findTail(body) ?? statement, risky) &&
    !risky.text.endsWith(";");
  const target = /^[^=(]*[=(]/.exec(update.text)?.[0] ?? update.text;
  if (!risky || isResult || after.some(({ text }) => text.includes(target))) return undefined;
  const edits = moveStatement(source, statement, risky);
  return (
    edits && {
      node: statement,
      edits,
      cause: update,
      summary: "gives up elements only after code that may panic",
    }
  );
}

export const lostPanicGuard = defineBodyKind({
  name: "lost-panic-guard",
  summary:
    "A panic in the caller's code, or a leaked iterator, leaves moved or dropped elements in a container.",
  cwes: ["CWE-415", "CWE-416"],
  advisories: ["RUSTSEC-2019-0034", "RUSTSEC-2021-0018", "RUSTSEC-2026-0103", "RUSTSEC-2026-0256"],
  example: {
    before: `pub fn map_in_place<T>(all: &mut Vec<T>, change: impl Fn(T) -> T) {
    let (first, len) = (all.as_mut_ptr(), all.len());
    unsafe {
        // Leak the elements if the closure panics.
        all.set_len(0);
        for at in 0..len {
            first.add(at).write(change(first.add(at).read()));
        }
        all.set_len(len);
    }
}
`,
    after: `pub fn map_in_place<T>(all: &mut Vec<T>, change: impl Fn(T) -> T) {
    let (first, len) = (all.as_mut_ptr(), all.len());
    unsafe {
        for at in 0..len {
            first.add(at).write(change(first.add(at).read()));
        }
        all.set_len(len);
    }
}
`,
  },
  *draft(within) {
    const { source, item, body } = within;
    const updates = findLengthUpdates(item);
    const isLeakable = /Drain|Splice|Extract/.test(item.field("return_type")?.text ?? "");
    for (const { statement, update, direction } of updates) {
      const isSetAgain =
        updates.some((other) => other.update.start > update.end) ||
        /let .*(guard|OnDrop)/i.test(source.text.slice(update.end, body.end));
      const isRisky = splitSiblings(statement).after.some(mayPanic);
      const isGuard =
        direction !== "grows" && (isLeakable || (isSetAgain && (isRisky || /\b0\)?$/.test(update.text))));
      const change = isGuard && eraseStatement(statement);
      if (change)
        yield {
          node: statement,
          ...change,
          summary: `lacks ${quote(update.text)} while elements are moved out`,
        };
    }
    yield* updates.flatMap((update) => shortenLate(within, update) ?? []);
    yield* findInBody(item, "let_declaration").flatMap((node) => loseGuard(within, node) ?? []);
    for (const node of findInBody(item, "call_expression")) {
      const place =
        /^[\w:]*(replace\(&mut [\w.]*len\w*, 0|take\(&mut [\w.]*len\w*)\)$/.test(node.text) &&
        asCall(node)?.args[0]?.field("value");
      if (place)
        yield {
          node,
          edits: keepOnly(source, node, place),
          cause: place,
          summary: `keeps ${quote(place.text)} while elements are moved out`,
        };
    }
  },
});
