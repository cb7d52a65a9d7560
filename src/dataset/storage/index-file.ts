import path from "node:path";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { formatVersion, groupBy, InputError, readLongJson, writeLongJson } from "../../platform/index.ts";
import { isPlanted, plantedFaultSchema, recognizePlanted, requireUnmixed } from "../planted.ts";
import {
  type Case,
  type Dataset,
  type FunctionLabel,
  LEVELS,
  type LineLabel,
  type Sample,
} from "../sample.ts";

export const INDEX_FILE = "mizan.json";
/** Version 1 lacks `labels.bugs`. */
const DATASET_FORMAT = 2;
/** Only planted datasets have it, so that a mizan that would take them for real refuses them. */
const PLANTED_FORMAT = 3;

/** Labels name a few files thousands of times, and so come to share one string for each. */
const normalPaths = new LRUCache<string, string>({
  max: 1000,
  memoMethod: (typed) => path.posix.normalize(typed.replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""),
});

/** A relative path that stays inside its folder, however it is spelled. */
export const innerPath = z
  .string()
  .transform((typed) => normalPaths.memo(typed))
  .refine((normal) => !/^(\/|[a-z]:|\.\.?(\/|$))|\0/i.test(normal), {
    error: ({ input }) => `the path "${input}" leaves the dataset's folder. Use a path inside it.`,
  });

const lineNumber = z.int().positive();
/** zod's own array has room for seventeen numbers, which would be most of a dataset's memory. */
const spanSchema = z
  .tuple([lineNumber, z.int().nonnegative(), z.int().nonnegative()])
  .overwrite(([line, start, end]) => [line, start, end]);
const labelFields = {
  id: z.string(),
  file: innerPath,
  spans: z.array(spanSchema).optional(),
  cases: z.array(z.string()).optional(),
  source: z.string().optional(),
};
const functionsSchema = z.array(z.object({ ...labelFields, signature: z.string() }));
const linesSchema = z.array(z.object({ ...labelFields, line: lineNumber }));
const bugSchema = z.object({
  id: z.string(),
  required: z.boolean(),
  cwes: z.array(z.string()),
  sites: z.array(z.object({ lines: linesSchema })),
  functions: functionsSchema,
});
export const labelsSchema = z.compile(
  z.object({
    functions: functionsSchema,
    lines: linesSchema,
    bugs: z.array(bugSchema).optional(),
  }),
);

/** Checks the keys by hand, so that an error shows the key and two spellings of a path both count. */
function byFile<T>(value: z.ZodType<T>) {
  return z
    .record(z.string(), z.array(value))
    .default({})
    .transform((table, context) =>
      Object.entries(table).flatMap(([typed, values]) => {
        const file = innerPath.safeParse(typed);
        if (file.success) return values.map((item) => ({ file: file.data, value: item }));
        context.addIssue({ code: "custom", path: [typed], message: file.error.issues[0]?.message });
        return [];
      }),
    );
}

const sampleSchema = z.looseObject({
  path_to_crate: innerPath,
  is_vulnerability: z.boolean(),
  cwe_type: z.array(z.string()).default([]),
  vulnerable_functions: byFile(z.string()),
  vulnerable_lines: byFile(lineNumber),
  cases: z.array(z.string()).optional(),
  level: z.enum(LEVELS).optional(),
  labels: labelsSchema.optional(),
  planted: z.boolean().optional(),
});

const caseSchema = z.looseObject({
  id: z.string(),
  author: z.string().default(""),
  source_link: z.string().default(""),
  crate_name: z.string().nullish(),
  year: z.int().nullish(),
  date: z.iso.date().optional(),
  cwe_type: z.array(z.string()).optional(),
  planted: plantedFaultSchema.optional(),
  code_samples: z.array(sampleSchema),
});

export const indexSchema = z.object({
  general_information: z
    .looseObject({ format_version: formatVersion(1, DATASET_FORMAT, PLANTED_FORMAT).optional() })
    .default({}),
  vulnerabilities: z.array(caseSchema),
});

type Listed = z.infer<typeof sampleSchema>;

/**
 * The reference's fields are the truth, since its tool and people edit only those. Ours add an id and
 * spans to the entries that they still describe, and the bugs if they describe them all.
 */
function mergeLabels({
  vulnerable_functions,
  vulnerable_lines,
  cwe_type,
  labels,
}: Listed): Pick<Sample, "functions" | "lines" | "bugs"> {
  const functions = groupBy(labels?.functions ?? [], ({ file, signature }) => [`${file}\0${signature}`]);
  const lines = groupBy(labels?.lines ?? [], ({ file, line }) => [`${file}\0${line}`]);
  const merged = {
    functions: vulnerable_functions.map(
      ({ file, value: signature }): FunctionLabel =>
        functions.get(`${file}\0${signature}`)?.shift() ?? {
          id: `${file}#${signature.trim()}`,
          file,
          signature,
        },
    ),
    lines: vulnerable_lines.map(
      ({ file, value: line }): LineLabel =>
        lines.get(`${file}\0${line}`)?.shift() ?? {
          id: `${file}:${line}`,
          file,
          line,
        },
    ),
  };
  if (!labels?.bugs) return merged;
  const { bugs } = labels;
  const [now, before] = [merged, labels].map((one) => [...one.functions, ...one.lines]);
  const isUnedited =
    now?.length === before?.length &&
    [...functions.values(), ...lines.values()].flat().length === 0 &&
    cwe_type.every((cwe) => bugs.some(({ cwes }) => cwes.includes(cwe)));
  return isUnedited ? { ...merged, bugs } : merged;
}

