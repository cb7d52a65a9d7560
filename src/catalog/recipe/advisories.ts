import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import semver from "semver";
import { z } from "zod";
import { fetchRepository, isGitUrl } from "../../dataset/index.ts";
import { InputError, parseTomlAs, readText, unknownName } from "../../platform/index.ts";
import { crateName, day } from "./schema.ts";

const RUSTSEC_REPOSITORY = "https://github.com/rustsec/advisory-db";

const ANY_ID = /\b(?:(?:RUSTSEC|CVE)-\d+-\d+|GHSA(?:-\w{4}){3})\b/i;

/**
 * One bound of a requirement in npm's spelling. RustSec fills a short version with zeros, where npm takes it
 * for all versions that start so: `> 1.2` is `>1.2.0`, and `1.2` is `>=1.2.0 ^1.2`.
 */
function toNpmBound(bound: string): string {
  const [, operator = "^", numbers, rest] =
    /^([<>]=?|[=^~])?\s*(\d+(?:\.\d+){0,2})([-+].*|)$/.exec(bound) ?? [];
  if (!numbers) return bound;
  const filled = [...numbers.split("."), 0, 0].slice(0, 3).join(".") + rest;
  return ["^", "~"].includes(operator) ? `>=${filled} ${operator}${numbers}${rest}` : operator + filled;
}

/** A pre-release counts wherever its order puts it. */
const range = z.string().transform((typed, context) => {
  const parts = typed.split(",").map((part) => toNpmBound(part.trim()));
  try {
    return new semver.Range(parts.join(" "), { includePrerelease: true });
  } catch {
    context.addIssue(`"${typed}" is no range of versions`);
    return z.NEVER;
  }
});

const advisorySchema = z.object({
  advisory: z.object({
    id: z.string(),
    package: crateName,
    date: day,
    aliases: z.array(z.string()).default([]),
    categories: z.array(z.string()).default([]),
    informational: z.string().optional(),
    withdrawn: z.unknown().optional(),
  }),
  versions: z.object({ patched: z.array(range), unaffected: z.array(range).default([]) }),
  affected: z.object({ functions: z.record(z.string(), z.unknown()).default({}) }).prefault({}),
});

export interface Advisory {
  readonly id: string;
  readonly file: string;
  readonly crate: string;
  readonly date: string;
  readonly title: string;
  readonly aliases: readonly string[];
  readonly cves: readonly string[];
  /** Paths such as `arr::Array::new`. */
  readonly functions: readonly string[];
  /** False if it was withdrawn, or says that the crate is unmaintained or malicious. */
  readonly reportsBug: boolean;
  readonly isWithdrawn: boolean;
  affects(version: string): boolean;
  isPatched(version: string): boolean;
}

function readAdvisory(file: string): Advisory {
  const [, head, prose = ""] = /^\s*```toml\s*?\n(.*?\n)```(.*)$/s.exec(readText(file)) ?? [];
  if (head === undefined) throw new InputError(`${file} is no advisory: it must start with a block of TOML.`);
  const { advisory, versions, affected } = parseTomlAs(advisorySchema, head, file);
  const isPatched = (version: string) => versions.patched.some((one) => one.test(version));
  return {
    id: advisory.id,
    file,
    crate: advisory.package,
    date: advisory.date,
    title: /^#[^\S\n]+(.*\S)/m.exec(prose)?.[1] ?? "",
    aliases: advisory.aliases,
    cves: advisory.aliases.filter((alias) => alias.startsWith("CVE-")),
    functions: Object.keys(affected.functions),
    reportsBug:
      advisory.withdrawn === undefined &&
      (advisory.informational ?? "unsound") === "unsound" &&
      !advisory.categories.includes("malicious"),
    isWithdrawn: advisory.withdrawn !== undefined,
    affects: (version) => !isPatched(version) && !versions.unaffected.some((one) => one.test(version)),
    isPatched,
  };
}

function askWhichAdvisory(typed: string, advisories: readonly Advisory[]): InputError {
  const list = advisories.map(({ id, crate, title }) => `  ${id} (${crate}): ${title}`);
  return new InputError([`Name the advisory that you mean by ${typed}:`, ...list].join("\n"));
}

export interface AdvisoryDatabase {
  /** By its id, a CVE or GHSA alias, or an address that holds one of those. */
  find(id: string): Advisory;
  /** Those that report a bug in the crate. */
  about(crate: string): Advisory[];
  /** Those of any sort that hold for a release, such as that the crate is unmaintained. */
  affecting(crate: string, version: string): Advisory[];
}

/** A checkout of the RustSec database, or a git URL of one, whose newest commit is then fetched. */
export async function openAdvisories(source: string = RUSTSEC_REPOSITORY): Promise<AdvisoryDatabase> {
  const crates = path.join(isGitUrl(source) ? await fetchRepository(source) : source, "crates");
  const files = (existsSync(crates) ? readdirSync(crates, { recursive: true, encoding: "utf8" }) : [])
    .filter((file) => /^RUSTSEC-[\d-]+\.md$/.test(path.basename(file)))
    .sort()
    .map((file) => ({ id: path.basename(file, ".md"), file }));
  if (files.length === 0)
    throw new InputError(`${source} is no checkout of the RustSec database: it has no advisory in crates/.`);
  // The registry takes a hyphen and an underscore, and capitals and small letters, as the same.
  const spelled = (name: string) => name.toLowerCase().replaceAll("_", "-");
  const read = (some: typeof files) => some.map(({ file }) => readAdvisory(path.join(crates, file)));
  const readAll = (crate: string) =>
    read(files.filter(({ file }) => spelled(path.dirname(file)) === spelled(crate)));
  const about = (crate: string) => readAll(crate).filter(({ reportsBug }) => reportsBug);
  const withAlias = (alias: string) =>
    read(files.filter(({ file }) => readText(path.join(crates, file)).toUpperCase().includes(alias))).filter(
      ({ aliases }) => aliases.some((one) => one.toUpperCase() === alias),
    );
  return {
    about,
    affecting: (crate, version) => readAll(crate).filter((one) => !one.isWithdrawn && one.affects(version)),
    find(typed) {
      const name = (ANY_ID.exec(typed)?.[0] ?? typed.trim()).toUpperCase();
      const isAlias = /^(CVE|GHSA)-/.test(name);
      const [found, ...more] = isAlias ? withAlias(name) : read(files.filter(({ id }) => id === name));
      if (found && more.length === 0) return found;
      const meant = found ? [found, ...more] : about(typed.trim());
      if (meant.length > 0) throw askWhichAdvisory(typed, meant);
      if (isAlias) throw new InputError(`No advisory about a crate in ${source} has the alias ${typed}.`);
      throw unknownName(
        "advisory",
        typed,
        files.map(({ id }) => id),
      );
    },
  };
}
