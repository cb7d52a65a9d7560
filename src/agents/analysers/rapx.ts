import type { Agent } from "../agent.ts";
import { type Alarm, fromSample, type Report, type Scene } from "./report.ts";
import { endingOf, firstError, mountsOf, type Output, requireProgram, runTool } from "./tool.ts";

const REMEDY = [
  "RAPx is built with, and runs on, one nightly toolchain. To install it, run:",
  "  rustup toolchain install nightly --component rustc-dev,rust-src,llvm-tools-preview",
  "  cargo +nightly install rapx",
  "Then add --toolchain nightly.",
].join("\n");

/** RAPx links to the compiler's library, which rustup would put on this path. */
const COMMAND = 'LD_LIBRARY_PATH="$(rustc --print sysroot)/lib" cargo rapx check -f -m';

const WEAKNESSES: Readonly<Record<string, string>> = {
  "Double free": "CWE-415",
  "Use-after-free": "CWE-416",
  "Dangling pointer": "CWE-416",
  "Memory Leak": "CWE-401",
};

const KINDS = Object.keys(WEAKNESSES).join("|");
/** Starts the log line that names a function, and each snippet after it. */
const HEADING = new RegExp(`^(?=(?:.*\\|: )?(?:warning: )?(?:${KINDS}) detected)`, "m");

function alarmOf(block: string, scene: Scene): Alarm[] {
  const rule = new RegExp(`^(?:.*\\|: )?(?:warning: )?(${KINDS}) detected`).exec(block)?.[1];
  if (!rule) return [];
  const [, label = "", ...labelled] =
    /\| +[-^|_ ]*([A-Z][\w /-]*) \(confidence \d+%\): Location in file (.+?) line (\d+)\./.exec(block) ?? [];
  // The snippet shows the whole function, so its own position is second best.
  const [file, line] = labelled.length > 0 ? labelled : (/--> (.+?):(\d+):\d+/.exec(block)?.slice(1) ?? []);
  const cwes = [rule, ...label.split(" / ")].flatMap((kind) => WEAKNESSES[kind] ?? []);
  return [{ rule, cwes, ...(file && { file: fromSample(scene, file), line: Number(line) }) }];
}

export function readRapx(output: Output, scene: Scene): Report {
  const { text, exitCode, cutShort } = output;
  const failure = exitCode === 0 ? undefined : `RAPx failed: ${firstError(output)}`;
  const idleness = /\|RAPx?\|/.test(text) ? undefined : "RAPx analysed nothing";
  return {
    alarms: text.split(HEADING).flatMap((block) => alarmOf(block, scene)),
    shortfall: cutShort ?? failure ?? idleness,
  };
}

export function rapxAgent(): Agent {
  const programs = ["cargo-rapx", "rapx"].map((program) => requireProgram(program, REMEDY));
  const rapx = { name: "RAPx", remedy: REMEDY, programs };
  return {
    async attempt(task) {
      const sandbox = await task.sandbox(mountsOf(rapx));
      const output = await runTool(rapx, COMMAND, task, sandbox, task.limits.attemptSeconds * 1000);
      return endingOf(
        readRapx(output, { files: task.files, folder: sandbox.folder }),
        task.files,
        output.stop,
      );
    },
  };
}
