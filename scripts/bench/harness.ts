import assert from "node:assert/strict";
import path from "node:path";
import { openCatalog } from "../../src/catalog/catalog.ts";
import type { LoadedSample } from "../../src/dataset/sample.ts";
import { select } from "../../src/dataset/selection/filters.ts";
import { loadEach, writeFolder } from "../../src/dataset/storage/folder.ts";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { readManifest } from "../../src/rust/package/manifest.ts";
import { PEERS, pythonWith } from "../python.ts";
import { scriptedModel } from "../scripted-model.ts";
import { type Figure, measure, WATCHED_MIZAN } from "./measure.ts";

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

async function figuresIn(folder: string): Promise<Figure[]> {
  const model = await scriptedModel(COMMANDS);
  const run = async (count: number, requests: number) => {
    const before = model.requests();
    const args = [
      "run",
      path.join(folder, `${count}`),
      "--model",
      "openai-compatible/scripted",
      "--base-url",
      model.baseUrl,
      "--sandbox",
      "bubblewrap",
    ];
    const cost = await measure([
      ...WATCHED_MIZAN,
      ...args,
      "-o",
      path.join(folder, `run-${count}`),
      "--json",
    ]);
    assert.equal(model.requests() - before, requests);
    assert.equal(JSON.parse(cost.stdout).results[0].outcomes.answered, count);
    return cost;
  };
  try {
    for (const count of [SAMPLES, 10 * SAMPLES]) await writeSamples(path.join(folder, `${count}`), count);
    const turns = SAMPLES * (COMMANDS.length + 1);
    const [ours, tenfold, resumed] = [
      await run(SAMPLES, turns),
      await run(10 * SAMPLES, 10 * turns),
      await run(10 * SAMPLES, 0),
    ];
    const python = await pythonWith(PEERS);
    const before = model.requests();
    const theirs = await measure(
      [
        python,
        path.join(import.meta.dirname, "inspect_peer.py"),
        path.join(folder, `${SAMPLES}`),
        model.baseUrl,
        path.join(folder, "logs"),
      ],
      { env: { LOCAL_API_KEY: "none" } },
    );
    assert.equal(model.requests() - before, turns);
    const [cpu, memory] = [
      (seconds: number) => `${seconds.toFixed(1)} CPU s`,
      (mebibytes: number) => `${mebibytes.toFixed(0)} MiB`,
    ];
    return [
      {
        name: `${SAMPLES} samples of 10 shell calls / inspect-ai`,
        value: ours.cpuSeconds / theirs.cpuSeconds,
        detail: `${cpu(ours.cpuSeconds)} / ${cpu(theirs.cpuSeconds)}`,
        atMost: 1 / 15,
      },
      {
        name: "peak memory of that run / 250 MB",
        value: (ours.peakMb * 2 ** 20) / 250e6,
        detail: memory(ours.peakMb),
        atMost: 1,
      },
      {
        name: "peak memory at ten times the samples / at once",
        value: tenfold.peakMb / ours.peakMb,
        detail: memory(tenfold.peakMb),
        atMost: 1.25,
      },
      {
        name: "resuming that run / making it",
        value: resumed.cpuSeconds / tenfold.cpuSeconds,
        detail: `${cpu(resumed.cpuSeconds)} / ${cpu(tenfold.cpuSeconds)}`,
      },
    ];
  } finally {
    model.close();
  }
}

export async function* bench(): AsyncIterable<Figure> {
  yield* await withScratchFolder(figuresIn);
}
