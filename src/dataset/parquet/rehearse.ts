import { runInNewContext } from "node:vm";
import type { AsyncBuffer, Compressors, FileMetaData, RowGroup } from "hyparquet";
import { readColumn } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getSchemaPath } from "hyparquet/src/schema.js";

/** Hundreds of times what a sound column takes, so that a busy machine refuses none. */
function allowedMs(bytes: number, values: number): number {
  return Math.ceil(5000 + bytes / 2000 + values / 50);
}

interface Reading {
  readonly file: AsyncBuffer;
  readonly metadata: FileMetaData;
  readonly columns: readonly string[];
  readonly compressors: Compressors;
}

/**
 * Decodes a row group's pages once under a time limit. One changed byte can send the decoder into an
 * endless loop, which only a synchronous call can be stopped in, and the real reading is not one.
 */
export async function rehearse(
  { file, metadata, columns, compressors }: Reading,
  group: RowGroup,
): Promise<void> {
  const rows = {
    groupStart: 0,
    groupRows: Number(group.num_rows),
    selectStart: 0,
    selectEnd: Number(group.num_rows),
  };
  for (const chunk of group.columns.flatMap(({ meta_data }) => meta_data ?? [])) {
    const { path_in_schema: pathInSchema, dictionary_page_offset, data_page_offset } = chunk;
    const schemaPath = columns.includes(pathInSchema[0] ?? "")
      ? getSchemaPath(metadata.schema, pathInSchema)
      : [];
    const element = schemaPath.at(-1)?.element;
    if (!element) continue;
    const start = Number(dictionary_page_offset || data_page_offset);
    const end = start + Number(chunk.total_compressed_size);
    if (!(0 <= start && start <= end && end <= file.byteLength))
      throw new RangeError("a column lies outside the file");
    const reader = { view: new DataView(await file.slice(start, end)), offset: 0 };
    const parsers = { ...DEFAULT_PARSERS, stringFromBytes: () => "" };
    const decoder = { ...chunk, pathInSchema, schemaPath, element, compressors, parsers, utf8: false };
    const timeout = allowedMs(
      Math.max(0, Number(chunk.total_uncompressed_size)),
      Math.max(0, Number(chunk.num_values)),
    );
    try {
      runInNewContext("decode()", { decode: () => readColumn(reader, rows, decoder) }, { timeout });
    } catch (error) {
      // This error comes from the script's realm, so it is no instance of our Error.
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new RangeError(`the column ${pathInSchema[0]} is damaged, and its decoding does not end`);
    }
  }
}
