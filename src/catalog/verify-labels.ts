import { anchorLabels, editFiles, labelledTexts, withEditedFiles } from "../dataset/labels.ts";
import type { LoadedSample } from "../dataset/sample.ts";
import { FailureError } from "../platform/errors.ts";
import { inactiveSpans, liesIn } from "../rust/active-code.ts";
import type { Compiler } from "../rust/compiler.ts";
import { type Edit, insert } from "../rust/edits.ts";
import { loadParser } from "../rust/syntax.ts";
import { bugsIn, hashOfLine, type Recipe } from "./recipe.ts";

/** Each line that the recipe labels is labelled in the sample, on the same code. */
export function confirmLabelsPlaced(recipe: Recipe, { sample, crate }: LoadedSample): void {
  const open = labelledTexts(crate.files);
  for (const { id: bug, lines } of bugsIn(recipe, "vulnerable")) {
    // A reduced sample may have lost some or all of a bug that it is not a sample of.
    const isWhole = sample.level === "crate" || sample.cases.includes(bug);
    for (const { file, line, hash } of lines) {
      const label = sample.lines.find(({ id }) => id === `${file}:${line}`);
      if (label ? hashOfLine(open(file).lines.textOf(label.line)) !== hash : isWhole)
        throw new FailureError(`No label is on the code that ${bug} has at line ${line} of ${file}.`);
    }
  }
}

async function linesNotCompiled({ sample, crate }: LoadedSample, { units }: Compiler): Promise<string[]> {
  const [open, parse] = [labelledTexts(crate.files), await loadParser()];
  const { lines } = anchorLabels(sample, crate.files, open);
  return [...new Set(lines.map(({ file }) => file))].flatMap((file) => {
    const { root } = parse(open(file).text);
    const inactive = units.filter(({ files }) => files.has(file)).map(({ cfg }) => inactiveSpans(root, cfg));
    return lines
      .filter((label) => label.file === file)
      .filter(
        ({ spans = [] }) =>
          !spans.some((span) => inactive.some((off) => !liesIn(off, open(file).offsets(span)))),
      )
      .map(({ line }) => `${file}:${line}`);
  });
}

/** An unknown attribute is an error only on an item that is compiled, which a macro's body may never be. */
async function itemsNotCompiled({ sample, crate }: LoadedSample, compiler: Compiler): Promise<string[]> {
  const open = labelledTexts(crate.files);
  const { functions } = anchorLabels(sample, crate.files, open);
  const probes = new Map<string, Edit[]>();
  for (const [at, label] of functions.entries()) {
    const items = open(label.file).itemsOf(label);
    const edits = items.map(({ start }) => insert(start, `#[probe_${at}] `));
    probes.set(label.file, [...(probes.get(label.file) ?? []), ...edits]);
  }
  const errors = await compiler.errors(withEditedFiles(crate.files, editFiles(crate.files, probes)));
  return functions
    .filter((_, at) => !errors.some(({ message }) => message.includes(`attribute \`probe_${at}\``)))
    .map(({ file, signature }) => `${file}: ${signature}`);
}

/** Leaves the compiler showing a scratch copy, so it comes after whatever else needs the build. */
export async function confirmLabelsCompiled(loaded: LoadedSample, compiler: Compiler): Promise<void> {
  const unseen = [
    ...(await linesNotCompiled(loaded, compiler)),
    ...(await itemsNotCompiled(loaded, compiler)),
  ];
  if (unseen.length > 0) throw new FailureError(`These labels are not compiled:\n${unseen.join("\n")}`);
}
