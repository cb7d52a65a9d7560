// Command-line tests run dist/, so it is built again whenever it is older than its sources.
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";

const root = path.resolve(import.meta.dirname, "../../..");

/** One file from each step of the build. */
const OUTPUTS = ["dist/index.js", "dist/web/page.js", "dist/index.d.ts"];

const readTime = (file) => statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Folders count too, since their time tells that a file was removed. */
function listSources() {
  const trees = ["src", "web"].flatMap((folder) => [
    folder,
    ...readdirSync(path.join(root, folder), { recursive: true }).map((file) => path.join(folder, file)),
  ]);
  return [...trees, "tsconfig.json", "tsconfig.build.json", "vite.config.ts", "package.json"];
}

async function buildIfStale() {
  const built = Math.min(...OUTPUTS.map(readTime));
  const newer = listSources().find((file) => readTime(file) > built);
  if (!newer) return;
  console.error(`Building dist/, which is missing or older than ${newer}`);
  await execa("npm", ["run", "--silent", "build"], { cwd: root, stdio: "inherit" });
}

export default async function setup(project) {
  project.onTestsRerun(buildIfStale);
  await buildIfStale();
}
