// One attempt whose loop is the caller's, as in training: the prompt and sandbox of a run, and then its reward.
import { DEFAULT_AGENT_LIMITS } from "../../agents/index.ts";
import {
  conceal,
  type Dataset,
  type LoadedSample,
  listSampleCases,
  withoutPlantingSeed,
} from "../../dataset/index.ts";
import type { Files } from "../../platform/index.ts";
import { chooseToolchain } from "../../rust/index.ts";
import {
  chooseBackend,
  DEFAULT_SANDBOX_LIMITS,
  type Sandbox,
  type SandboxLimits,
} from "../../sandbox/index.ts";
import { type AnyTask, findPrompt, withHint, writeHint } from "../../tasks/index.ts";
import { findTaskSample, type GradedAnswer, gradeFile } from "../grading/reward.ts";
import type { AnswersOptions } from "../grading/submissions.ts";
import { openTaskSandbox } from "../plan/machine.ts";
import { requireBlindMutations } from "../plan/plan.ts";

/** The sample to open, and what is asked about it. */
export interface SampleOptions extends AnswersOptions {
  readonly dataset: Dataset;
  /** A sample's id. */
  readonly sample: string;
  /** The name of one of the task's prompts, or a file. */
  readonly prompt?: string;
  /** For `reproduce`: `function` names the faulty function in the prompt. */
  readonly hint?: string;
  readonly limits?: Partial<SandboxLimits>;
}

/** A sample as an agent meets it. It holds no label and no id. */
export interface OpenedSample {
  readonly prompt: string;
  /** The sample's crate. */
  readonly files: Files;
  /** It starts in the sample's folder. Unless you say otherwise, a command has 300 seconds, as in a run. */
  readonly sandbox: Sandbox;
  /** Grades the task's file as it now lies in the sandbox, against the sample as it was given. */
  grade(): Promise<GradedAnswer>;
  close(): Promise<void>;
}

export interface ShownSample extends LoadedSample {
  readonly task: AnyTask;
  readonly prompt: string;
  /** This sample alone. Concealing moves lines, so a submission is graded against this dataset. */
  readonly dataset: Dataset;
}

/** What `blind` shows of one sample. */
export async function showSample(options: SampleOptions): Promise<ShownSample> {
  const { dataset, hint } = options;
  const { task, sample: stored } = findTaskSample(options);
  requireBlindMutations(dataset);
  const { sample, crate } = conceal({ sample: stored, crate: await dataset.load(stored) });
  return {
    task,
    sample,
    crate,
    prompt: withHint(findPrompt(options.prompt, task).text, hint && writeHint(task, hint, sample)),
    dataset: {
      ...withoutPlantingSeed(dataset),
      folder: undefined,
      cases: new Map(listSampleCases(dataset, sample).map((one) => [one.id, one])),
      samples: [sample],
      load: async () => crate,
    },
  };
}

/** Opens one sample's sandbox and gives its prompt, as a run under `blind` would. Close it when you are done. */
export async function openSample(options: SampleOptions): Promise<OpenedSample> {
  const { task, dataset, crate, prompt } = await showSample(options);
  const { file } = task.submission;
  const backend = await chooseBackend(options.sandbox, { mayGoWithout: false });
  const machine = { backend, toolchain: await chooseToolchain(options), mounts: [] };
  const sandbox = await openTaskSandbox(task, machine, crate, {
    ...DEFAULT_SANDBOX_LIMITS,
    ...options.limits,
  });
  const run: Sandbox["run"] = (script, own = {}) => {
    const { timeoutMs = DEFAULT_AGENT_LIMITS.commandSeconds * 1000, signal = options.signal } = own;
    return sandbox.run(script, { ...own, timeoutMs, signal });
  };
  try {
    // An answer that came with the sample would be graded as the agent's.
    if (crate.files.has(file)) await run(`rm ${file}`);
  } catch (error) {
    await sandbox.close();
    throw error;
  }
  return {
    prompt,
    files: crate.files,
    sandbox: { ...sandbox, run },
    grade: () => gradeFile({ ...options, dataset }, (name, maxBytes) => sandbox.read(name, maxBytes)),
    close: () => sandbox.close(),
  };
}
