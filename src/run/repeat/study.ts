// Writes the study file that repeats a run. Its keys are the flags of `run`, which src/cli/flags/study-file.ts reads.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";
import { BUILTIN_CATALOG } from "../../catalog/index.ts";
import { DEFAULT_SEED, type Filters, isPlanted } from "../../dataset/index.ts";
import { withoutKeys } from "../../models/index.ts";
import { InputError } from "../../platform/index.ts";
import { findPrompt } from "../../tasks/index.ts";
import { findSplitSeed, isForeignLog, type Settings } from "../plan/settings.ts";
import { listEffects, takesKnows } from "../plan/settings-table.ts";
import { GradeStore } from "../store/grades.ts";
import { requireUnchangedSplits } from "../store/prepare.ts";
import { listSelections } from "../store/selections.ts";
import { RunStore } from "../store/store.ts";
import { listParts, type StudyPart } from "./parts.ts";
import { listPlannedVersions, listStoredSplits } from "./versions.ts";

/** A study file that was written. */
export interface ExportedStudy {
  readonly file: string;
  /** The run's own prompt and proofs, which lie beside it. */
  readonly beside: readonly string[];
  /** What to know before sharing or running it. */
  readonly warnings: readonly string[];
}

const HEAD = `# Repeats a run: mizan run --study THIS_FILE -o NEW_FOLDER
# It holds no key, header or budget. mizan says so if anything under [repeats] differs.
`;

function describeSource({ dataset }: Settings, home: string) {
  if (dataset === null) return {};
  const relative = (place: string) => (path.isAbsolute(place) ? path.relative(home, place) || "." : place);
  const places = dataset.split(path.delimiter);
  const areJoined =
    places.length > 1 &&
    places.every((place) => place === BUILTIN_CATALOG || path.isAbsolute(place)) &&
    !dataset.includes("://");
  if (areJoined || existsSync(path.join(dataset, "catalog.toml"))) return { catalog: places.map(relative) };
  return { dataset: relative(dataset) };
}

/** The filters that selected exactly these samples, if flags can say them. Otherwise their ids. */
function describeSamples(store: RunStore, samples: readonly string[]) {
  const canBeTyped = ({ limit, seed, vulnerableOnly }: Filters) =>
    !vulnerableOnly && (limit === undefined || seed === store.header.settings.seed);
  const same = listSelections(store).find(
    (one) => canBeTyped(one.filters) && `${one.samples.toSorted()}` === `${samples}`,
  );
  const {
    suite,
    partition,
    levels,
    cases,
    samples: ids,
    year,
    cwes,
    since,
    witnessed,
    limit,
  } = same?.filters ?? { samples };
  return {
    suite,
    partition,
    level: levels,
    vuln_ids: cases,
    sample_ids: ids,
    year,
    cwe_types: cwes,
    since,
    witnessed,
    limit,
  };
}

/** Undefined if the prompt is the user's own. A name's text may have changed since, as `default` has. */
function findPromptName({ task, header: { settings } }: RunStore): string | undefined {
  const names = Object.keys(task.prompts).filter(
    (name) => findPrompt(name, task, settings.protocol).text === settings.prompt,
  );
  return names.includes(settings.prompt_name) ? settings.prompt_name : names[0];
}

/** `run` refuses a flag that has no effect, so a part gets only those that its agents and splits use. */
function describePart(store: RunStore, part: StudyPart, files: { prompt: string; proofs: string }) {
  const { settings } = store.header;
  const { agents, models, splits, epochs, samples } = part;
  const effects = settings.entrants.flatMap((one) =>
    agents.includes(one.agent) ? listEffects(settings, one) : [],
  );
  const nameSplit = (split: string) =>
    [split, settings.own_splits?.[split]?.mutations.join()].filter(Boolean).join("=");
  return {
    agent: agents,
    command: agents.includes("command") ? settings.command : undefined,
    harness: agents.includes("kani") && settings.proofs ? files.proofs : undefined,
    knows: agents.some(takesKnows) ? settings.knows : undefined,
    prompt: effects.includes("prompted") ? files.prompt : undefined,
    mount: effects.includes("sandboxed") && settings.mounts.length > 0 ? settings.mounts : undefined,
    split: splits.map(nameSplit),
    fresh_seed: splits.includes("fresh") ? findSplitSeed(settings, "fresh") : undefined,
    epochs,
    ...describeSamples(store, samples),
    model: models.length > 0 ? models.map((name) => ({ name, ...settings.models[name] })) : undefined,
  };
}

