import { isUtf8 } from "node:buffer";
import {
  buildMetadata,
  buildSchema,
  COLUMNS,
  type Column,
  type Dataset,
  formatOwnFields,
  groupByFile,
  type LoadedSample,
  loadEach,
  type ParquetVersion,
  type Sample,
  toLabelRow,
  withTag,
} from "../../dataset/index.ts";
import { createFile, sortedEntries } from "../../platform/index.ts";
import { layOut, MANIFEST } from "../../rust/index.ts";

/** A row group is what writer and reader hold in memory at once. */
const GROUP_BYTES = 16 * 2 ** 20;

type Row = Record<Column, unknown>;

/** How a Parquet file is written. */
export interface ParquetOptions {
  /** Writes the labels as the maps that the reference's tool needs, and that Hugging Face `datasets` refuses. */
  readonly reference?: boolean;
}

function listLabels({ functions, lines }: Sample, version: ParquetVersion): Partial<Row> {
  if (version === 1) return { vulnerable_lines: groupByFile(lines, ({ line }) => BigInt(line)) };
  return {
    vulnerable_functions: functions.map(({ file, signature, id }) => ({ file, signature, id })),
    vulnerable_lines: lines.map(({ file, line, id }) => ({ file, line: BigInt(line), id })),
  };
}

function buildRow(dataset: Dataset, { sample, crate }: LoadedSample, version: ParquetVersion): Row {
  const labels = toLabelRow(dataset, sample);
  // The reference packs these files alone, and its harness shows the agent all that the column holds.
  const isPacked = ([file, content]: [string, Buffer]) =>
    crate.files.has(file) && (file === MANIFEST || file.endsWith(".rs")) && isUtf8(content);
  const all = sortedEntries(layOut(crate, "."));
  return {
    ...labels,
    year: labels.year === null ? null : BigInt(labels.year),
    ...listLabels(sample, version),
    files: all.filter(isPacked).map(([path, content]) => ({ path, content: content.toString() })),
    mizan_sample: formatOwnFields(dataset, sample),
    mizan_files: all.filter((entry) => !isPacked(entry)).map(([path, content]) => ({ path, content })),
  };
}

/** Writes a new file. `tag` names the split; by default, the dataset does. */
export async function writeParquet(
  file: string,
  dataset: Dataset,
  tag?: string,
  { reference }: ParquetOptions = {},
): Promise<void> {
  const version = reference ? 1 : 2;
  const { fileWriter, ParquetWriter } = await import("hyparquet-writer");
  await createFile(file, async (draft) => {
    const writer = new ParquetWriter({
      writer: fileWriter(draft),
      schema: buildSchema(version),
      statistics: false,
      kvMetadata: buildMetadata(tag === undefined ? dataset : withTag(dataset, tag), version),
    });
    let rows: Row[] = [];
    let bytes = 0;
    const flush = async () => {
      const columnData = (Object.keys(COLUMNS) as Column[]).map((name) => ({
        name,
        data: rows.map((row) => row[name]),
      }));
      await writer.write({ columnData, rowGroupSize: rows.length });
      [rows, bytes] = [[], 0];
    };
    for await (const loaded of loadEach(dataset)) {
      rows.push(buildRow(dataset, loaded, version));
      for (const content of layOut(loaded.crate).values()) bytes += content.length;
      if (bytes >= GROUP_BYTES) await flush();
    }
    await flush();
    await writer.finish();
  });
}
