import { fileURLToPath } from "node:url";
import { execa } from "execa";

const BIN = fileURLToPath(new URL("../../bin/mizan.js", import.meta.url));
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

export const MIZAN = [process.execPath, BIN];
/** The same, but it reports its peak memory. */
export const WATCHED_MIZAN = [process.execPath, "--import", REPORT_PEAK, BIN];

export interface Cost {
  readonly seconds: number;
  /** User and system time, of every process that the command started too. */
  readonly cpuSeconds: number;
  /** Of `WATCHED_MIZAN` itself, in MiB. */
  readonly peakMb: number;
  readonly stdout: string;
}

interface Setting {
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** Runs a command that must succeed. */
export async function measure(command: readonly string[], setting: Setting = {}): Promise<Cost> {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const { stdout, stderr } = await execa("bash", ["-c", script, "-", ...command], {
    ...setting,
    stdin: "ignore",
  });
  const [seconds = 0, user = 0, system = 0] = (stderr.split("\n").at(-1) ?? "")
    .split(" ")
    .map((field) => Number(field.replace(",", ".")));
  return {
    seconds,
    cpuSeconds: user + system,
    peakMb: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024,
    stdout,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** One line of the benchmark's table. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  /** What was measured, for a reader who wants more than the ratio. */
  readonly detail: string;
  readonly atMost?: number;
  readonly atLeast?: number;
}
