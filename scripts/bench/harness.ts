import assert from "node:assert/strict";
import path from "node:path";
import { openCatalog } from "../../src/catalog/catalog.ts";
import type { LoadedSample } from "../../src/dataset/sample.ts";
import { select } from "../../src/dataset/selection/filters.ts";
import { loadEach, writeFolder } from "../../src/dataset/storage/folder.ts";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { memoize } from "../../src/platform/memoize.ts";
import { readManifest } from "../../src/rust/package/manifest.ts";
import { PEERS, pythonWith } from "../python.ts";
import { scriptedModel } from "../scripted-model.ts";
import { type Cost, type Figure, measure, WATCHED_MIZAN } from "./measure.ts";

const SAMPLES = 172;
const ANSWER = '{"is_vulnerable": false, "cwe_type": [], "vulnerable_functions": {}, "vulnerable_lines": {}}';
const COMMANDS = [
  "ls",
  "cat Cargo.toml",
  "find . -name '*.rs'",
  "wc -l $(find . -name '*.rs')",
  "grep -rn unsafe .",
  "grep -rn 'fn ' .",
  "head -50 $(find . -name lib.rs)",
  "tail -50 $(find . -name lib.rs)",
  "pwd",
  `echo '${ANSWER}' > results.json`,
];

/** The paper suite's function-level samples that have no dependencies, over and over. */
async function writeSamples(folder: string, count: number): Promise<void> {
  const catalog = select(openCatalog(), { suite: "paper", levels: ["function"] });
  const pool: LoadedSample[] = [];
  for await (const loaded of loadEach(catalog)) {
    if (Object.keys(readManifest(loaded.crate.files, loaded.sample.id).dependencies ?? {}).length === 0)
      pool.push(loaded);
  }
  const copies = Array.from({ length: count }, (_, at) => {
    const { sample, crate } = pool[at % pool.length] as LoadedSample;
    const id = `sample-${at}-function`;
    return { crate, sample: { ...sample, id, path: `copies/${id}` } };
  });
  await writeFolder(
    folder,
    { ...catalog, fixes: undefined, samples: copies.map(({ sample }) => sample) },
    copies,
  );
}

type Harness = (dataset: string, url: string, output: string) => Promise<Cost>;

/** Measures a command on `count` samples, which must make every request of the script. */
function measureRun(count: number, run: Harness, epochs = 1) {
  return withScratchFolder(async (folder) => {
    const dataset = path.join(folder, "dataset");
    await writeSamples(dataset, count);
    const model = await scriptedModel(COMMANDS);
    const cost = await run(dataset, model.baseUrl, path.join(folder, "output")).finally(model.close);
    assert.equal(model.requests(), count * epochs * (COMMANDS.length + 1));
    return cost;
  });
}

async function measureMizan(count: number, epochs = 1): Promise<Cost> {
  const flags = [
    "--model=openai-compatible/scripted",
    "--sandbox=bubblewrap",
    `--epochs=${epochs}`,
    "--json",
  ];
  const run: Harness = (dataset, url, output) =>
    measure([...WATCHED_MIZAN, "run", dataset, ...flags, "--base-url", url, "-o", output]);
  const cost = await measureRun(count, run, epochs);
  assert.equal(JSON.parse(cost.stdout).results[0].outcomes.answered, count * epochs);
  return cost;
}

/** mizan compiles a sample once, to see that it builds, and no peer does. The first run puts that in the cache. */
const measureWarm = memoize(() => measureMizan(SAMPLES).then(() => measureMizan(SAMPLES)));

export async function* bench(): AsyncIterable<Figure> {
  const peer = [await pythonWith(PEERS), path.join(import.meta.dirname, "inspect_peer.py")];
  const ours = await measureWarm();
  const bare = await measureRun(SAMPLES, (...args) =>
    measure([process.execPath, path.join(import.meta.dirname, "bare-peer.js"), ...args]),
  );
  const theirs = await measureRun(SAMPLES, (...args) =>
    measure([...peer, ...args], { env: { LOCAL_API_KEY: "none" } }),
  );
  yield {
    name: `${SAMPLES} samples of 10 shell calls / inspect-ai`,
    value: ours.cpuSeconds / theirs.cpuSeconds,
    detail: `${ours.cpuSeconds.toFixed(1)} / ${theirs.cpuSeconds.toFixed(1)} CPU s`,
    atMost: 1 / 20,
  };
  yield {
    name: "the same requests and commands from a bare loop / inspect-ai",
    value: bare.cpuSeconds / theirs.cpuSeconds,
    detail: `${bare.cpuSeconds.toFixed(1)} CPU s`,
  };
}

export async function* benchMemory(): AsyncIterable<Figure> {
  const { peakMb } = await measureWarm();
  yield {
    name: `peak memory of ${SAMPLES} samples of 10 shell calls / 250 MB`,
    value: (peakMb * 2 ** 20) / 250e6,
    detail: `${peakMb.toFixed(0)} MiB`,
    atMost: 1,
  };
  for (const [grown, count, epochs] of [
    ["epochs", SAMPLES, 10],
    ["samples", 10 * SAMPLES, 1],
  ] as const) {
    const tenfold = await measureMizan(count, epochs);
    yield {
      name: `peak memory at ten times the ${grown} / at once`,
      value: tenfold.peakMb / peakMb,
      detail: `${tenfold.peakMb.toFixed(0)} MiB`,
      atMost: 1.25,
    };
  }
}
