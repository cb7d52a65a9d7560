import type { Mutant } from "../mutate/mutant.ts";
import { textOf } from "../platform/files.ts";
import { Compiler } from "../rust/compiler.ts";
import { rustFiles } from "../rust/crate.ts";
import { applyEdits, type Edit, followSpan, respell } from "../rust/edits.ts";
import { type Item, itemsOf } from "../rust/items.ts";
import { type Definition, definitionOf, probe } from "../rust/probe.ts";
import { codeTokens, type Span } from "../rust/tokens.ts";
import { shellWord, type Unit } from "../rust/units.ts";
import type { WorkspaceOptions } from "../rust/workspace.ts";
import { linkArgs, type Program, withExports } from "./witness.ts";
import { libraryOf } from "./witness-trial.ts";

interface Renamed extends Definition {
  readonly to: string;
  /** For a trait, the new names of its members. */
  readonly members?: ReadonlyMap<string, string>;
}

function nameSpan(text: string, { keyword, name, end }: Item): Span | undefined {
  const token = codeTokens(text.slice(keyword.end, end)).find((candidate) => candidate.text === name);
  return token && { start: keyword.end + token.start, end: keyword.end + token.end };
}

/** The definitions that one of `words` may mean and that the mutant calls otherwise, and their traits. */
function renamedIn({ original, crate, edited }: Mutant, words: ReadonlySet<string>): Renamed[] {
  return rustFiles(original.files).flatMap((file) => {
    const [before = "", after = ""] = [original, crate].map(({ files }) => textOf(files, file));
    const steps = edited.get(file) ?? [];
    const items = steps.length > 0 ? itemsOf(before).filter(({ name }) => words.has(name)) : [];
    // A name is a span like a label, so it follows any chain of renames.
    const newName = (item: Item) => {
      const [span] = steps.reduce(
        (spans, step) => spans.flatMap((one) => followSpan(step, one)),
        [nameSpan(before, item) ?? []].flat(),
      );
      return span ? after.slice(span.start, span.end) : item.name;
    };
    const changed = items.filter((item) => newName(item) !== item.name);
    return items.flatMap((item) => {
      const own = item.kind === "trait" ? changed.filter(({ parent }) => parent?.start === item.start) : [];
      const definition = (changed.includes(item) || own.length > 0) && definitionOf(file, item);
      const members = new Map(own.map((member) => [member.name, newName(member)]));
      return definition ? [{ ...definition, to: newName(item), members }] : [];
    });
  });
}

/** A program as a unit to probe. Its errors are dropped, since a compile-fail witness is meant to have some. */
function unitOf(library: Unit, file: string, { args }: Program): { unit: Unit; script: string } {
  const all = [file, ...args, ...linkArgs(library, "rmeta")].map(shellWord).join(" ");
  return {
    unit: { ...library, root: file, files: new Set([file]), script: `${file}.sh` },
    script: `rustc ${all} --out-dir "$CARGO_TARGET_DIR" "$@" 2>&1 | grep -F '"code":"deprecated"' >&2; true\n`,
  };
}

/**
 * The programs, calling the mutant's definitions by their new names. rustc says which words mean those
 * definitions, so a method of std that shares a name keeps it.
 */
export async function followRenames(
  programs: readonly Program[],
  mutant: Mutant,
  options: WorkspaceOptions,
): Promise<Program[]> {
  const words = new Set(programs.flatMap(({ source }) => codeTokens(source).map(({ text }) => text)));
  const renamed = renamedIn(mutant, words);
  if (renamed.length === 0) return [...programs];
  const compiler = await Compiler.open(mutant.original, "The sample", options);
  try {
    const library = libraryOf(compiler);
    const witnesses = programs.map(({ witness }) => witness);
    const files = new Map(withExports(mutant.original.files, library.root, witnesses));
    const probed = programs.map((program, at) => {
      const { unit, script } = unitOf(library, `mizan_witness_${at}.rs`, program);
      files.set(unit.root, Buffer.from(program.source)).set(unit.script, Buffer.from(script));
      return { program, unit };
    });
    const { uses } = await probe(compiler, files, renamed, [library, ...probed.map(({ unit }) => unit)]);
    return probed.map(({ program, unit }) => {
      const { source } = program;
      const edits = new Map<number, Edit>();
      const rename = (span: Span | undefined, to: string | undefined) => {
        if (span && to) edits.set(span.start, respell(span, to));
      };
      for (const { definition, impl, ...use } of uses.get(unit) ?? []) {
        if (use.file !== unit.root || use.spelling !== "name") continue;
        rename(use, definition.to);
        // rustc does not count a member of an impl as a use of the trait's.
        for (const item of impl ? itemsOf(source) : [])
          if (item.parent?.start === impl?.start)
            rename(nameSpan(source, item), definition.members?.get(item.name));
      }
      return { ...program, source: applyEdits(source, [...edits.values()]).text };
    });
  } finally {
    await compiler.close();
  }
}