function toSample(listed: Listed, caseId: string, where: string): Sample {
  const {
    path_to_crate,
    is_vulnerability,
    cwe_type,
    vulnerable_functions,
    vulnerable_lines,
    cases,
    level,
    labels,
    planted,
    ...extra
  } = listed;
  const id = path.posix.basename(path_to_crate);
  const known = level ?? LEVELS.find((name) => id.endsWith(`-${name}`));
  if (!known) {
    throw new InputError(
      `${where}.path_to_crate: "${id}" names no level. End it in -crate, -file or -function, or add a "level" field.`,
    );
  }
  if (!is_vulnerability && vulnerable_functions.length + vulnerable_lines.length > 0) {
    throw new InputError(
      `${where}: ${id} has labels although is_vulnerability is false. Correct one or the other.`,
    );
  }
  return {
    id,
    path: path_to_crate,
    cases: [...new Set([caseId, ...(cases ?? [])])],
    level: known,
    vulnerable: is_vulnerability,
    cwes: cwe_type,
    ...mergeLabels(listed),
    extra,
  };
}

export function fromIndex(index: z.infer<typeof indexSchema>, file: string): Omit<Dataset, "load"> {
  const samples = new Map<string, Sample>();
  const cases = new Map<string, Case>();
  for (const [at, entry] of index.vulnerabilities.entries()) {
    const { id, author, source_link, crate_name, year, date, cwe_type, planted, code_samples, ...extra } =
      entry;
    if (cases.has(id)) throw new InputError(`${file}: vulnerabilities[${at}].id: ${id} is listed twice.`);
    const cwes = cwe_type ?? [...new Set(code_samples.flatMap((listed) => listed.cwe_type))];
    const isMarked = code_samples.some((listed) => listed.planted);
    const fault = planted ?? recognizePlanted(id, isMarked);
    cases.set(id, {
      id,
      crate: crate_name ?? id,
      cwes,
      year: year ?? undefined,
      date,
      author,
      link: source_link,
      ...(fault && { planted: fault }),
      extra,
    });
    for (const [position, listed] of code_samples.entries()) {
      const where = `${file}: vulnerabilities[${at}].code_samples[${position}]`;
      const sample = toSample(listed, id, where);
      if (samples.has(sample.id))
        throw new InputError(`${where}.path_to_crate: the id ${sample.id} is used twice.`);
      samples.set(sample.id, sample);
    }
  }
  requireUnmixed(cases.values(), file);
  return { information: index.general_information, cases, samples: [...samples.values()] };
}

/** Labels in the form of `results.json`. */
export function groupByFile<Label extends { file: string }, T>(
  labels: readonly Label[],
  value: (label: Label) => T,
): Record<string, T[]> {
  const groups = [...groupBy(labels, ({ file }) => [file])];
  return Object.fromEntries(groups.map(([file, own]) => [file, own.map((label) => value(label))]));
}

export function readIndex(file: string): Omit<Dataset, "load"> {
  return fromIndex(readLongJson(indexSchema, "vulnerabilities", file), file);
}

/** `mizan.json` without its samples. */
export function toBareIndex({ information, cases, samples }: Omit<Dataset, "load">) {
  requireUnmixed(cases.values(), "The dataset");
  const held = new Set(samples.flatMap((sample) => sample.cases));
  return {
    // The reference's tool refuses an index without these three.
    general_information: {
      benchmark_name: "",
      rust_version: "",
      dataset_version: "",
      ...information,
      format_version: isPlanted({ cases }) ? PLANTED_FORMAT : DATASET_FORMAT,
    },
    vulnerabilities: [...cases.values()]
      .filter(({ id }) => held.has(id))
      .map(({ id, author, link, crate, year, date, cwes, planted, extra }) => ({
        id,
        author,
        source_link: link,
        crate_name: crate,
        year,
        date,
        cwe_type: cwes,
        planted,
        ...extra,
      })),
  };
}

/** A case whose samples are all listed under a lower one appears with none of its own. */
export function writeIndex(folder: string, dataset: Omit<Dataset, "load">): void {
  const byFirstCase = groupBy(dataset.samples, (sample) => sample.cases.slice(0, 1));
  const listed = (sample: Sample) => ({
    path_to_crate: sample.path,
    is_vulnerability: sample.vulnerable,
    cwe_type: sample.cwes,
    vulnerable_functions: groupByFile(sample.functions, ({ signature }) => signature),
    vulnerable_lines: groupByFile(sample.lines, ({ line }) => line),
    deps: [],
    ...sample.extra,
    ...(isPlanted(dataset) && { planted: true }),
    cases: sample.cases,
    level: sample.level,
    labels: labelsSchema.parse(sample),
  });
  const { vulnerabilities, ...head } = toBareIndex(dataset);
  writeLongJson(path.join(folder, INDEX_FILE), head, "vulnerabilities", vulnerabilities, (entry) => ({
    ...entry,
    code_samples: (byFirstCase.get(entry.id) ?? []).map(listed),
  }));
}
