// Finds the faults of a crate that a safe program shows and that ordinary use does not meet. No seed has a say
// in that, so it is done once for each crate.
import { z } from "zod";
import type { SourceFile } from "../../mutate/index.ts";
import { cachedJson, getFileText, groupBy, shellWord } from "../../platform/index.ts";
import {
  Compiler,
  compilerKey,
  DoesNotCompile,
  digestOfCrate,
  isError,
  rustFiles,
  type Unit,
  type WorkspaceOptions,
} from "../../rust/index.ts";
import type { Fault } from "../fault.ts";
import { generateTests, proposeWitnesses } from "../generate/index.ts";
import { findFaults } from "../kinds/all.ts";
import { TYPE_KINDS } from "../kinds/type-kinds.ts";
import { readLibrary } from "../library.ts";
import { readDocTests } from "../programs/doc-tests.ts";
import type { ProgramModule } from "../programs/program.ts";
import { readTestFile } from "../programs/test-files.ts";
import { findNumbers, findOneOf } from "../programs/varying.ts";
import type { SoundCrate } from "../sound-crate.ts";
import { UnsuitableCrate } from "../unsuitable.ts";
import { digestOfPlantKit, MAX_NOTICING } from "./kit.ts";
import { countNoticing, type OwnTest, runOwnTests } from "./own-tests.ts";
import { type ProgramReport, type ProgramResults, runPrograms, SEARCH_FLAGS } from "./runner.ts";
import { listSwitches, type Switch, switchLibrary } from "./switches.ts";

/** The judge takes seconds for each. */
const MAX_WITNESSES = 2;

const spanSchema = z.object({ start: z.int(), end: z.int() });
const editSchema = spanSchema.extend({
  parts: z.array(z.union([z.string(), spanSchema])),
  respells: z.boolean().optional(),
});
const faultSchema = z.object({
  kind: z.string(),
  file: z.string(),
  edits: z.array(editSchema),
  commentEdits: z.array(editSchema),
  cause: spanSchema,
  accepted: z.array(spanSchema),
  summary: z.string(),
});

const surveySchema = z.object({
  /** How many faults were tried. */
  tried: z.int(),
  candidates: z.array(z.object({ fault: faultSchema, witnesses: z.array(z.string()), noticing: z.int() })),
});

/** A fault that the judge has yet to prove. */
export interface PlantCandidate {
  readonly fault: Fault;
  /** The likeliest first. */
  readonly witnesses: readonly string[];
  /** How many of the crate's tests fail with it. */
  readonly noticing: number;
}

export interface Survey {
  readonly tried: number;
  readonly candidates: readonly PlantCandidate[];
}

export interface PlantBuildOptions extends WorkspaceOptions {
  readonly signal?: AbortSignal;
}

/** Leaves the library in the sandbox, with the switches that compile. */
async function buildSwitched(
  compiler: Compiler,
  library: Unit,
  { withTests }: SoundCrate,
  all: readonly Switch[],
) {
  for (let switches = all; ; ) {
    const { files, blame } = switchLibrary(withTests.files, library.root, switches);
    await compiler.show(files);
    const { succeeded, diagnostics } = await compiler.compile(library, ["--cap-lints=allow"]);
    if (succeeded) return switches;
    const errors = diagnostics.filter(isError);
    const blamed = new Set(errors.flatMap(blame));
    if (blamed.size === 0)
      throw new UnsuitableCrate(`it does not compile with the faults behind switches: ${errors[0]?.message}`);
    switches = switches.filter((one) => !blamed.has(one));
  }
}

async function buildForSearch(compiler: Compiler, { script }: Unit): Promise<void> {
  const { exitCode, stderr } = await compiler.run(
    `RUSTC_BOOTSTRAP=1 bash ${shellWord(script)} --emit=link,metadata ${SEARCH_FLAGS}`,
  );
  if (exitCode !== 0)
    throw new UnsuitableCrate(`it does not build under AddressSanitizer: ${stderr.split("\n")[0]}`);
}

/** Of the crate's own tests, only those that reach a fault are worth compiling again. */
function readOwnTests(
  { withTests: { files } }: SoundCrate,
  library: Unit,
  tests: readonly OwnTest[],
): ProgramModule[] {
  const reaching = new Set(
    tests
      .filter(({ reached, seconds = 1 }) => reached.size > 0 && seconds < 0.2)
      .map(({ name }) => name.split("::").at(-1)),
  );
  const folder = library.root.replace(/[^/]*$/, "");
  return rustFiles(files)
    .filter((file) => file.startsWith("tests/") || file.startsWith(folder))
    .flatMap((file) => {
      const inLibrary = file
        .slice(folder.length)
        .replace(/(\/mod)?\.rs$/, "")
        .split("/");
      const modulePath = file.startsWith("tests/") ? undefined : file === library.root ? [] : inLibrary;
      const text = getFileText(files, file) ?? "";
      return text.includes("#[test]")
        ? readTestFile(text, { library: library.crateName, modulePath, findVarying: findNumbers })
        : [];
    })
    .map(({ items, programs }) => ({ items, programs: programs.filter(({ name }) => reaching.has(name)) }));
}

