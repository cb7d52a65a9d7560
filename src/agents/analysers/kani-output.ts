import { type Alarm, fromSample, type Report, type Scene } from "./report.ts";
import { firstError, type Output } from "./tool.ts";

/** Classes of checks whose failure is undefined behaviour. */
const UNSAFE = /^(pointer(_\w+)?|array_bounds|safety_check|precondition_instance)$/;

/** Classes whose failure is a panic, which is safe. Any other, such as `unwind`, leaves the proof open. */
const PANICS = /^(assertion|arithmetic_overflow|overflow|division-by-zero|NaN)$/;

/** The first that fits. Kani does not say whether an access out of bounds reads or writes. */
const WEAKNESSES: readonly (readonly [RegExp, string])[] = [
  [/double free/i, "CWE-415"],
  [/deallocated|dead object/i, "CWE-416"],
  [/\bnull\b/i, "CWE-476"],
  [/uninitiali[sz]ed/i, "CWE-908"],
  [/bounds|region (readable|writeable)/i, "CWE-119"],
];

interface Check {
  readonly kind: string;
  readonly status?: string;
  readonly body: string;
}

function checksIn(text: string): Check[] {
  return text
    .split(/^(?=Check \d+: )/m)
    .filter((block) => /^Check \d+: /.test(block))
    .map((block) => ({
      kind: /^.*[ .]([\w-]+)\.\d+[ \t\r]*\n/.exec(block)?.[1] ?? "unknown",
      status: /^[ \t]*- Status: (\w+)/m.exec(block)?.[1],
      body: block.split(/\n(?=[ \t\r]*\n|SUMMARY|VERIFICATION)/, 1)[0] ?? "",
    }));
}

/** A failure inside the standard library is still the sample's, though Kani does not say which line called it. */
function alarmOf({ kind, body }: Check, scene: Scene): Alarm {
  const description = /- Description: (.*)/.exec(body)?.[1] ?? "";
  const [, file, line, column] = /- Location: (.+?):(\d+)(?::(\d+))?(?: in function |\s*$)/m.exec(body) ?? [];
  const cwe = WEAKNESSES.find(([words]) => words.test(description))?.[1];
  const place = file && {
    file: fromSample(scene, file),
    line: Number(line),
    column: Number(column ?? 1) - 1,
  };
  return { rule: kind, cwes: cwe ? [cwe] : [], ...place };
}

/** Whether Kani got as far as a proof, which it does not if the crate fails to compile or has none. */
export const hasProofs = ({ text }: Output) =>
  /^(VERIFICATION:-|Checking harness |Autoharness: Checking )/m.test(text);

function shortfallOf(output: Output, checks: readonly Check[]): string | undefined {
  const { text, exitCode, cutShort } = output;
  if (cutShort) return cutShort;
  if (!hasProofs(output))
    return exitCode === 0 ? "Kani found nothing to prove" : `Kani failed: ${firstError(output)}`;
  const open = checks.find(
    ({ kind, status }) =>
      (status === "FAILURE" && !UNSAFE.test(kind) && !PANICS.test(kind)) || status === "UNDETERMINED",
  );
  if (open) return `Kani left a proof open (${open.kind}: ${open.status})`;
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const isExplained =
    checks.some(({ status }) => status === "FAILURE") ||
    (exitCode === 0 && !/^VERIFICATION:- FAILED/m.test(text));
  const allEnded = count(/^VERIFICATION:-/gm) >= count(/^(Checking harness|Autoharness: Checking) /gm);
  return isExplained && allEnded && !/^CBMC (failed|timed out)/m.test(text)
    ? undefined
    : "Kani did not finish every proof";
}

/** Reads Kani's regular output format. */
export function readKani(output: Output, scene: Scene): Report {
  const checks = checksIn(output.text);
  const failed = checks.filter(({ kind, status }) => status === "FAILURE" && UNSAFE.test(kind));
  return { alarms: failed.map((check) => alarmOf(check, scene)), shortfall: shortfallOf(output, checks) };
}
