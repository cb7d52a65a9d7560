import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { z } from "zod";
import type { Sample } from "../dataset/sample.ts";

export const LIBRARY_IDS = ["c-compiler", "libclang", "sqlite", "openssl", "zlib"] as const;
export type LibraryId = (typeof LIBRARY_IDS)[number];

export interface SystemLibrary {
  readonly name: string;
  /** The command that installs it on this kind of machine. */
  readonly install: string;
  isPresent(): Promise<boolean>;
}

function installCommand(packages: { apt: string; dnf: string; mac: string }): string {
  if (process.platform === "darwin") return packages.mac;
  return existsSync("/usr/bin/dnf")
    ? `sudo dnf install ${packages.dnf}`
    : `sudo apt-get install ${packages.apt}`;
}

async function succeeds(program: string, args: readonly string[], input = ""): Promise<boolean> {
  return !(await execa(program, args, { input, stdout: "ignore", stderr: "ignore", reject: false })).failed;
}

function preprocesses(header: string): Promise<boolean> {
  return succeeds("cc", ["-E", "-x", "c", "-"], `#include <${header}>\n`);
}

function entriesOf(folder: string): string[] {
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  return isFolder ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
}

/** Looks where bindgen does: under `LIBCLANG_PATH` alone if that is set. */
async function hasLibclang(): Promise<boolean> {
  const named = process.env.LIBCLANG_PATH;
  const roots = ["/usr/lib", "/usr/lib64", "/usr/local/lib", "/Library/Developer/CommandLineTools/usr/lib"];
  const nested = roots.flatMap(entriesOf).filter((entry) => /llvm|-linux-/.test(path.basename(entry)));
  const candidates = named
    ? [named, ...entriesOf(named)]
    : [...roots, ...nested, ...nested.map((folder) => path.join(folder, "lib"))].flatMap(entriesOf);
  return candidates.some((file) => /\/libclang(-[\d.]+)?\.(so|dylib)[.\d]*$/.test(file) && existsSync(file));
}

const XCODE = "xcode-select --install";

/** What some samples need in order to build, beside Rust. */
export const SYSTEM_LIBRARIES: Readonly<Record<LibraryId, SystemLibrary>> = {
  "c-compiler": {
    name: "a C compiler",
    install: installCommand({ apt: "build-essential", dnf: "gcc", mac: XCODE }),
    isPresent: () => preprocesses("stdlib.h"),
  },
  libclang: {
    name: "libclang",
    install: installCommand({ apt: "libclang-dev", dnf: "clang-devel", mac: XCODE }),
    isPresent: hasLibclang,
  },
  sqlite: {
    name: "SQLite's development files",
    install: installCommand({ apt: "libsqlite3-dev", dnf: "sqlite-devel", mac: XCODE }),
    isPresent: () => preprocesses("sqlite3.h"),
  },
  openssl: {
    name: "OpenSSL's development files",
    install: installCommand({
      apt: "libssl-dev pkg-config",
      dnf: "openssl-devel pkgconf",
      mac: "brew install openssl pkgconf",
    }),
    // The openssl-sys crate finds them through pkg-config.
    isPresent: () => succeeds("pkg-config", ["--exists", "openssl"]),
  },
  zlib: {
    name: "zlib's development files",
    install: installCommand({ apt: "zlib1g-dev", dnf: "zlib-devel", mac: XCODE }),
    isPresent: () => preprocesses("zlib.h"),
  },
};

const needsSchema = z.array(z.string()).catch([]);

/**
 * What this machine lacks to build a sample. The need is the sample's own `system_libraries` field,
 * so it holds in a checkout and in a split too.
 */
export async function missingLibraries(
  sample: Pick<Sample, "extra">,
): Promise<{ name: string; install: string }[]> {
  const needs = needsSchema.parse(sample.extra?.system_libraries);
  const needed = LIBRARY_IDS.filter((id) => needs.includes(id)).map((id) => SYSTEM_LIBRARIES[id]);
  const present = await Promise.all(needed.map((library) => library.isPresent()));
  return needed.filter((_, at) => !present[at]).map(({ name, install }) => ({ name, install }));
}
