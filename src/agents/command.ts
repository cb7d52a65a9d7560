import path from "node:path";
import type { Agent } from "./agent.ts";
import { answerFrom, runShell, STOP_AT } from "./shell.ts";

/** Beside the sample's folder, where a tool that reads the whole crate does not meet it. */
const PROMPT_FILE = "../prompt.txt";

/** The output is all the trajectory that a command has, and no model's context must hold it. */
const MAX_LOG_BYTES = 2 ** 20;

/** The user's own shell command, run once. */
export function commandAgent(command: string): Agent {
  return {
    access: "runs",
    attempt: (task) =>
      answerFrom(task, async (sandbox) => {
        await sandbox.write(new Map([[PROMPT_FILE, Buffer.from(task.prompt)]]));
        task.record({ kind: "prompt", role: "user", text: task.prompt });
        const { step, stoppedBy } = await runShell(sandbox, command, {
          timeoutMs: task.limits.attemptSeconds * 1000,
          maxOutputBytes: MAX_LOG_BYTES,
          env: { MIZAN_PROMPT_FILE: path.posix.join(sandbox.folder, PROMPT_FILE) },
          signal: task.signal,
        });
        task.record(step);
        if (stoppedBy) return { stop: STOP_AT[stoppedBy] };
        if (step.exitCode === 0) return {};
        const lastWords = step.output.split("\n").at(-2)?.slice(0, 200);
        return { detail: `the command exited with ${step.exitCode}${lastWords ? `: ${lastWords}` : ""}` };
      }),
  };
}