function pickWitnesses(reports: readonly ProgramReport[]): string[] {
  const ranked = reports.toSorted(
    (a, b) => Number(b.isFromSanitizer) - Number(a.isFromSanitizer) || a.witness.length - b.witness.length,
  );
  // What stops one check of std's from counting would stop the next.
  return [...new Set(ranked.map(({ witness }) => witness))].slice(
    0,
    ranked[0]?.isFromSanitizer ? MAX_WITNESSES : 1,
  );
}

async function surveyWith(compiler: Compiler, sound: SoundCrate): Promise<Survey> {
  const { library, sources } = await readLibrary(compiler, sound.withTests.files);
  if (!sources.some(hasUnsafeCode)) throw new UnsuitableCrate("it has no unsafe code");
  const switches = await buildSwitched(compiler, library, sound, listSwitches(findFaults(sources), sources));
  const tests = await runOwnTests(compiler);
  await buildForSearch(compiler, library);

  const found: ProgramResults[] = [];
  const search = async (modules: readonly ProgramModule[], combines: boolean, tried: readonly Switch[]) => {
    const results = await runPrograms(compiler, library, { modules, combines, switches, tried });
    if (results?.isUnsound)
      throw new UnsuitableCrate("it is not sound: a safe program gives a memory error before any change");
    if (results) found.push(results);
    return results;
  };
  const docs = await search(
    sources.map(({ tokens }) => readDocTests(tokens, library.crateName)),
    false,
    switches,
  );
  if (!docs) throw new UnsuitableCrate("its doc tests do not build");
  if (tests.length + docs.passing === 0) throw new UnsuitableCrate("it has no tests");
  const open = switches.filter(({ number }) => (docs.noticing.get(number) ?? 0) <= MAX_NOTICING);
  const listReports = ({ number }: Switch) => found.flatMap(({ reports }) => reports.get(number) ?? []);
  const listUnproved = () =>
    open.filter((one) => !listReports(one).some(({ isFromSanitizer }) => isFromSanitizer));
  const generated = readTestFile(generateTests(sources), { library: "sample", findVarying: findOneOf });
  const compiled = (await search(generated, true, listUnproved()))?.compiled ?? new Set();
  await search(readOwnTests(sound, library, tests), false, listUnproved());

  const candidates: PlantCandidate[] = [];
  // Two faults of one kind at one place would be much the same case.
  for (const alike of groupBy(open, ({ fault }) => [
    `${fault.kind} ${fault.file} ${fault.cause.start}`,
  ]).values()) {
    for (const one of alike.filter((other) => listReports(other).length > 0)) {
      const noticing = await countNoticing(compiler, tests, one, docs.noticing.get(one.number) ?? 0);
      if (noticing > MAX_NOTICING) continue;
      candidates.push({ fault: one.fault, witnesses: pickWitnesses(listReports(one)), noticing });
      break;
    }
  }
  // A weaker type changes no run of a program that compiled before, so no test notices it.
  const ofTypes = findFaults(sources, TYPE_KINDS).map((fault) => ({
    fault,
    witnesses: proposeWitnesses(fault, sources, compiled),
    noticing: 0,
  }));
  return {
    tried: switches.length + ofTypes.length,
    candidates: [...candidates, ...ofTypes.filter(({ witnesses }) => witnesses.length > 0)],
  };
}

const hasUnsafeCode = (source: SourceFile) =>
  source.code.tokens.some((token) => token.text === "unsafe" && source.isCompiled(token));

/** A syntax node would not pass through JSON. */
const toStored = (survey: Survey) => surveySchema.parse(survey);

/** Rejects with `UnsuitableCrate`. That is not kept, since the cause may lie in this machine. */
export function surveyCrate(sound: SoundCrate, options: PlantBuildOptions): Promise<Survey> {
  const key = [
    compilerKey(options.toolchain),
    options.backend,
    digestOfPlantKit(),
    digestOfCrate(sound.withTests),
  ];
  return cachedJson("plant-surveys", key, surveySchema, async () => {
    const compiler = await Compiler.open(sound.withTests, sound.name, { ...options, codegen: true }).catch(
      (error: unknown) => {
        if (!(error instanceof DoesNotCompile)) throw error;
        throw new UnsuitableCrate(`it does not compile: ${error.report.split("\n")[0]}`);
      },
    );
    return toStored(await surveyWith(compiler, sound).finally(() => compiler.close()));
  });
}
