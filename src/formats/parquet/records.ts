// A table of results as Parquet.
import {
  createFile,
  type Field,
  type Fields,
  findFieldType,
  listColumns,
  readField,
} from "../../platform/index.ts";

function toColumn(name: string, fields: readonly Field[]) {
  const types = new Set(fields.map(findFieldType));
  const convert = <T>(to: (value: string | number | boolean) => T) =>
    fields.map(readField).map((value) => (value === null || value === undefined ? null : to(value)));
  if (!types.has("text")) {
    if (types.has("real")) return { name, data: convert(Number), type: "DOUBLE" as const };
    if (types.has("integer")) return { name, data: convert(BigInt), type: "INT64" as const };
    if (types.has("boolean")) return { name, data: convert(Boolean), type: "BOOLEAN" as const };
  }
  return { name, data: convert(String), type: "STRING" as const };
}

/** Writes a new file with a column for each key. What is unknown is null. */
export async function writeRecords(file: string, records: readonly Fields[]) {
  const { parquetWriteFile } = await import("hyparquet-writer");
  const columnData = listColumns(records).map((name) =>
    toColumn(
      name,
      records.map((record) => record[name]),
    ),
  );
  await createFile(file, async (filename) => parquetWriteFile({ filename, columnData }));
}
