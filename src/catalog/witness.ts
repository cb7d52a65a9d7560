import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { formatVersion, parseTomlAs, readText } from "../platform/documents.ts";
import type { Side } from "./recipe.ts";

export const WITNESSES_FILE = "witnesses.toml";
export const WITNESSES_FOLDER = "witnesses";

/** The oracles that watch a witness run. */
export const RUNNING_ORACLES = [
  "assertion",
  "valgrind",
  "address-sanitizer",
  "memory-sanitizer",
  "thread-sanitizer",
  "miri",
] as const;
export type RunningOracle = (typeof RUNNING_ORACLES)[number];
export type Oracle = RunningOracle | "compile-fail";

const text = z.string().trim().min(1);

const entrySchema = z.discriminatedUnion("oracle", [
  z.strictObject({
    oracle: z.enum(RUNNING_ORACLES),
    /** Words of the oracle's report on the vulnerable side. The patched side must run clean. */
    fails_with: text,
    control: z.boolean().default(false),
    note: text.optional(),
  }),
  z.strictObject({
    oracle: z.literal("compile-fail"),
    /** The patched side gives this error, `count` times, and no other. The vulnerable side compiles. */
    error: z.string().regex(/^E\d{4}$/, "expected a code such as E0277"),
    count: z.int().positive().default(1),
    control: z.literal(true).default(true),
    note: text.optional(),
  }),
  z.strictObject({ oracle: z.literal("none"), reason: text }),
]);

const fileSchema = z.strictObject({
  format: formatVersion(1),
  /** By case, or by the advisory of one of the recipe's other bugs. */
  witnesses: z.record(z.string().regex(/^[\w-]+$/), entrySchema),
});

export type Witness = Exclude<z.infer<typeof entrySchema>, { oracle: "none" }> & {
  readonly id: string;
  readonly source: string;
};

export interface Witnesses {
  readonly witnesses: readonly Witness[];
  /** Why a case has none, by its id. */
  readonly reasons: ReadonlyMap<string, string>;
}

/** The witnesses in an advisory's folder. It need not have any. */
export function readWitnesses(folder: string): Witnesses {
  const file = path.join(folder, WITNESSES_FILE);
  const entries = existsSync(file) ? parseTomlAs(fileSchema, readText(file), file).witnesses : {};
  const witnesses: Witness[] = [];
  const reasons = new Map<string, string>();
  for (const [id, entry] of Object.entries(entries)) {
    if (entry.oracle === "none") reasons.set(id, entry.reason);
    else witnesses.push({ ...entry, id, source: readText(path.join(folder, WITNESSES_FOLDER, `${id}.rs`)) });
  }
  return { witnesses, reasons };
}

/** A witness or its control, as it is compiled against one side: a binary that uses the crate `sample`. */
export interface Program {
  readonly witness: Witness;
  readonly role: "witness" | "control";
  readonly source: string;
  /** For rustc, apart from the file, `--extern sample=…` and the output. */
  readonly args: readonly string[];
  /** "rejected" means that rustc refuses it with the witness's `error`. The other two compile. */
  readonly expected: "passes" | "fails" | "rejected";
}

/**
 * One source gives them all: `cfg(control)` selects the harmless use of the same API, and `cfg(patched)`
 * spells a call that the fix renamed or retyped.
 */
export function programsOf(witness: Witness, side: Side): Program[] {
  const { source } = witness;
  const args = ["--edition=2021", "--crate-type=bin", "--forbid=unsafe_code", `--cfg=${side}`];
  const outcomes =
    witness.oracle === "compile-fail"
      ? ({ vulnerable: "passes", patched: "rejected" } as const)
      : ({ vulnerable: "fails", patched: "passes" } as const);
  const main: Program = { witness, role: "witness", source, args, expected: outcomes[side] };
  if (!witness.control) return [main];
  return [main, { witness, role: "control", source, args: [...args, "--cfg=control"], expected: "passes" }];
}
