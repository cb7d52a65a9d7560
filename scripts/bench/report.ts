import { mkdtempSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { withScratchFolder } from "../../src/platform/fs/files.ts";
import { memoize } from "../../src/platform/memoize.ts";
import { launchBrowser } from "../browser.ts";
import { FIRST_RELEASE, withClone } from "./clone.ts";
import { makeStudy } from "./made-study.ts";
import { type Figure, MIZAN, measure, WATCHED_MIZAN } from "./measure.ts";

/** With four splits, the paper's 2,768 attempts. */
const [MODELS, SAMPLES] = [4, 173];

/** The files that Chromium asks for until the leaderboard stands and nothing more is loading. */
async function firstPage(index: string): Promise<string[]> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const urls: string[] = [];
    page.on("request", (request) => urls.push(request.url()));
    await page.goto(pathToFileURL(index).href, { waitUntil: "networkidle", timeout: 0 });
    await page.locator("table.board").waitFor({ timeout: 0 });
    return urls.map((url) => fileURLToPath(url));
  } finally {
    await browser.close();
  }
}

interface Written {
  readonly index: string;
  readonly cpuSeconds: number;
  readonly detail: string;
}

/** Makes a study, and gives `use` a way to write its site. The first write finds an empty cache. */
function withStudy<T>(models: number, use: (write: (name: string) => Promise<Written>) => Promise<T>) {
  return withScratchFolder(async (folder) => {
    const run = path.join(folder, "run");
    const bytes = await makeStudy(run, models, SAMPLES);
    return use(async (name) => {
      const { stdout, cpuSeconds, seconds, peakMb } = await measure(
        [...WATCHED_MIZAN, "report", run, "-o", path.join(folder, name), "--json"],
        { env: { MIZAN_CACHE: path.join(folder, "cache") } },
      );
      const { index, attempts } = JSON.parse(stdout);
      const detail = `${attempts} attempts, ${Math.round(bytes / 1e6)} MB of trajectories, ${cpuSeconds.toFixed(1)} s of CPU, ${seconds.toFixed(1)} s in all, ${Math.round(peakMb)} MiB`;
      return { index, cpuSeconds, detail };
    });
  });
}

async function weighFirstPage({ index }: Written) {
  const files = await firstPage(index);
  return {
    kilobytes: files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1000,
    files: files.map((file) => path.basename(file)),
  };
}

/** Both parts need it. */
const measurePaperSize = memoize(() =>
  withStudy(MODELS, async (write) => {
    const [first, again] = [await write("first"), await write("again")];
    return { first, again, page: await weighFirstPage(first) };
  }),
);

/**
 * The first release makes the study, so that both read the same folder. They write its site at the same time,
 * because a shared machine's speed drifts from one minute to the next.
 */
function compareWithFirstRelease(): Promise<Figure[]> {
  return withClone(FIRST_RELEASE, async (cwd, folder) => {
    const [run, env] = [path.join(folder, "run"), { MIZAN_CACHE: path.join(folder, "cache") }];
    const make = `import("./scripts/bench/made-study.ts").then((m) => m.makeStudy(process.argv[1], ${MODELS}, ${SAMPLES}))`;
    await execa("npm", ["ci"], { cwd });
    await execa(process.execPath, ["--import=tsx", "-e", make, run], { cwd });
    const write = async (mizan: readonly string[]) =>
      (await measure([...mizan, "report", run, "-o", mkdtempSync(path.join(folder, "site-"))], { env }))
        .cpuSeconds;
    const figures: Figure[] = [];
    for (const name of ["a study's site / the first release's", "the same with its baselines in the cache"]) {
      const [ours, theirs] = await Promise.all([
        write(MIZAN),
        write([process.execPath, path.join(cwd, "bin/mizan.js")]),
      ]);
      figures.push({
        name,
        value: ours / theirs,
        detail: `${ours.toFixed(1)} / ${theirs.toFixed(1)} CPU s`,
        atMost: 0.5,
      });
    }
    return figures;
  });
}

export async function* bench(): AsyncIterable<Figure> {
  const { first, again, page } = await measurePaperSize();
  yield {
    name: "CPU seconds to write a study's site",
    value: first.cpuSeconds,
    detail: first.detail,
    atMost: 14,
  };
  yield {
    name: "the same with its baselines in the cache",
    value: again.cpuSeconds,
    detail: again.detail,
    atMost: 14,
  };
  yield {
    name: "kB of its first page, gzipped",
    value: page.kilobytes,
    detail: page.files.join(", "),
    atMost: 500,
  };
  yield* await compareWithFirstRelease();
}

export async function* benchLarge(): AsyncIterable<Figure> {
  const one = (await measurePaperSize()).first;
  const ten = await withStudy(10 * MODELS, async (write) => {
    const site = await write("site");
    return { ...site, ...(await weighFirstPage(site)) };
  });
  yield {
    name: "CPU of a site of ten times the paper's attempts / of the paper's",
    value: ten.cpuSeconds / one.cpuSeconds,
    detail: ten.detail,
    atMost: 10,
  };
  yield {
    name: "files of trajectories or sources that its first page loads",
    value: ten.files.filter((file) => /^(attempts|source|findings)-/.test(file)).length,
    detail: `${Math.round(ten.kilobytes)} kB gzipped`,
    atMost: 0,
  };
}
