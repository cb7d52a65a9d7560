// A fault takes comments and docs with it. So do harmless edits, or a missing comment would point at the fault.
import { SourceFile } from "../../mutate/index.ts";
import type { Random } from "../../platform/index.ts";
import type { Edit, Parse } from "../../rust/index.ts";
import { findCommentEdits } from "../kinds/bodies/comments.ts";
import { findImplCommentEdits } from "../kinds/weak-thread-bound.ts";
import type { BothTwins } from "./lockstep.ts";

/** A comment is found again in the planted twin by this much of the text from its start. */
const CONTEXT = 200;

/** The same edits for one file of each twin. `offsets` lie in the sound twin's edited items. */
export function removeComments(
  file: string,
  [sound, planted]: BothTwins<string>,
  offsets: readonly number[],
  parse: Parse,
  random: Random,
): BothTwins<Edit[]> {
  const source = new SourceFile(file, sound, [], undefined, parse);
  const found = offsets.flatMap((start) => {
    const item = source.root.covering({ start, end: start + 1 }).ancestor("function_item", "impl_item");
    if (item?.type === "impl_item") return findImplCommentEdits(source, item);
    const body = item?.field("body");
    const sites = body?.find("macro_invocation", "if_expression", "call_expression") ?? [];
    return sites.length > 0 ? findCommentEdits(source, random.pick(sites)) : [];
  });
  const edits: BothTwins<Edit[]> = [[], []];
  for (const edit of found.sort((a, b) => a.start - b.start)) {
    const context = sound.slice(edit.start, Math.max(edit.end, edit.start + CONTEXT));
    const isOnlyIn = (text: string) => text.split(context).length === 2;
    if (edit.start < (edits[0].at(-1)?.end ?? 0)) continue;
    if (sound !== planted && !(isOnlyIn(sound) && isOnlyIn(planted))) continue;
    const start = sound === planted ? edit.start : planted.indexOf(context);
    edits[0].push(edit);
    edits[1].push({ ...edit, start, end: start + edit.end - edit.start });
  }
  return edits;
}
