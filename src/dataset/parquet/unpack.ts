import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import {
  cachedFolder,
  describeError,
  type Files,
  findErrorCode,
  formatJson,
  InputError,
  isInside,
  MAX_TREE_BYTES,
  sizeOfInput,
} from "../../platform/index.ts";
import { dependencyPaths, MANIFEST, readManifest } from "../../rust/index.ts";
import { innerPath, writeIndex } from "../storage/index-file.ts";
import { indexOfRows, type LabelRow } from "../storage/rows.ts";
import { LOG_FILE } from "../storage/split-notes.ts";
import { readMetadata } from "./metadata.ts";
import { openTable, type ParquetRow, type ParquetTable } from "./read.ts";

/** Of the file, and of all that it unpacks to. */
const MAX_PARQUET_BYTES = 4 * 2 ** 30;

const listRowFiles = (row: ParquetRow) => [...row.files, ...(row.mizan_files ?? [])];

/** Counted before anything is copied, since a dictionary can repeat one large text in every row. */
function countBytes(row: ParquetRow, file: string): number {
  const bytes = listRowFiles(row).reduce((sum, { content }) => sum + content.length, 0);
  if (bytes <= MAX_TREE_BYTES) return bytes;
  throw new InputError(
    `${file}: ${row.sample_id} holds more than the limit of ${MAX_TREE_BYTES / 2 ** 20} MiB.`,
  );
}

/** A path from a sample's folder as one from `samples/`, unless it leaves that. */
function underSamples(home: string, file: string): string | undefined {
  return path.posix.isAbsolute(file) ? undefined : innerPath.safeParse(`${home}/${file}`).data;
}

function toTree(row: ParquetRow, where: string): Files {
  const tree = new Map<string, Buffer>();
  for (const { path: file, content } of listRowFiles(row)) {
    const location = underSamples(row.sample_id, file);
    if (!location) throw new InputError(`${where}: the path "${file}" leaves the dataset. Correct the file.`);
    if (tree.has(location)) throw new InputError(`${where}: ${file} is listed twice. Keep one.`);
    tree.set(location, Buffer.from(content));
  }
  return tree;
}

/** The reference packs no path dependency. An empty folder stands for one, so that its sample still loads. */
function dependencyFolders(home: string, tree: Files, where: string): string[] {
  const manifest = tree.get(`${home}/${MANIFEST}`);
  return dependencyPaths(readManifest(new Map(manifest && [[MANIFEST, manifest]]), where)).map((written) => {
    const folder = underSamples(home, written);
    if (!folder) throw new InputError(`${where}: the dependency's path "${written}" leaves the dataset.`);
    return folder;
  });
}

/** Rows share their path dependencies, so a file may be there already, but only with the same content. */
function place(samples: string, home: string, tree: Files, where: string): void {
  try {
    for (const [file, content] of tree) {
      const location = path.join(samples, file);
      if (existsSync(location) && readFileSync(location).equals(content)) continue;
      mkdirSync(path.dirname(location), { recursive: true });
      writeFileSync(location, content, { flag: "wx" });
    }
    for (const folder of dependencyFolders(home, tree, where)) {
      mkdirSync(path.join(samples, folder), { recursive: true });
    }
  } catch (error) {
    if (!["EEXIST", "EISDIR", "ENOTDIR", "ENAMETOOLONG"].includes(findErrorCode(error) ?? "")) throw error;
    const cause = describeError(error).replaceAll(`${samples}/`, "");
    throw new InputError(`${where}: a path clashes with another in the file, or is too long (${cause}).`);
  }
}

/** No row may put a file where another row's agent would see it. */
function requireApart(homes: ReadonlySet<string>, owners: ReadonlyMap<string, string>, file: string): void {
  for (const [location, owner] of owners) {
    for (let up = path.posix.dirname(location); ; up = path.posix.dirname(up)) {
      if (homes.has(up) && up !== owner) {
        throw new InputError(
          `${file}: ${owner} has a file inside the sample ${up}. Give each its own folder.`,
        );
      }
      if (up === ".") break;
    }
  }
}

async function fill(draft: string, table: ParquetTable, file: string): Promise<void> {
  const { index, log } = readMetadata(table.metadata, file);
  const samples = path.join(draft, "samples");
  const rows: LabelRow[] = [];
  const homes = new Set<string>();
  const owners = new Map<string, string>();
  let bytes = 0;
  for await (const group of table.groups()) {
    for (const row of group) bytes += countBytes(row, file);
    if (bytes > MAX_PARQUET_BYTES) {
      throw new InputError(`${file} unpacks to more than the limit of ${MAX_PARQUET_BYTES / 2 ** 20} MiB.`);
    }
    for (const row of group) {
      const { files, mizan_files, ...labels } = row;
      const where = `${file}: ${row.sample_id}`;
      if (homes.has(row.sample_id)) throw new InputError(`${where} has two rows. Keep one split to a file.`);
      homes.add(row.sample_id);
      const tree = toTree(row, where);
      place(samples, row.sample_id, tree, where);
      owners.set(`${row.sample_id}/${MANIFEST}`, row.sample_id);
      for (const location of tree.keys()) {
        if (!isInside(row.sample_id, location)) owners.set(location, row.sample_id);
      }
      rows.push(labels);
    }
  }
  requireApart(homes, owners, file);
  writeIndex(draft, indexOfRows(rows, index, file));
  if (Object.keys(log).length > 0) writeFileSync(path.join(draft, LOG_FILE), formatJson(log));
}

/** The file as a dataset folder in the cache, so that every rule of a folder holds for it too. */
export async function unpackParquet(file: string): Promise<string> {
  sizeOfInput(file, MAX_PARQUET_BYTES);
  const table = await openTable(file);
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return cachedFolder("parquet", hash.digest("hex"), (draft) => fill(draft, table, file));
}
