// Builds every sample, or those of the advisories named, with a plain `cargo check`, and confirms their
// labels. RUSTUP_TOOLCHAIN or the PATH chooses the compiler.
import path from "node:path";
import { execa } from "execa";
import { type Entry, missingLibraries, openCatalog, readEntries } from "../src/catalog/catalog.ts";
import { bugsIn, hashOfLine } from "../src/catalog/recipe.ts";
import { conceal } from "../src/dataset/conceal.ts";
import { editFiles, labelledTexts, withEditedFiles } from "../src/dataset/labels.ts";
import type { LoadedSample } from "../src/dataset/sample.ts";
import { choose } from "../src/platform/choices.ts";
import { messageOf } from "../src/platform/errors.ts";
import { type Files, withScratchFolder, writeFiles } from "../src/platform/files.ts";
import { digestOfCrate } from "../src/rust/crate.ts";
import { type Edit, insert } from "../src/rust/edits.ts";
import { findToolchain, programOf } from "../src/rust/toolchain.ts";

const catalog = openCatalog();
const toolchain = await findToolchain();

/** Dependencies are built once in `target`. Samples share a name and file times, so theirs is cleaned. */
function cargoCheck(files: Files, target: string) {
  return withScratchFolder(async (cwd) => {
    writeFiles(cwd, files);
    const env = { CARGO_TARGET_DIR: target, RUSTC: programOf(toolchain, "rustc"), RUSTFLAGS: "" };
    const cargo = execa({ cwd, env, reject: false });
    await cargo(programOf(toolchain, "cargo"), ["clean", "--locked", "--package", "sample"]);
    return cargo(programOf(toolchain, "cargo"), ["check", "--locked"]);
  });
}

function confirmHashes({ recipe }: Entry, { sample, crate }: LoadedSample): void {
  const open = labelledTexts(crate.files);
  for (const { file, line, hash } of sample.vulnerable
    ? bugsIn(recipe, "vulnerable").flatMap((bug) => bug.lines)
    : []) {
    const label = sample.lines.find(({ id }) => id === `${file}:${line}`);
    if (!label || hashOfLine(open(file).lines.textOf(label.line)) !== hash) {
      throw new Error(`the label for line ${line} of ${file} is not on that code`);
    }
  }
}

/** An unknown attribute is an error only on an item that is compiled. */
async function confirmCompiled({ sample, crate }: LoadedSample, target: string): Promise<void> {
  const open = labelledTexts(crate.files);
  const probes = new Map<string, Edit[]>();
  for (const [at, label] of sample.functions.entries()) {
    const edits = open(label.file)
      .itemsOf(label)
      .map(({ start }) => insert(start, `#[probe_${at}] `));
    probes.set(label.file, [...(probes.get(label.file) ?? []), ...edits]);
  }
  const { stderr } = await cargoCheck(withEditedFiles(crate.files, editFiles(crate.files, probes)), target);
  const unseen = sample.functions.find((_, at) => !stderr.includes(`cannot find attribute \`probe_${at}\``));
  if (unseen) throw new Error(`${unseen.id} is not compiled`);
}

async function build(entry: Entry, loaded: LoadedSample, target: string): Promise<void> {
  const [missing] = await missingLibraries(loaded.sample);
  if (missing) throw new Error(`needs ${missing.name}. Run: ${missing.install}`);
  if (digestOfCrate(conceal(loaded).crate) !== digestOfCrate(loaded.crate))
    throw new Error("is not concealed");
  confirmHashes(entry, loaded);
  const { failed, stderr } = await cargoCheck(loaded.crate.files, target);
  if (failed)
    throw new Error(`does not build\n${stderr.slice(Math.max(0, stderr.search(/^error/m))).slice(0, 2000)}`);
  if (loaded.sample.vulnerable) await confirmCompiled(loaded, target);
}

const entries = readEntries();
const advisories = entries.map(({ folder }) => path.basename(folder));
const named = process.argv.slice(2).map((typed) => choose("advisory", typed, advisories));
let [passed, failed] = [0, 0];
for (const entry of entries.filter(({ recipe }) => named.length === 0 || named.includes(recipe.advisory))) {
  await withScratchFolder(async (target) => {
    for (const sample of catalog.samples.filter(({ id }) =>
      entry.lock.samples.some((own) => own.id === id),
    )) {
      try {
        await build(entry, { sample, crate: await catalog.load(sample) }, target);
        console.log(`${sample.id} (${entry.recipe.crate}): ok`);
        passed++;
      } catch (error) {
        console.error(`${sample.id} (${entry.recipe.crate}): ${messageOf(error)}`);
        failed++;
      }
    }
  });
}
console.log(`${passed} samples passed and ${failed} failed with ${toolchain.version}.`);
process.exitCode = failed > 0 ? 1 : 0;
