import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { labelledTexts } from "../dataset/labels.ts";
import { readText } from "../platform/documents.ts";
import { InputError } from "../platform/errors.ts";
import { hashOfLine, type Place, parseRecipe, RECIPE_FILE, type Recipe, SIDES, type Side } from "./recipe.ts";
import { sourceOf } from "./replay.ts";
import { readWitnesses, WITNESSES_FILE, WITNESSES_FOLDER } from "./witness.ts";

/** Starts a comment that `add` wrote. These quote the crate's code, which a finished recipe does not hold. */
export const HINT = "#?";

/** A place on one line, with no hash or an empty one. */
const UNHASHED = /\{(?=[^{}\n]*\bline\s*=)((?:(?!\bhash\s*=)[^{}\n])*?)(?:,\s*hash\s*=\s*"")?\s*\}/g;

function placesOf(recipe: Recipe, side: Side): Place[] {
  return [
    ...(recipe[side]?.removed_lines ?? []),
    ...(side === "vulnerable" ? recipe.cases.flatMap(({ lines, items }) => [...lines, ...items]) : []),
    ...recipe.other_bugs.flatMap((bug) => bug[`${side}_lines`]),
  ];
}

/** The text with a mark for each missing hash, so that parsing it tells which release the line is in. */
function marked(text: string): string {
  let count = 0;
  return text.replace(/^(?!\s*#).*/gm, (line) => {
    const [code = "", ...hints] = line.split(HINT);
    return [
      code.replace(UNHASHED, (_, fields) => `{${fields.replace(/,$/, "")}, hash = "?${count++}" }`),
      ...hints,
    ].join(HINT);
  });
}

/** The recipe in a folder, which may still lack hashes. */
export function readDraft(folder: string): Recipe {
  const file = path.join(folder, RECIPE_FILE);
  return parseRecipe(marked(readText(file)), file);
}

/** Writes the missing hashes into a recipe, and shows the code of each such line to its author. */
export async function fillHashes(
  folder: string,
  source: string,
  report: (text: string) => void,
): Promise<void> {
  const [file, recipe] = [path.join(folder, RECIPE_FILE), readDraft(folder)];
  let [text, isFilled] = [marked(readText(file)), false];
  for (const side of SIDES) {
    const places = placesOf(recipe, side).filter(({ hash }) => hash.startsWith("?"));
    if (places.length === 0) continue;
    const open = labelledTexts(await sourceOf({ folder, recipe }, side, source));
    for (const { file: name, line, hash } of places) {
      if (open(name).tokensOn(line).length === 0)
        throw new InputError(
          `${file}: line ${line} of ${name} is blank or does not exist in the ${side} release.`,
        );
      const code = open(name).lines.textOf(line);
      report(`${name}:${line} of the ${side} release is: ${code.trim()}`);
      [text, isFilled] = [text.replace(`"${hash}"`, `"${hashOfLine(code)}"`), true];
    }
  }
  if (isFilled) await writeFileAtomic(file, text.replace(/, hash = "\?\d+"/g, ""));
}

/** Deletes what `add` wrote for the author: the hints, and an empty witness that stayed unused. */
export async function removeHints(folder: string): Promise<void> {
  for (const file of [RECIPE_FILE, WITNESSES_FILE].map((name) => path.join(folder, name))) {
    const text = readText(file);
    if (!text.includes(HINT)) continue;
    // A mark inside a string is no hint.
    const trailing = /^((?:[^"'#\n]|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')*?)[ \t]*#\?.*/gm;
    const kept = text
      .replace(/^[ \t]*#\?.*(\r?\n|$)/gm, "")
      .replace(trailing, "$1")
      .replace(/^ {3}\{/gm, "  {");
    await writeFileAtomic(file, kept.replace(/(\r?\n)\s*$/, "$1"));
  }
  for (const id of readWitnesses(folder).reasons.keys()) {
    const file = path.join(folder, WITNESSES_FOLDER, `${id}.rs`);
    if (existsSync(file) && readFileSync(file, "utf8").trim() === "fn main() {}") rmSync(file);
  }
}
