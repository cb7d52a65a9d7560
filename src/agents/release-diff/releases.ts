import { existsSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { downloadRelease, findRelease, listShippedReleases, type ShippedRelease } from "../../plant/index.ts";
import { cachedJson, digestOfFiles, type Files, memoize, readFiles } from "../../platform/index.ts";
import { splitIntoChunks } from "../memorizer/chunks.ts";
import { buildSketch, hashRuns, resemblance, sketchSchema } from "../memorizer/sketch.ts";

const DOWNLOADS_AT_ONCE = 4;
/** A function cut from a large crate has about 0.01 in common with it. */
const FAINTEST = 0.002;

export interface KnownRelease {
  readonly label: string;
  /** Changes with its content. */
  readonly digest: string;
  load(): Promise<Files>;
}

const fromRegistry = (release: ShippedRelease): KnownRelease => ({
  label: `${release.name}@${release.version}`,
  digest: release.checksum,
  load: () => downloadRelease(release),
});

function fromFolder(folder: string): KnownRelease {
  const files = readFiles(folder, (file) => /^(target|\.git)$/.test(file));
  return { label: path.basename(folder), digest: digestOfFiles(files), load: async () => files };
}

/** The crates that the user names, as for `plant`, and the shipped releases. */
export async function listKnownReleases(named: readonly string[]): Promise<KnownRelease[]> {
  const shipped = listShippedReleases();
  const open = async (typed: string) =>
    existsSync(typed) ? fromFolder(typed) : fromRegistry(await findRelease(typed, shipped));
  return [...(await pMap(named, open, { concurrency: 1 })), ...shipped.map(fromRegistry)];
}

const onlyLibrary = (files: Files): Files =>
  new Map(
    [...files].filter(([file]) => file.endsWith(".rs") && !/^(tests|benches|examples|fuzz)\//.test(file)),
  );

/** Tells which of some releases a sample comes from. The first call on a machine reads them all. */
export function createRecogniser(releases: readonly KnownRelease[], note: (text: string) => void) {
  const announce = memoize(() =>
    note(`release-diff reads ${releases.length} releases once, and downloads what the cache lacks.`),
  );
  const recent = new LRUCache<KnownRelease, Files>({
    max: 16,
    fetchMethod: async (release) => onlyLibrary(await release.load()),
  });
  const sketch = async (release: KnownRelease) => ({
    release,
    sketch: await cachedJson("sketches", release.digest, sketchSchema, async () => {
      announce();
      return buildSketch(hashRuns(splitIntoChunks(onlyLibrary(await release.load()))));
    }),
  });
  const sketchAll = memoize(() => pMap(releases, sketch, { concurrency: DOWNLOADS_AT_ONCE }));
  return async (files: Files): Promise<{ label: string; files: Files } | undefined> => {
    const runs = hashRuns(splitIntoChunks(onlyLibrary(files)));
    const ranked = (await sketchAll()).map(({ release, sketch }) => ({
      release,
      share: resemblance(sketch, runs),
    }));
    const [best] = ranked.sort((a, b) => b.share - a.share);
    if (!best || best.share < FAINTEST) return undefined;
    return { label: best.release.label, files: await recent.forceFetch(best.release) };
  };
}
