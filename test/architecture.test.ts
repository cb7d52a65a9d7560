import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const root = path.resolve(import.meta.dirname, "..");
const read = (file) => readFileSync(path.join(root, file), "utf8");
const listed = (folder, ending) =>
  readdirSync(path.join(root, folder), { recursive: true })
    .filter((file) => ending.test(file))
    .map((file) => path.join(folder, file));
const sources = listed("src", /\.ts$/);

/** The rows of the table in docs/architecture.md, from the top. */
const layers = [...read("docs/architecture.md").matchAll(/^\| (`src\/[^|]*)\|/gm)].map(([, cell]) =>
  cell.match(/src\/[\w.]+/g),
);
const topOf = (file) => file.split("/").slice(0, 2).join("/");
const layerOf = (file) => layers.findIndex((row) => row.includes(topOf(file)));

const ANY_IMPORT = /(?:from |import\()"([^"]+)"/g;
const EAGER_IMPORT = /^(?:import|export) (?!type )[^;]*? from "([^"]+)";/gm;
/** Files by their path from the root, and packages by name. */
const importsOf = (file, pattern = ANY_IMPORT) =>
  [...read(file).matchAll(pattern)].map(([, target]) =>
    target.startsWith(".") ? path.join(path.dirname(file), target) : target,
  );
const crossingsFrom = (files) =>
  files.flatMap((file) =>
    importsOf(file)
      .filter((target) => target.startsWith("src/") && topOf(target) !== topOf(file))
      .map((target) => [file, target]),
  );

test("a folder imports only from itself and from rows below it", () => {
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(crossingsFrom(sources).filter(([file, target]) => layerOf(target) <= layerOf(file))).toEqual([]);
});

test("a folder is entered only through an index.ts, which opens with its job", () => {
  const crossings = crossingsFrom([...sources, ...listed("web", /\.tsx?$/)]);
  expect(crossings.filter(([, target]) => path.basename(target) !== "index.ts")).toEqual([]);
  const indexes = [
    ...layers
      .flat()
      .filter((row) => row !== "src/index.ts")
      .map((row) => `${row}/index.ts`),
    ...crossings.map(([, target]) => target),
  ];
  expect([...new Set(indexes)].filter((file) => !read(file).startsWith("// "))).toEqual([]);
});

test("no folder is a flat heap", () => {
  const folders = sources.map((file) => path.dirname(file));
  const isHeap = (folder) => folders.filter((other) => other === folder).length > 16;
  expect([...new Set(folders)].filter(isHeap)).toEqual([]);
});

test("no two exported types share a name", () => {
  const names = sources.flatMap(
    (file) => read(file).match(/(?<=^export (?:type|interface|class) )\w+/gm) ?? [],
  );
  expect(names.filter((name, at) => names.indexOf(name) < at)).toEqual([]);
});

/** All that loads with a file, before any of its code runs. */
function loadedWith(file) {
  const loaded = new Set([file]);
  for (const one of loaded)
    for (const target of one.startsWith("src/") ? importsOf(one, EAGER_IMPORT) : []) loaded.add(target);
  return [...loaded];
}

test("--help loads no other folder", () => {
  expect(
    loadedWith("src/cli/index.ts").filter((file) => !/^(src\/cli\/|node:|commander$)/.test(file)),
  ).toEqual([]);
});

test.each(["run", "score", "report", "compare", "checkout", "doctor", "catalog/catalog"])(
  "%s loads no mutation, reducer, model client or queue until it needs one",
  (command) => {
    const slow = /^(src\/(mutate|reduce|models\/client|run\/queue)\/index|undici|bullmq|@ai-sdk|hyparquet)/;
    expect(loadedWith(`src/cli/commands/${command}.ts`).filter((file) => slow.test(file))).toEqual([]);
  },
);

test("no module finds the package's files from its own place, which the build changes", () => {
  expect(sources.filter((file) => /new URL\("\.\.|import\.meta\.dirname/.test(read(file)))).toEqual([]);
});

test("scoring does no I/O and uses no parser", () => {
  const imported = listed("src/score", /\.ts$/).flatMap((file) => importsOf(file));
  expect(imported.filter((target) => /^node:|^src\/rust\//.test(target))).toEqual([]);
});
