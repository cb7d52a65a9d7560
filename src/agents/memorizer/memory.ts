import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { CATALOG_FOLDER } from "../../catalog/about.ts";
import { openCatalog, readEntries } from "../../catalog/catalog.ts";
import type { Sample } from "../../dataset/sample.ts";
import { cachedFolder } from "../../platform/cache.ts";
import { digestOfJson, sha256 } from "../../platform/digest.ts";
import { parseJsonAs } from "../../platform/documents.ts";
import type { Files } from "../../platform/files.ts";
import { digestOfCrate, standalone } from "../../rust/crate.ts";
import { piecesOf } from "./pieces.ts";
import { runsOf, type Sketch, sketchOf, sketchSchema } from "./sketch.ts";

export interface Sketched {
  readonly sample: Sample;
  readonly sketch: Sketch;
}

/** A whole catalog, whatever a run selects from it: an answer never depends on a sample's neighbours. */
export interface Memory {
  /** The sample with exactly these bytes. The locks suffice for that, so nothing is downloaded. */
  identical(files: Files): Sample | undefined;
  /** The first call on a machine reads every sample, and downloads the releases that the cache lacks. */
  sketches(): Promise<readonly Sketched[]>;
  filesOf(sample: Sample): Promise<Files>;
}

const SKETCH_FILE = "sketch.json";
const DOWNLOADS_AT_ONCE = 4;
const RECENT_BYTES = 2 ** 26;

/** What a sketch depends on, so that a change to the code never meets a stale one. */
const SKETCHING_CODE = [
  "pieces",
  "sketch",
  "symbols",
  "../../rust/items",
  "../../rust/signature",
  "../../rust/tokens",
];

function digestOfOwnCode(): string {
  const extension = path.extname(import.meta.url);
  return digestOfJson(
    SKETCHING_CODE.map((name) => sha256(readFileSync(new URL(name + extension, import.meta.url)))),
  );
}

export function memoryOf(note: (text: string) => void, catalog: string = CATALOG_FOLDER): Memory {
  const { samples, load } = openCatalog(catalog);
  const digests = new Map(
    readEntries(catalog).flatMap(({ lock }) => lock.samples.map(({ id, digest }) => [id, digest])),
  );
  const byDigest = new Map(samples.map((sample) => [digests.get(sample.id), sample]));
  const recent = new LRUCache<Sample, Files>({
    maxSize: RECENT_BYTES,
    sizeCalculation: (files) => [...files.values()].reduce((sum, { length }) => sum + length, 1),
  });

  async function filesOf(sample: Sample): Promise<Files> {
    // A worker renews its leases on this thread.
    await setImmediate();
    const files = recent.get(sample) ?? (await load(sample)).files;
    recent.set(sample, files);
    return files;
  }

  function sketchAll(): Promise<Sketched[]> {
    const code = digestOfOwnCode();
    let isAnnounced = false;
    const sketch = async (sample: Sample) => {
      const key = digestOfJson([code, digests.get(sample.id)]);
      const folder = await cachedFolder("sketches", key, async (draft) => {
        if (!isAnnounced)
          note(
            `The memorizer reads the whole catalog once (${samples.length} samples), and downloads what the cache lacks.`,
          );
        isAnnounced = true;
        const made = sketchOf(runsOf(piecesOf(await filesOf(sample))));
        writeFileSync(path.join(draft, SKETCH_FILE), JSON.stringify(made));
      });
      const file = path.join(folder, SKETCH_FILE);
      return { sample, sketch: parseJsonAs(sketchSchema, readFileSync(file, "utf8"), file) };
    };
    return pMap(samples, sketch, { concurrency: DOWNLOADS_AT_ONCE });
  }

  let sketching: Promise<Sketched[]> | undefined;
  return {
    identical: (files) => byDigest.get(digestOfCrate(standalone(files))),
    sketches() {
      sketching ??= sketchAll();
      return sketching;
    },
    filesOf,
  };
}
