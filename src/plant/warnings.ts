import type { Files } from "../platform/index.ts";
import type { Compiler, Unit } from "../rust/index.ts";

/** Makes a test of whether a twin compiles with no warning that `original` lacks. A warning would point at the fault. */
export async function createWarningCheck(
  compiler: Compiler,
  library: Unit,
  original: Files,
): Promise<(files: Files) => Promise<boolean>> {
  const listWarnings = async (files: Files) => {
    await compiler.show(files);
    const { succeeded, diagnostics } = await compiler.compile(library, ["--cap-lints=warn"]);
    return succeeded
      ? diagnostics.filter(({ spans }) => spans.length > 0).map(({ code, message }) => code ?? message)
      : undefined;
  };
  const count = (warnings: readonly string[], one: string) =>
    warnings.filter((other) => other === one).length;
  const known = (await listWarnings(original)) ?? [];
  return async (files) => {
    const warnings = await listWarnings(files);
    return (
      warnings !== undefined &&
      [...new Set(warnings)].every((one) => count(warnings, one) <= count(known, one))
    );
  };
}
