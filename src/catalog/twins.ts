import { planConcealment } from "../dataset/conceal.ts";
import { labelledTexts } from "../dataset/labels.ts";
import { type Files, textOf } from "../platform/files.ts";
import { type Edit, mergeSpans, remove, respell } from "../rust/edits.ts";
import { withOwnLines } from "../rust/lines.ts";
import type { Manifest } from "../rust/manifest.ts";
import { codeTokens, groupEnds } from "../rust/tokens.ts";
import type { Change } from "./lock.ts";
import type { Recipe, Side } from "./recipe.ts";
import { confirmPlace } from "./recipe-labels.ts";
import { requirementsOf, sampleManifest } from "./sample-manifest.ts";
import { unsharedComments } from "./twin-comments.ts";

/** How a release becomes its crate-level sample. */
export interface TwinPlan {
  readonly side: Side;
  readonly release: Files;
  readonly manifest: Manifest;
  /** The files that stay. */
  readonly files: Record<string, Change[]>;
}

/** Where a comment was dropped, `missing_docs` would fail the build or point at what the fix touched. */
function allowMissingDocs(source: string): Edit[] {
  if (!source.includes("missing_docs")) return [];
  const tokens = codeTokens(source);
  const endOf = groupEnds(tokens);
  return tokens
    .filter(
      ({ text }, at) =>
        ["warn", "deny", "forbid"].includes(text) &&
        tokens.slice(at + 1, endOf(at + 1)).some((lint) => lint.text === "missing_docs"),
    )
    .map((level) => respell(level, "allow"));
}

/** Deletions are joined, and a respelling inside one goes with it. */
function changesOf(edits: readonly Edit[]): Change[] {
  const deleted = mergeSpans(edits.filter(({ respells }) => !respells));
  const respelled = edits.filter(
    (edit) => edit.respells && !deleted.some(({ start, end }) => start < edit.end && edit.start < end),
  );
  return [
    ...deleted.map(({ start, end }): Change => [start, end]),
    ...respelled.map(({ start, end, parts }): Change => [start, end, parts.join("")]),
  ].sort(([a], [b]) => a - b);
}

/** What happens to a release whether or not it has a twin. */
function planAlone(recipe: Recipe, side: Side, release: Files) {
  const { kept, edits: concealing, manifest } = planConcealment(release, `the ${side} release`);
  const edits = new Map(kept.map((file) => [file, [...(concealing.get(file) ?? [])]]));
  const open = labelledTexts(release);
  const code = kept.filter((file) => file.endsWith(".rs"));
  for (const file of code) edits.get(file)?.push(...allowMissingDocs(open(file).text));
  for (const place of recipe[side]?.removed_lines ?? []) {
    const source = open(place.file);
    confirmPlace(place, source);
    edits.get(place.file)?.push(remove(withOwnLines(source.text, source.lines.span(place.line))));
  }
  const twinOf = (file: string) => ({
    source: (edits.has(file) && textOf(release, file)) || "",
    edited: edits.get(file) ?? [],
  });
  return { side, release, kept, code, edits, manifest, twinOf };
}

/** Conceals both releases, and takes away the differences between them that are not changes to the code. */
export function planTwins(recipe: Recipe, vulnerable: Files, patched?: Files): TwinPlan[] {
  const before = planAlone(recipe, "vulnerable", vulnerable);
  const after = patched && planAlone(recipe, "patched", patched);
  if (after) {
    for (const file of new Set([...before.code, ...after.code])) {
      const [onlyBefore, onlyAfter] = unsharedComments(before.twinOf(file), after.twinOf(file));
      before.edits.get(file)?.push(...onlyBefore.map(remove));
      after.edits.get(file)?.push(...onlyAfter.map(remove));
    }
  }
  // The later release's requirements hold for both, unless the recipe says otherwise.
  const shared = { ...(after && requirementsOf(after.manifest)), ...recipe.patched?.dependencies };
  return [before, after ?? []].flat().map(({ side, release, kept, edits, manifest }) => ({
    side,
    release,
    manifest: sampleManifest(manifest, kept, recipe.build, { ...shared, ...recipe[side]?.dependencies }),
    files: Object.fromEntries([...edits].map(([file, list]) => [file, changesOf(list)])),
  }));
}
