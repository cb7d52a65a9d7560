import { realpathSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MissingToolError } from "../../platform/errors.ts";
import type { Files } from "../../platform/files.ts";
import { findProgram } from "../../platform/system-packages.ts";
import type { Mount, Sandbox } from "../../sandbox/sandbox.ts";
import { type Ending, FatalAgentError, type Stop, type Task } from "../agent.ts";
import { asFile } from "../findings.ts";
import { runShell, STOP_AT } from "../shell.ts";
import { answerOfReport, type Report } from "./report.ts";

const MAX_REPORT_BYTES = 32 * 2 ** 20;
const MAX_LOG_CHARACTERS = 2 ** 20;

/** What the loader, cargo or rustc says when it is the installation that is broken, and not the sample. */
const CANNOT_START =
  /error while loading shared libraries|symbol lookup error|^error: no such command|only accepted on the nightly compiler/m;

/** An analyser that is installed on the host. */
export interface Tool {
  readonly name: string;
  /** How to get it. */
  readonly remedy: string;
  readonly programs: readonly string[];
  /** What else it needs, by real path. */
  readonly folders?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export function requireProgram(program: string, remedy: string): string {
  const found = findProgram(program);
  if (!found) throw new MissingToolError(`${program} is not on the PATH. ${remedy}`);
  return realpathSync(found);
}

/** Each at its own path, so that the tool's links hold. What is under /usr is in view already. */
export function mountsOf({ programs, folders = [] }: Tool): Mount[] {
  return [...new Set([...programs, ...folders])]
    .filter((source) => !/^\/usr\/(local\/)?(bin|lib)\//.test(source))
    .map((source) => ({ source, target: source }));
}

export interface Output {
  /** Both streams, without colours. */
  readonly text: string;
  readonly exitCode: number;
  /** Why it is not whole, if it is not. */
  readonly cutShort?: string;
  readonly stop?: Stop;
}

export async function runTool(
  tool: Tool,
  command: string,
  task: Task,
  sandbox: Sandbox,
  timeoutMs: number,
): Promise<Output> {
  const env = {
    ...tool.env,
    MIZAN_TOOL_PATH: tool.programs.map((program) => path.dirname(program)).join(":"),
  };
  const options = { timeoutMs, maxOutputBytes: MAX_REPORT_BYTES, env, signal: task.signal };
  const { step, stoppedBy } = await runShell(sandbox, `PATH="$PATH:$MIZAN_TOOL_PATH"; ${command}`, options);
  const text = stripVTControlCharacters(step.output);
  task.record({ ...step, command, output: text.slice(-MAX_LOG_CHARACTERS) });
  const { exitCode = 1 } = step;
  if (exitCode !== 0 && !stoppedBy && CANNOT_START.test(text)) {
    throw new FatalAgentError(
      `${tool.name} does not start in the sandbox:\n${text.slice(-600)}\n${tool.remedy}`,
      3,
    );
  }
  const isTruncated = /^\[output truncated to/m.test(text.slice(-200));
  const cutShort = stoppedBy
    ? `${tool.name} was stopped`
    : isTruncated
      ? `${tool.name} wrote too much`
      : undefined;
  return { text, exitCode, cutShort, stop: stoppedBy && STOP_AT[stoppedBy] };
}

export function firstError({ text, exitCode }: Output): string {
  return /^error.*/m.exec(text)?.[0].slice(0, 200) ?? `exit code ${exitCode}`;
}

export function endingOf(report: Report, files: Files, stop: Stop | undefined): Ending {
  const answer = answerOfReport(report, files);
  return { answer: answer ? asFile(answer) : { kind: "missing" }, stop, detail: report.shortfall };
}
