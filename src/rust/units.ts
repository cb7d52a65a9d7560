import path from "node:path";
import { shellWord } from "../platform/shell-word.ts";
import type { CommandResult } from "../sandbox/sandbox.ts";
import type { CfgOptions } from "./cfg.ts";

/** One call of rustc that cargo made for the crate: a target under one set of `cfg` options. */
export interface Unit {
  /** The target's first file. */
  readonly root: string;
  readonly crateName: string;
  readonly isLibrary: boolean;
  readonly isTest: boolean;
  readonly edition: string;
  readonly cfg: CfgOptions;
  /** The crate's files that it read, as they were at first. */
  readonly files: ReadonlySet<string>;
  /** Cargo's arguments, without those that choose the output's form. */
  readonly args: readonly string[];
  /** A script in the sandbox that repeats the call, with its own arguments added. */
  readonly script: string;
}

/**
 * Stands between cargo and rustc. For each of the crate's own targets that compiles, it leaves a script
 * that repeats the call, and a record of five fields: script, root, arguments, `cfg` options, files read.
 */
const WRAPPER = `#!/usr/bin/env bash
[[ $CARGO_PRIMARY_PACKAGE && $CARGO_CRATE_NAME != build_script_* ]] || exec "$@"
"$@" || exit
unset CARGO_MAKEFLAGS MAKEFLAGS MFLAGS
unit=$(dirname "$0")/$$ kept=()
for arg; do
  case $last in --out-dir) out=$arg ;; esac
  case $arg in extra-filename=*) suffix=\${arg#*=} ;; *.rs) root=$arg ;; esac
  case $arg in --emit=* | --json=* | --error-format=* | --diagnostic-width=*) ;; *) kept+=("$arg") ;; esac
  last=$arg
done
{ export -p; printf 'exec'; printf ' %q' "\${kept[@]}"; echo ' "$@"'; } > "$unit.sh"
{
  printf '%s\\f%s\\f' "$unit.sh" "$root"; printf '%s\\n' "\${kept[@]:1}"; printf '\\f'
  "\${kept[@]}" --print cfg; printf '\\f'
  cat "$out/$CARGO_CRATE_NAME$suffix.d"; printf '\\v'
} > "$unit.record"
`;

const FOLDER = '"$CARGO_TARGET_DIR/units"';

/** Goes before a cargo command, to record its calls of rustc. */
export const RECORDER = `mkdir -p ${FOLDER} && printf %s ${shellWord(WRAPPER)} > ${FOLDER}/wrapper && chmod +x ${FOLDER}/wrapper && CARGO_INCREMENTAL=0 RUSTC_WORKSPACE_WRAPPER=${FOLDER}/wrapper`;

function unitOf(record: string, folder: string): Unit {
  const [script = "", root = "", argLines = "", cfgLines = "", dependencies = ""] = record.split("\f");
  const args = argLines.trimEnd().split("\n");
  const options = new Set(cfgLines.split("\n"));
  const isTest = args.includes("--test") || options.has("test");
  const normal = (file: string) => path.posix.normalize(file.replace(`${folder}/`, ""));
  const after = (flag: string) => args[args.indexOf(flag) + 1];
  return {
    root: normal(root),
    crateName: after("--crate-name") ?? "",
    isLibrary: !isTest && args.includes("--crate-type") && after("--crate-type") !== "bin",
    isTest,
    edition: args.find((arg) => arg.startsWith("--edition="))?.slice(-4) ?? "2015",
    cfg: (name, value) =>
      name === "test" ? isTest : options.has(value === undefined ? name : `${name}="${value}"`),
    // A makefile, in which each file that was read has an empty rule.
    files: new Set(
      [...dependencies.matchAll(/^([^#\n].*):$/gm)].map(([, file = ""]) =>
        normal(file.replaceAll("\\ ", " ")),
      ),
    ),
    args,
    script,
  };
}

/** The recorded units, libraries first, in an order that does not depend on which finished first. */
export async function readUnits(
  run: (script: string) => Promise<CommandResult>,
  folder: string,
): Promise<Unit[]> {
  const { stdout } = await run(`cat ${FOLDER}/*.record`);
  const rank = ({ isLibrary, isTest, root, args }: Unit) => {
    const features = args.filter((arg) => arg.startsWith('feature="'));
    return JSON.stringify([!isLibrary, isTest, root, String(features.length).padStart(4), features]);
  };
  const units = stdout
    .split("\v")
    .slice(0, -1)
    .map((record) => unitOf(record, folder));
  return [...new Map(units.map((unit) => [rank(unit), unit]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, unit]) => unit);
}

/** The names under which a unit's code sees other crates. */
export function externsOf({ args }: Unit): string[] {
  return args.flatMap((arg, at) => (args[at - 1] === "--extern" ? arg.replace(/^\w+:|=.*/g, "") : []));
}
