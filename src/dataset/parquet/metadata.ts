import { z } from "zod";
import { formatVersion, parseJsonAs } from "../../platform/index.ts";
import { withoutPlantingSeed } from "../planted.ts";
import type { Dataset } from "../sample.ts";
import { toBareIndex } from "../storage/index-file.ts";
import { type BareIndex, bareIndexSchema } from "../storage/rows.ts";
import {
  informationFrom,
  mutationLogSchema,
  readSplitNotes,
  type SplitNotes,
} from "../storage/split-notes.ts";
import type { ParquetVersion } from "./schema.ts";

/** The one key that the reference does not write. */
const OWN_KEY = "mizan";
const ownSchema = z.object({ format_version: formatVersion(1, 2), index: bareIndexSchema });

export function buildMetadata(dataset: Dataset, version: ParquetVersion): { key: string; value: string }[] {
  const { mutations_metadata, ...texts } = readSplitNotes(dataset);
  const own = JSON.stringify({ format_version: version, index: toBareIndex(withoutPlantingSeed(dataset)) });
  const all = { ...texts, mutations_metadata: JSON.stringify(mutations_metadata), [OWN_KEY]: own };
  return Object.entries(all).map(([key, value]) => ({ key, value: value ?? "" }));
}

export function readMetadata(
  metadata: ReadonlyMap<string, string>,
  file: string,
): { index: BareIndex; log: SplitNotes["mutations_metadata"] } {
  const [own, logged] = [metadata.get(OWN_KEY), metadata.get("mutations_metadata") || "{}"];
  const log = parseJsonAs(mutationLogSchema, logged, `${file}: mutations_metadata`);
  if (own) return { index: parseJsonAs(ownSchema, own, `${file}: the metadata "${OWN_KEY}"`).index, log };
  const general_information = informationFrom({ ...Object.fromEntries(metadata), mutations_metadata: log });
  return { index: { general_information, vulnerabilities: [] }, log };
}
