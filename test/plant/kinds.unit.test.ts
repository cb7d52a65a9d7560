import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { recipeFolders } from "../../src/catalog/entries.ts";
import { SourceFile } from "../../src/mutate/index.ts";
import { findFaults, KINDS } from "../../src/plant/kinds/all.ts";
import { applyEdits, followSpan, loadParser } from "../../src/rust/index.ts";

const parse = await loadParser();

function plant(text, kind) {
  const source = new SourceFile("src/lib.rs", text, [{ cfg: () => false }], undefined, parse);
  return findFaults([source])
    .filter((fault) => kind === undefined || fault.kind === kind)
    .map((fault) => ({ ...fault, edited: applyEdits(text, [...fault.edits, ...fault.commentEdits]) }));
}

const recipes = recipeFolders()
  .map((folder) => readFileSync(path.join(folder, "recipe.toml"), "utf8"))
  .join("\n");

describe.each(KINDS)("$name", ({ name, example, advisories }) => {
  test.each(["\n", "\r\n"])("makes its example with the line end %j, and keeps the cause", (newline) => {
    const [fault] = plant(example.before.replaceAll("\n", newline), name);
    expect(fault.edited.text).toBe(example.after.replaceAll("\n", newline));
    expect(followSpan(fault.edited, fault.cause)).not.toEqual([]);
  });

  test("names only advisories of the catalog", () => {
    expect(advisories.filter((id) => !recipes.includes(`advisory = "${id}"`))).toEqual([]);
  });
});
