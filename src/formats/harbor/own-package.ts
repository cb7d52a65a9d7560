// mizan is on no registry, so a verifier carries a copy of it that runs with Node alone.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { FailureError, type Files, locateInPackage } from "../../platform/index.ts";

const VERIFIER = "dist/formats/harbor/verify.js";
const OWN_FILE =
  /^(dist\/(?!web\/).*\.(js|txt)|judge\/.*|catalog\/catalog\.toml|package\.json|LICENSE|NOTICE)$/;

/** Of the libraries that the build leaves out of its bundle, grading needs only these. */
const PARSER_PACKAGES = ["web-tree-sitter", "tree-sitter-rust"];
const PARSER_FILE = /\.(js|json|wasm)$|^LICENSE$/;

function listFiles(root: string, enters: (folder: string) => boolean, folder = ""): string[] {
  return readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = path.posix.join(folder, entry.name);
    if (!entry.isDirectory()) return file;
    return enters(file) ? listFiles(root, enters, file) : [];
  });
}

function locatePackage(name: string): string {
  const found = (createRequire(import.meta.url).resolve.paths(`${name}/`) ?? [])
    .map((modules) => path.join(modules, name))
    .find((folder) => existsSync(path.join(folder, "package.json")));
  if (!found) throw new FailureError(`The package ${name} is not installed. Install mizan again.`);
  return found;
}

function readFolder(root: string, home: string, folders: RegExp, files: RegExp) {
  return listFiles(root, (folder) => folders.test(folder))
    .filter((file) => files.test(file))
    .map((file) => [path.posix.join(home, file), readFileSync(path.join(root, file))] as const);
}

/** The built code and the parser, under `mizan/`. */
export function readOwnPackage(): Files {
  if (!existsSync(locateInPackage(VERIFIER)))
    throw new FailureError("mizan is not built. Run: npm run build");
  return new Map([
    ...readFolder(locateInPackage(), "mizan", /^(dist|judge$|catalog$)/, OWN_FILE),
    ...PARSER_PACKAGES.flatMap((name) =>
      readFolder(locatePackage(name), `mizan/node_modules/${name}`, /^$/, PARSER_FILE),
    ),
  ]);
}