function listWarnings(store: RunStore, file: string): string[] {
  const { settings } = store.header;
  const plugins = [
    ...Object.keys(settings.plugins),
    ...Object.entries(settings.own_splits ?? {}).flatMap(([split, own]) =>
      own.plugins ? `the split ${split}` : [],
    ),
  ];
  const missing = store.allPlanned().filter((key) => !existsSync(store.fileOf("attempts", key))).length;
  return [
    isPlanted(store.firstSplit()) &&
      `${file} names the planted dataset, and holds neither its samples nor its secret seed. Others can repeat the run only with that dataset.`,
    settings.splits.includes("fresh") &&
      findSplitSeed(settings, "fresh") !== DEFAULT_SEED &&
      `${file} reveals the secret seed of the fresh split. Whoever has it can make those samples and train on them. To keep it secret, delete fresh_seed before you share the file.`,
    settings.command !== null &&
      `${file} holds the run's --command as it was typed. Read it before you share the file.`,
    plugins.length > 0 &&
      `A run does not hold its plugins. In ${file}, add plugin = ["FILE"] beside each key agent or split that needs it, for ${plugins.join(", ")}.`,
    missing > 0 && `The run lacks ${missing} of its attempts. The study makes those too.`,
  ].filter((warning) => warning !== false);
}

/** Writes the study file that repeats a run, with its seeds and versions. It overwrites nothing. */
export async function exportStudy(run: string, { file }: { readonly file: string }): Promise<ExportedStudy> {
  const store = new RunStore(run);
  const { settings, mizan_version, merged } = store.header;
  if (isForeignLog(settings))
    throw new InputError(
      `${run} was imported from another tool's log, which does not say enough to repeat it.`,
    );
  await requireUnchangedSplits(store);
  const { dir, name } = path.parse(path.resolve(file));
  const promptName = findPromptName(store);
  const files = { prompt: promptName ?? `${name}.prompt.txt`, proofs: `${name}.proofs` };
  const parts = listParts(store).map((part) => describePart(store, part, files));
  const { limits } = settings;
  const study = {
    format_version: 1,
    ...describeSource(settings, dir),
    task: settings.task,
    hint: settings.hint,
    protocol: settings.protocol,
    seed: settings.seed,
    sandbox: settings.sandbox,
    message_limit: limits.messages,
    time_limit: limits.attemptSeconds,
    command_timeout: limits.commandSeconds,
    memory_limit: limits.memoryMb,
    process_limit: limits.processes,
    disk_limit: limits.diskMb,
    ...(parts.length > 1 ? { part: parts } : parts[0]),
    repeats: {
      ...listPlannedVersions(settings, new GradeStore(store).grader),
      mizan: [...new Set((merged ?? [{ mizan_version }]).map((source) => source.mizan_version))].join(
        " and ",
      ),
      splits: await listStoredSplits(store, settings.splits),
    },
  };
  const beside = [
    ...(promptName ? [] : [[files.prompt, settings.prompt] as const]),
    ...Object.entries(settings.proofs ?? {}).map(
      ([proof, text]) => [path.join(files.proofs, path.basename(proof)), text] as const,
    ),
  ].map(([own, text]) => [path.join(path.dirname(file), own), text] as const);
  const written = [...beside, [file, withoutKeys(`${HEAD}\n${stringify(study)}`)] as const];
  const [taken] = written.find(([own]) => existsSync(own)) ?? [];
  if (taken)
    throw new InputError(`${taken} already exists. Choose another file with -o, or remove it yourself.`);
  for (const [own, text] of written) {
    mkdirSync(path.dirname(own), { recursive: true });
    writeFileSync(own, text);
  }
  return { file, beside: beside.map(([own]) => own), warnings: listWarnings(store, file) };
}
