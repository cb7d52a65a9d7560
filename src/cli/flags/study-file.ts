// Reads a study file, whose keys are the flags of `run`. Each value goes through its flag's own parser, so this
// file means `--epochs 3 --model openai/a`, with `--effort high` for that model alone:
//
//   epochs = 3
//   [[model]]
//   name = "openai/a"
//   effort = "high"
//
// Each [[part]] is one such command, with the keys above it. They are run in turn, into one folder.

import { homedir } from "node:os";
import path from "node:path";
import type { CommandUnknownOpts, Option } from "commander";
import { z } from "zod";
import { BUILTIN_CATALOG } from "../../catalog/index.ts";
import { isGitUrl } from "../../dataset/index.ts";
import {
  describeError,
  formatVersion,
  InputError,
  parseTomlAs,
  readText,
  unknownName,
} from "../../platform/index.ts";
import { versionsSchema } from "../../run/index.ts";
import { isPromptName } from "../../tasks/index.ts";
import { isListFile } from "./common.ts";
import type { RunFlags } from "./run.ts";

type TomlTable = Record<string, unknown>;

const tableSchema = z.record(z.string(), z.unknown());
const studySchema = z.looseObject({
  format_version: formatVersion(1).optional(),
  part: z.array(tableSchema).min(1).default([{}]),
  repeats: versionsSchema.optional(),
});

const MAX_STUDY_BYTES = 2 ** 20;

/** They say how to call mizan, not what the study is. */
const NOT_IN_A_STUDY = ["study", "dry_run", "json", "all_figures", "help"];
const OF_A_MODEL = ["base_url", "header", "temperature", "effort", "max_output_tokens", "price"];
const PATHS = ["dataset", "catalog", "output", "prompt", "mount", "plugin", "harness", "knows"];

const toKey = (name: string) => name.replaceAll("-", "_");

/** A syntax error quotes the lines around it, which must not show a header's value. */
function parseStudy(file: string) {
  const text = readText(file, MAX_STUDY_BYTES);
  try {
    return parseTomlAs(studySchema, text, file);
  } catch (error) {
    if (!/header/i.test(text)) throw error;
    throw new InputError(describeError(error).replace(/^( *\d+:).*/gm, "$1 ..."));
  }
}

class StudyReader {
  readonly #flags: ReadonlyMap<string, Option>;

  constructor(
    command: CommandUnknownOpts,
    private readonly file: string,
  ) {
    const flags = command.options.map((option) => [toKey(option.name()), option] as const);
    this.#flags = new Map(flags.filter(([key]) => !NOT_IN_A_STUDY.includes(key)));
  }

  read(): TomlTable[] {
    const { format_version: _, part: parts, repeats, ...study } = parseStudy(this.file);
    try {
      const keys = ["dataset", ...this.#flags.keys()];
      const shared = this.#table(study, keys, "key");
      const own = keys.filter((key) => key !== "output");
      return parts.map((part) => ({ ...shared, ...this.#table(part, own, "key of a part"), repeats }));
    } catch (error) {
      throw new InputError(`${this.file}: ${describeError(error)}`);
    }
  }

  #table(table: TomlTable, known: readonly string[], what: string): TomlTable {
    const read: TomlTable = {};
    for (const [typed, value] of Object.entries(table)) {
      const key = toKey(typed);
      if (!known.includes(key)) throw unknownName(what, typed, known);
      const name = this.#flags.get(key)?.attributeName() ?? key;
      if (name in read) throw new Error(`${key} is given twice.`);
      try {
        read[name] =
          key === "model" ? [value].flat().flatMap((item) => this.#models(item)) : this.#value(key, value);
      } catch (error) {
        throw new Error(`${typed}: ${describeError(error)}`);
      }
    }
    return read;
  }

  #models(item: unknown): unknown {
    const table = tableSchema.safeParse(item).data;
    if (!table) return this.#value("model", item);
    const stray = Object.keys(table).find(
      (key) => !OF_A_MODEL.includes(toKey(key)) && this.#flags.has(toKey(key)),
    );
    if (stray && stray !== "model")
      throw new Error(`${stray} is for the whole study. Put it above the first [[model]].`);
    const choice = this.#table(table, ["name", ...OF_A_MODEL], "key of a model");
    if (!choice.name) throw new Error('Each needs a name, as in name = "PROVIDER/ID".');
    return choice;
  }

  #value(key: string, value: unknown): unknown {
    const flag = this.#flags.get(key);
    if (flag?.isBoolean()) {
      if (typeof value !== "boolean") throw new Error("Give true or false.");
      return value || undefined;
    }
    const headers = key === "header" ? tableSchema.safeParse(value).data : undefined;
    const listed = headers ? Object.entries(headers).map((header) => header.join(": ")) : [value].flat();
    const items = listed.map((item) => this.#text(key, item));
    const read = items.reduce<unknown>(
      (earlier, item) => (flag?.parseArg ? flag.parseArg(item, earlier) : item),
      undefined,
    );
    if (items.length === 0) throw new Error("It is empty.");
    if (items.length > 1 && !Array.isArray(read)) throw new Error("Give one value, not a list.");
    return read;
  }

  #text(key: string, value: unknown): string {
    if (value instanceof Date) return value.toISOString();
    if (typeof value === "object" && value !== null) {
      // As in `price = { input = 3 }` and `split = ["vanilla", { loops = ["for-to-while"] }]`.
      if (key !== "price" && key !== "split") throw new Error("Give a value, not a table.");
      return Object.entries(value)
        .map((rate) => rate.join("="))
        .join();
    }
    const text = String(value);
    const isName =
      (key === "prompt" && isPromptName(text)) ||
      (key === "dataset" && isGitUrl(text)) ||
      (key === "knows" && /^[\w-]+@/.test(text)) ||
      (key === "catalog" && text === BUILTIN_CATALOG);
    if (key === "sample_ids" && isListFile(text)) return path.resolve(path.dirname(this.file), text);
    if (!PATHS.includes(key) || isName) return text;
    return path.resolve(path.dirname(this.file), text.replace(/^~(?=\/|$)/, homedir));
  }
}

function withPart(command: CommandUnknownOpts, flags: RunFlags, study: Partial<RunFlags>): RunFlags {
  const typed = Object.fromEntries(
    Object.entries(flags).filter(
      ([name, value]) => value !== undefined && command.getOptionValueSource(name) !== "default",
    ),
  );
  const listed = (study.model ?? []).filter((model) => typeof model !== "string");
  // A typed --model picks from the file's, and a typed setting goes before a model's own.
  const model = (flags.model ?? study.model)?.map((choice) => {
    const own = typeof choice === "string" ? listed.find(({ name }) => name === choice) : choice;
    if (!own) return choice;
    const kept = Object.entries(own).filter(([name]) => !(name in typed));
    return { ...Object.fromEntries(kept), name: own.name };
  });
  return { ...flags, ...study, ...typed, model };
}

/** For each part of the study file, the flags with its values for those that were not typed. */
export function withStudy(command: CommandUnknownOpts, flags: RunFlags): RunFlags[] {
  if (flags.study === undefined) return [flags];
  // Each value has been through its flag's own parser.
  const parts = new StudyReader(command, flags.study).read() as Partial<RunFlags>[];
  return parts.map((part) => withPart(command, flags, part));
}
