import {
  applyEdits,
  type Edit,
  EditConflict,
  isInConstant,
  liesIn,
  mergeSpans,
  remove,
  type Span,
  type SyntaxNode,
} from "../../../rust/index.ts";
import type { Fault, FaultKind } from "../../fault.ts";
import { findCommentEdits } from "./comments.ts";
import { type FunctionBody, listBodies } from "./functions.ts";
import { labelFault } from "./labels.ts";
import { withoutLeftovers } from "./leftovers.ts";
import { type BodyChange, widenErased } from "./statements.ts";

/** The heart of a fault. The tidying, the comments and the labels are the same for all kinds. */
export interface DraftFault extends BodyChange {
  /** The code that is changed or lost. */
  readonly node: SyntaxNode;
  /** By default, the code that relied on what is lost. */
  readonly cause?: Span | undefined;
  /** Follows the function's name in a sentence. */
  readonly summary: string;
}

interface BodyKind extends Omit<FaultKind, "find"> {
  draft(within: FunctionBody): Iterable<DraftFault>;
}

const isRemoval = ({ parts }: Edit) => parts.length === 0;

/** Short code for a summary. */
export const quote = (code: string) =>
  `\`${code
    .replace(/\s*\n\s*\./g, ".")
    .replace(/\s+/g, " ")
    .replace(/;$/, "")}\``;

function complete(within: FunctionBody, draft: DraftFault): Omit<Fault, "kind" | "file"> | undefined {
  const { source, name } = within;
  const change =
    source.isCompiled(draft.node) && !isInConstant(draft.node) ? withoutLeftovers(within, draft) : undefined;
  if (!change) return undefined;
  const comments = findCommentEdits(source, draft.node);
  const silenced = mergeSpans(comments.filter(isRemoval));
  const removed = mergeSpans([
    ...widenErased(source, change.erased, silenced),
    ...change.edits.filter(isRemoval),
  ]).filter((span) => !liesIn(silenced, span));

  const edits = [
    ...change.edits.filter((edit) => !isRemoval(edit) && !liesIn(removed, edit)),
    ...removed.map(remove),
  ];
  const commentEdits = comments.filter((edit) => !liesIn(removed, edit));
  const labels = labelFault(within, draft, applyEdits(source.text, [...edits, ...commentEdits]));
  return labels && { edits, commentEdits, ...labels, summary: `${quote(name)} ${draft.summary}.` };
}

/** A kind of fault that edits the body of one function. */
export function defineBodyKind({ draft, ...description }: BodyKind): FaultKind {
  return {
    ...description,
    *find(source, sources) {
      for (const within of listBodies(source, sources)) {
        for (const one of draft(within)) {
          try {
            const fault = complete(within, one);
            if (fault) yield fault;
          } catch (error) {
            // An unusual layout can put a comment in the way, and one candidate fewer does no harm.
            if (!(error instanceof EditConflict)) throw error;
          }
        }
      }
    },
  };
}
