import { z } from "zod";
import { formatVersion, parseJsonAs } from "../../platform/documents.ts";
import { fromIndex, indexSchema } from "../index-file.ts";
import type { Dataset } from "../sample.ts";
import { informationFrom, mutationLogSchema, type SplitNotes } from "../split-notes.ts";
import type { Row } from "./read.ts";
import { INDEX_KEY, INFORMATION_KEYS, PARQUET_FORMAT } from "./schema.ts";

const ownMetadata = z.object({
  format_version: formatVersion(PARQUET_FORMAT),
  index: z.object({
    general_information: z.looseObject({}),
    vulnerabilities: z.array(z.looseObject({ id: z.string() })),
  }),
});

export type LabelRow = Omit<Row, "files" | "mizan_files">;

export function notesOf(metadata: ReadonlyMap<string, string>, file: string): SplitNotes {
  const log = metadata.get("mutations_metadata") || "{}";
  return {
    tag: metadata.get("tag"),
    mutations_metadata: parseJsonAs(mutationLogSchema, log, `${file}: mutations_metadata`),
  };
}

function ownIndex(metadata: ReadonlyMap<string, string>, file: string): z.infer<typeof ownMetadata>["index"] {
  const own = metadata.get(INDEX_KEY);
  if (own) return parseJsonAs(ownMetadata, own, `${file}: the metadata "${INDEX_KEY}"`).index;
  const known = INFORMATION_KEYS.flatMap((key) => (metadata.get(key) ? [[key, metadata.get(key)]] : []));
  return {
    general_information: { ...Object.fromEntries(known), ...informationFrom(notesOf(metadata, file)) },
    vulnerabilities: [],
  };
}

/** The reference's columns are the truth, as its fields are in `mizan.json`. Ours only add to them. */
export function indexOfRows(
  rows: readonly LabelRow[],
  metadata: ReadonlyMap<string, string>,
  file: string,
): Omit<Dataset, "load"> {
  const { general_information, vulnerabilities } = ownIndex(metadata, file);
  const cases = new Map(
    vulnerabilities.map((entry) => [entry.id, { ...entry, code_samples: [] as object[] }]),
  );
  for (const [at, row] of rows.entries()) {
    const entry = cases.get(row.vuln_id) ?? { id: row.vuln_id, code_samples: [] as object[] };
    cases.set(row.vuln_id, Object.assign(entry, { crate_name: row.crate_name, year: row.year }));
    entry.code_samples.push({
      ...parseJsonAs(z.looseObject({}), row.mizan_sample ?? "{}", `${file}, row ${at + 1}: mizan_sample`),
      path_to_crate: row.sample_id,
      level: row.granularity,
      is_vulnerability: row.is_vulnerable,
      cwe_type: row.cwe_type ?? [],
      vulnerable_functions: row.vulnerable_functions ?? {},
      vulnerable_lines: row.vulnerable_lines ?? {},
    });
  }
  const index = JSON.stringify({ general_information, vulnerabilities: [...cases.values()] });
  return fromIndex(parseJsonAs(indexSchema, index, file), file);
}
