import path from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { FailureError } from "../platform/errors.ts";
import { MANIFEST } from "./manifest.ts";
import { NEUTRAL_FOLDER, programOf, type Toolchain } from "./toolchain.ts";

export class CargoError extends FailureError {
  constructor(
    command: string,
    /** What cargo said, from its first error on. */
    readonly report: string,
  ) {
    super(`cargo ${command} failed:\n${report}`);
  }
}

export function fromFirstError(output: string): string {
  return output
    .slice(Math.max(0, output.search(/^error/m)))
    .slice(0, 4000)
    .trimEnd();
}

/**
 * Runs a cargo command that runs no code of a crate (metadata, fetch, vendor, generate-lockfile) on the
 * package in `folder`, and gives its stdout. The user's cargo settings apply, but none in or above
 * `folder`: cargo starts elsewhere, so a path in `args` must be absolute.
 */
export async function hostCargo(
  toolchain: Toolchain,
  args: readonly string[],
  folder: string,
): Promise<string> {
  const [command = "", ...rest] = args;
  if (command === "vendor" && !rest.some((arg) => path.isAbsolute(arg))) {
    throw new RangeError("cargo vendor needs an absolute destination");
  }
  const { failed, stdout, stderr, shortMessage } = await execa(
    programOf(toolchain, "cargo"),
    [command, "--manifest-path", path.resolve(folder, MANIFEST), "--color=never", ...rest],
    { cwd: NEUTRAL_FOLDER, env: { RUSTC: programOf(toolchain, "rustc") }, stdin: "ignore", reject: false },
  );
  if (!failed) return stdout;
  throw new CargoError(command, fromFirstError(stderr) || (shortMessage ?? ""));
}

const spanSchema = z.object({
  /** Relative to the workspace for its own files; absolute for a dependency's. */
  file_name: z.string(),
  /** Bytes of UTF-8 in the file as stored, not UTF-16 units. The end is excluded. */
  byte_start: z.int(),
  byte_end: z.int(),
  /** From 1, both included. */
  line_start: z.int(),
  line_end: z.int(),
  column_start: z.int(),
  column_end: z.int(),
  is_primary: z.boolean(),
  label: z.string().nullish(),
  suggested_replacement: z.string().nullish(),
  /** Present inside a macro. Its `span` is the call. */
  get expansion() {
    return z.object({ span: spanSchema, macro_decl_name: z.string() }).nullish();
  },
});
export type DiagnosticSpan = z.infer<typeof spanSchema>;

const diagnosticSchema = z.object({
  level: z.string(),
  /** Such as `E0308` or `clippy::uninit_vec`. */
  code: z
    .object({ code: z.string() })
    .nullish()
    .transform((code) => code?.code),
  message: z.string(),
  spans: z.array(spanSchema),
  /** As a terminal would show it. */
  rendered: z.string().nullish(),
  get children() {
    return z.array(diagnosticSchema);
  },
});
export type Diagnostic = z.infer<typeof diagnosticSchema>;

/**
 * The diagnostics in the output of `cargo --message-format=json` or `rustc --error-format=json`.
 * Other lines are passed over, since a proc macro may print anything. A diagnostic that is cut off throws.
 */
export function parseDiagnostics(output: string): Diagnostic[] {
  return output.split("\n").flatMap((line) => {
    if (line.startsWith('{"reason":"compiler-message"'))
      return diagnosticSchema.parse(JSON.parse(line).message);
    return line.startsWith('{"$message_type":"diagnostic"') ? diagnosticSchema.parse(JSON.parse(line)) : [];
  });
}
