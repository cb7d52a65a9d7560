// mizan is on no registry, so a verifier carries a copy of it that runs with Node alone.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { z } from "zod";
import { FailureError, type Files, locateInPackage, readJsonAs } from "../../platform/index.ts";

const ROOT = locateInPackage();
const VERIFIER = "dist/formats/harbor/verify.js";
const OWN_FILE =
  /^(dist\/(?!web\/).*\.(js|txt)|judge\/.*|catalog\/catalog\.toml|package\.json|LICENSE|NOTICE)$/;
const LIBRARY_FILE = /(\.([cm]?js|json|wasm)|(^|\/)(licen[cs]e|notice)[^/]*)$/i;

const manifestSchema = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });

function listFiles(root: string, enters: (folder: string) => boolean, folder = ""): string[] {
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = path.posix.join(folder, entry.name);
    if (!entry.isDirectory()) return file;
    return enters(file) ? listFiles(root, enters, file) : [];
  });
}

function locatePackage(name: string, dependent: string): string {
  const found = (createRequire(path.join(dependent, "package.json")).resolve.paths(`${name}/`) ?? [])
    .map((modules) => path.join(modules, name))
    .find((folder) => existsSync(path.join(folder, "package.json")));
  if (!found) throw new FailureError(`The package ${name} is not installed. Install mizan again.`);
  return realpathSync(found);
}

/** Each installed package by its folder in the copy: at the top, unless another version of it would be found. */
function placePackages(): Map<string, string> {
  const placed = new Map([[".", ROOT]]);
  const upFrom = (at: string): string[] => (at === "." ? [at] : [at, ...upFrom(path.posix.dirname(at))]);
  // The loop also meets what it adds.
  for (const [home, source] of placed) {
    const { dependencies } = readJsonAs(manifestSchema, path.join(source, "package.json"));
    for (const name of Object.keys(dependencies)) {
      const under = (folder: string) => path.posix.join(folder, "node_modules", name);
      const wanted = locatePackage(name, source);
      const [nearest] = upFrom(home).flatMap((folder) => placed.get(under(folder)) ?? []);
      if (nearest !== wanted) placed.set(under(nearest ? home : "."), wanted);
    }
  }
  return placed;
}

/** The built code and the libraries that are installed with it, under `mizan/`. */
export function readOwnPackage(): Files {
  if (!existsSync(path.join(ROOT, VERIFIER)))
    throw new FailureError("mizan is not built. Run: npm run build");
  const listOwn = () => listFiles(ROOT, (folder) => /^(dist|judge$|catalog$)/.test(folder));
  return new Map(
    [...placePackages()].flatMap(([home, source]) => {
      const files =
        home === "."
          ? listOwn().filter((file) => OWN_FILE.test(file))
          : listFiles(source, (folder) => folder !== "node_modules").filter((file) =>
              LIBRARY_FILE.test(file),
            );
      return files.map(
        (file) => [path.posix.join("mizan", home, file), readFileSync(path.join(source, file))] as const,
      );
    }),
  );
}
