import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { CATALOG_FOLDER, openCatalog, readEntries } from "../../catalog/index.ts";
import { type Dataset, loadEach, openDataset, type Sample } from "../../dataset/index.ts";
import { cachedJson, type Files, memoize } from "../../platform/index.ts";
import { digestOfCrate, standalone } from "../../rust/index.ts";
import { splitIntoChunks } from "./chunks.ts";
import { buildSketch, hashRuns, type Sketch, sketchSchema } from "./sketch.ts";

export interface Sketched {
  readonly sample: Sample;
  readonly sketch: Sketch;
}

/** A whole catalog or dataset, whatever a run selects from it: an answer never depends on a sample's neighbours. */
export interface Memory {
  /** The sample with exactly these bytes. The locks suffice for that, so nothing is downloaded. */
  identical(files: Files): Sample | undefined;
  /** The first call on a machine reads every sample, and downloads the releases that the cache lacks. */
  sketches(): Promise<readonly Sketched[]>;
  filesOf(sample: Sample): Promise<Files>;
}

const DOWNLOADS_AT_ONCE = 4;
const RECENT_BYTES = 2 ** 26;

type Note = (text: string) => void;

export function openMemory(note: Note, catalog: string = CATALOG_FOLDER): Memory {
  const digests = new Map(
    readEntries(catalog).flatMap(({ lock }) => lock.samples.map(({ id, digest }) => [id, digest])),
  );
  return remember(openCatalog(catalog), digests, note, "the whole catalog");
}

/** A dataset in the catalog's place, such as one that was planted with another seed. */
export async function learnDataset(note: Note, source: string): Promise<Memory> {
  const dataset = await openDataset(source);
  const digests = new Map<string, string>();
  for await (const { sample, crate } of loadEach(dataset))
    digests.set(sample.id, digestOfCrate(standalone(crate.files)));
  return remember(dataset, digests, note, source);
}

function remember(
  { samples, load }: Dataset,
  digests: ReadonlyMap<string, string>,
  note: Note,
  name: string,
): Memory {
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
    let isAnnounced = false;
    const sketch = async (sample: Sample) => {
      const made = await cachedJson("sketches", digests.get(sample.id), sketchSchema, async () => {
        if (!isAnnounced)
          note(
            `The memorizer reads ${name} once (${samples.length} samples), and downloads what the cache lacks.`,
          );
        isAnnounced = true;
        return buildSketch(hashRuns(splitIntoChunks(await filesOf(sample))));
      });
      return { sample, sketch: made };
    };
    return pMap(samples, sketch, { concurrency: DOWNLOADS_AT_ONCE });
  }

  return {
    identical: (files) => byDigest.get(digestOfCrate(standalone(files))),
    sketches: memoize(sketchAll),
    filesOf,
  };
}
