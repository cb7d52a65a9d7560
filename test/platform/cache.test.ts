import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { beforeEach, expect, test, vi } from "vitest";
import { z } from "zod";
import {
  cachedFolder,
  cachedJson,
  findCachedFolder,
  ownVersionFolder,
} from "../../src/platform/cache/cache.ts";
import { digestCode } from "../../src/platform/cache/own-code.ts";
import { readFiles, writeFiles } from "../../src/platform/fs/files.ts";
import { mizan, mizanJson } from "../support/cli.ts";
import { scratch, tree } from "../support/scratch.ts";

beforeEach(() => void vi.stubEnv("MIZAN_CACHE", scratch()));

const FILES = tree({ "itoa/src/lib.rs": "fn a() {}", "itoa/Cargo.toml": "" });

function vendor() {
  const fill = vi.fn(async (draft) => writeFiles(draft, FILES));
  return { fill, open: () => cachedFolder("vendor", ["key"], fill) };
}

test.each([
  ["deleted", (file) => rmSync(file)],
  ["cut short", (file) => writeFileSync(file, "")],
  ["given a neighbour", (file) => writeFileSync(`${file}.orig`, "")],
  ["lost with its folder", (_, folder) => rmSync(folder, { recursive: true })],
  [
    "edited to the same size and time",
    (file) => {
      const { mtime } = statSync(file);
      writeFileSync(file, "fn b() {}");
      utimesSync(file, mtime, mtime);
    },
  ],
])("an entry with a file that was %s is made again", async (_, damage) => {
  const { fill, open } = vendor();
  const folder = await open();
  // The kernel's clock for files ticks only every few milliseconds.
  await new Promise((resolve) => setTimeout(resolve, 20));
  damage(path.join(folder, "itoa/src/lib.rs"), folder);
  expect(findCachedFolder("vendor", ["key"])).toBeUndefined();
  const [again] = await Promise.all([open(), open()]);
  expect(readFiles(again)).toEqual(FILES);
  expect(fill).toHaveBeenCalledTimes(2);
});

test.each([
  ["cut short", (file, text) => writeFileSync(file, text.slice(0, -1))],
  ["edited", (file, text) => writeFileSync(file, text.replace(/123$/, "124"))],
  ["emptied", (file) => writeFileSync(file, "")],
  ["replaced by a folder", (file) => rmSync(file) ?? writeFiles(file, FILES)],
])("a value that was %s is made again, once", async (_, damage) => {
  const make = vi.fn(async () => 123);
  const open = () => cachedJson("sketches", "key", z.number(), make);
  expect([await open(), await open()]).toEqual([123, 123]);
  const folder = path.join(process.env.MIZAN_CACHE, ownVersionFolder(), "sketches");
  const file = path.join(folder, readdirSync(folder)[0]);
  damage(file, readFileSync(file, "utf8"));
  expect(await Promise.all([open(), open()])).toEqual([123, 123]);
  expect(make).toHaveBeenCalledTimes(2);
});

test("a cache that was copied elsewhere stays warm", async () => {
  const { fill, open } = vendor();
  await open();
  const copy = scratch();
  cpSync(process.env.MIZAN_CACHE, copy, { recursive: true });
  vi.stubEnv("MIZAN_CACHE", copy);
  expect(await open()).toContain(copy);
  expect(fill).toHaveBeenCalledTimes(1);
});

test("after a change to any module, only downloads are reused", async () => {
  const root = path.resolve(import.meta.dirname, "../..");
  const copy = scratch({ "src/far/away.ts": "" });
  for (const part of ["package.json", "src/platform"])
    cpSync(path.join(root, part), path.join(copy, part), { recursive: true });
  symlinkSync(path.join(root, "node_modules"), path.join(copy, "node_modules"));
  const script = `
    import { cachedFolder, cachedRelease } from "./src/platform/cache/cache.ts";
    import { sha256 } from "./src/platform/digest.ts";
    await cachedFolder("checks", 1, async () => console.log("derived"));
    await cachedRelease(sha256("a"), async () => console.log("downloaded") ?? Buffer.from("a"));`;
  const use = async () =>
    (await execa(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], { cwd: copy }))
      .stdout;
  expect(await use()).toBe("derived\ndownloaded");
  expect(await use()).toBe("");
  appendFileSync(path.join(copy, "src/far/away.ts"), "// mended");
  expect(await use()).toBe("derived");
});

test("mizan cache shows and clears what mizan made, and nothing else", async () => {
  const key = "a".repeat(64);
  const theirs = {
    "notes.txt": "1",
    "vendor/serde/lib.rs": "2",
    "releases/v1.tar": "3",
    [`releases/${"b".repeat(64)}`]: "6",
    [`photos/${key}/a`]: "4",
  };
  const elsewhere = scratch({ [`${key}/kept`]: "5" });
  const current = `mizan-${digestCode("dist").slice(0, 16)}/checks/${key}/seal.json`;
  const folder = scratch({
    ...theirs,
    [current]: "{}",
    [`vendor/${key}/config.toml`]: "12345",
    [`mizan-${"0".repeat(16)}/vendor/${key}`]: "123",
    [`mizan-${"0".repeat(16)}/later-kind/.mizan-draft-killed/draft/a`]: "1",
    [`releases/${key}/release.crate`]: "12",
  });
  symlinkSync(elsewhere, path.join(folder, "built"));
  vi.stubEnv("MIZAN_CACHE", folder);

  const none = { entries: 0, bytes: 0 };
  expect(await mizanJson(["cache"])).toMatchObject({
    folder,
    entries: 5,
    stale: { entries: 3, bytes: 9 },
    kinds: [
      { kind: "checks", entries: 1, stale: none },
      { kind: "later-kind", entries: 1, stale: { entries: 1, bytes: 1 } },
      { kind: "releases", entries: 1, bytes: 2, stale: none },
      { kind: "vendor", entries: 2, bytes: 8, stale: { entries: 2, bytes: 8 } },
    ],
  });
  expect((await mizan(["cache"])).stdout).toContain("mizan cache clear --stale");
  expect((await mizanJson(["cache", "clear", "--stale"])).removed).toEqual({ entries: 3, bytes: 9 });
  expect(existsSync(path.join(folder, current))).toBe(true);
  expect((await mizanJson(["cache", "clear"])).removed.entries).toBe(2);
  expect(readdirSync(folder).sort()).toEqual(["built", "notes.txt", "photos", "releases", "vendor"]);
  expect(readFiles(folder, (file) => file === "built")).toEqual(tree(theirs));
  expect(readFiles(elsewhere).size).toBe(1);
});
