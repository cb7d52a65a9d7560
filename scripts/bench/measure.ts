import { fileURLToPath } from "node:url";
import { execa } from "execa";

const BIN = fileURLToPath(new URL("../../bin/mizan.js", import.meta.url));

/** The sandboxes' watcher outlives mizan, so `time` misses it. Its stat has its CPU time, in hundredths of a second. */
const REPORT_AT_EXIT = `import { existsSync, readFileSync } from "node:fs";
const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
process.on("exit", () => {
  const children = read("/proc/self/task/" + process.pid + "/children").match(/\\d+/g) ?? [];
  const times = children.flatMap((pid) => read("/proc/" + pid + "/stat").split(" ").slice(13, 15));
  console.error("outliving", times.reduce((sum, ticks) => sum + ticks / 100, 0));
  console.error("peak", process.resourceUsage().maxRSS);
});`;

export const MIZAN = [process.execPath, BIN];
/** The same, but it reports its peak memory and its watcher's CPU time. */
export const WATCHED_MIZAN = [
  process.execPath,
  "--import",
  `data:text/javascript,${encodeURIComponent(REPORT_AT_EXIT)}`,
  BIN,
];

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
    cpuSeconds: user + system + Number(/^outliving (.+)$/m.exec(stderr)?.[1] ?? 0),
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
