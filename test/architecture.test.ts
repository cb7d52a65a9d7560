import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const root = path.resolve(import.meta.dirname, "..");
const read = (file) => readFileSync(path.join(root, file), "utf8");
const listed = (folder, ending) =>
  readdirSync(path.join(root, folder), { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => path.join(folder, file));

/** The rows of the table in docs/architecture.md, from the top. */
const layers = [...read("docs/architecture.md").matchAll(/^\| (`src\/[^|]*)\|/gm)].map(([, cell]) =>
  cell.match(/src\/[\w.]+/g),
);
const layerOf = (file) => layers.findIndex((row) => row.includes(file.split("/").slice(0, 2).join("/")));
const importsOf = (file) =>
  [...read(file).matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => target);

test("a folder imports only from itself and from rows below it", () => {
  const upward = listed("src", ".ts").flatMap((file) => {
    if (layerOf(file) < 0) return [`${file} is in no row`];
    const targets = importsOf(file)
      .filter((target) => target.startsWith("."))
      .map((target) => path.join(path.dirname(file), target));
    const isAllowed = (target) =>
      target.split("/")[1] === file.split("/")[1] || layerOf(target) > layerOf(file);
    return targets.filter((target) => !isAllowed(target)).map((target) => `${file} imports ${target}`);
  });
  expect(upward).toEqual([]);
});

test("scoring does no I/O and uses no parser", () => {
  expect(
    listed("src/score", ".ts")
      .flatMap(importsOf)
      .filter((target) => /^node:|\/rust\//.test(target)),
  ).toEqual([]);
});

test("the docs name only files, pages and scripts that exist", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const missing = ["README.md", ...listed("docs", ".md")].flatMap((page) => {
    const text = read(page);
    const files = [...text.matchAll(/`((?:src|test|scripts)\/[\w./-]+\.ts)`/g)].map(([, file]) => file);
    const links = [...text.matchAll(/\]\(([\w./-]+)(?:#[\w-]+)?\)/g)].map(([, link]) =>
      path.join(path.dirname(page), link),
    );
    const named = [...text.matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name);
    return [
      ...[...files, ...links].filter((file) => !existsSync(path.join(root, file))),
      ...named.filter((name) => !scripts[name]),
    ];
  });
  expect(missing).toEqual([]);
});
