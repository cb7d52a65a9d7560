import { MizanError } from "../platform/errors.ts";
import type { Files } from "../platform/files.ts";
import type { FileResult, Sandbox } from "../sandbox/sandbox.ts";
import type { Step } from "./trajectory.ts";

export interface AgentLimits {
  readonly messages: number;
  readonly attemptSeconds: number;
  readonly commandSeconds: number;
}

/** The paper's limits. */
export const DEFAULT_AGENT_LIMITS: AgentLimits = { messages: 100, attemptSeconds: 3600, commandSeconds: 300 };

/** All that an agent is given. It holds no label and no id. */
export interface Task {
  readonly prompt: string;
  readonly files: Files;
  readonly limits: AgentLimits;
  /** Fires when the run stops. The attempt then rejects, and is not recorded. */
  readonly signal: AbortSignal;
  /** The attempt's one sandbox, in the sample's folder. Opened on first use; the harness closes it. */
  sandbox(): Promise<Sandbox>;
  /** Adds to the trajectory, and to the progress that the user sees. */
  record(step: Step): void;
}

/** Why an agent stopped before it was done. */
export const STOPS = [
  "message-limit",
  "time-limit",
  "token-limit",
  "memory-limit",
  "process-limit",
  "disk-limit",
  "context-overflow",
  "refusal",
] as const;
export type Stop = (typeof STOPS)[number];

export interface Ending {
  /** `results.json`. What was written before a stop still counts. */
  readonly answer: FileResult;
  readonly stop?: Stop;
  readonly detail?: string;
}

export interface Agent {
  /** What it does with a sample: reads its text, compiles it, or runs commands of its own choice. */
  readonly access: "reads" | "compiles" | "runs";
  /** Rejects only for a fault of the harness or the provider, never for something the agent did. */
  attempt(task: Task): Promise<Ending>;
}

/** A fault that every other attempt would meet too, such as a bad key. It stops the run at once. */
export class FatalAgentError extends MizanError {
  constructor(
    message: string,
    readonly exitCode: 1 | 2 | 3,
  ) {
    super(message);
  }
}
