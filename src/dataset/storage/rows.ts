import { z } from "zod";
import { parseAs, parseJsonAs } from "../../platform/index.ts";
import { trueAnswer } from "../labels/true-answer.ts";
import { type Dataset, LEVELS, listSampleCases, type Sample } from "../sample.ts";
import { fromIndex, groupByFile, indexSchema, innerPath, labelsSchema } from "./index-file.ts";

const integer = z.union([z.bigint().transform(Number), z.number()]).pipe(z.int());

/**
 * Labels by file: a map, a list of pairs as tools without a map type save one, or a list of records with
 * each label's `file` and `field`.
 */
function byFile<T>(field: string, value: z.ZodType<T>) {
  const pairs = z
    .array(z.object({ key: z.string(), value: z.array(value) }))
    .transform((entries) => Object.fromEntries(entries.map(({ key, value }) => [key, value])));
  const record = z
    .looseObject({ file: z.string() })
    .transform((label): { file: string; value: unknown } => ({ file: label.file, value: label[field] }))
    .pipe(z.object({ file: z.string(), value }));
  const records = z.array(record).transform((labels) => groupByFile(labels, (label) => label.value));
  return z.union([pairs, records, z.record(z.string(), z.array(value))]);
}

/** A sample and its labels as the reference lists them, in a Parquet file and in a log. */
export const labelRowSchema = z.object({
  sample_id: innerPath,
  vuln_id: z.string(),
  crate_name: z.string().nullish(),
  granularity: z.enum(LEVELS),
  year: integer.nullish(),
  is_vulnerable: z.boolean(),
  cwe_type: z.array(z.string()).nullish(),
  vulnerable_functions: byFile("signature", z.string()).nullish(),
  vulnerable_lines: byFile("line", integer).nullish(),
  mizan_sample: z.string().nullish(),
});
export type LabelRow = z.infer<typeof labelRowSchema>;

export function toLabelRow(dataset: Pick<Dataset, "cases">, sample: Sample) {
  const [first] = listSampleCases(dataset, sample);
  return {
    sample_id: sample.path,
    vuln_id: sample.cases[0],
    crate_name: first?.crate ?? null,
    granularity: sample.level,
    year: first?.year ?? null,
    ...trueAnswer(sample),
  };
}

/** The column `mizan_sample`. It describes a planted fault too, since other tools drop a file's metadata. */
export function formatOwnFields(dataset: Pick<Dataset, "cases">, sample: Sample): string {
  const { planted } = listSampleCases(dataset, sample)[0] ?? {};
  return JSON.stringify({
    ...sample.extra,
    planted,
    cases: sample.cases,
    labels: labelsSchema.parse(sample),
  });
}

/** `mizan.json` without its samples. */
export const bareIndexSchema = z.object({
  general_information: z.looseObject({}),
  vulnerabilities: z.array(z.looseObject({ id: z.string() })),
});
export type BareIndex = z.infer<typeof bareIndexSchema>;

/** The reference's columns are the truth, as its fields are in `mizan.json`. Ours only add to them. */
export function indexOfRows(
  rows: readonly LabelRow[],
  { general_information, vulnerabilities }: BareIndex,
  file: string,
): Omit<Dataset, "load"> {
  const cases = new Map(
    vulnerabilities.map((entry) => [entry.id, { ...entry, code_samples: [] as object[] }]),
  );
  for (const [at, row] of rows.entries()) {
    const entry = cases.get(row.vuln_id) ?? { id: row.vuln_id, code_samples: [] as object[] };
    const where = `${file}, row ${at + 1}: mizan_sample`;
    const { planted, ...own } = parseJsonAs(z.looseObject({}), row.mizan_sample ?? "{}", where);
    const known = { crate_name: row.crate_name, year: row.year };
    cases.set(row.vuln_id, Object.assign(entry, known, planted && { planted }));
    entry.code_samples.push({
      ...own,
      path_to_crate: row.sample_id,
      level: row.granularity,
      is_vulnerability: row.is_vulnerable,
      cwe_type: row.cwe_type ?? [],
      vulnerable_functions: row.vulnerable_functions ?? {},
      vulnerable_lines: row.vulnerable_lines ?? {},
    });
  }
  const index = { general_information, vulnerabilities: [...cases.values()] };
  return fromIndex(parseAs(indexSchema, index, file), file);
}
