import type { Step } from "../agents/trajectory.ts";
import type { Crate } from "../rust/crate.ts";
import { checkCrate } from "../rust/first-build.ts";
import type { Toolchain } from "../rust/toolchain.ts";
import { openWorkspace } from "../rust/workspace.ts";
import type { Backend } from "../sandbox/sandbox.ts";
import { tryOnce } from "./attempt.ts";
import type { Field } from "./entrants.ts";
import type { Attempter, Listener } from "./schedule.ts";
import type { RunStore } from "./store.ts";

export interface Machine {
  readonly backend: Backend;
  readonly toolchain: Toolchain;
  /** Whether a sample is known to build, so that it needs no check. */
  builds(crate: Crate): boolean;
}

function firstError(errors: string): string {
  const lines = errors.split("\n").filter((line) => line.trim());
  return (lines.find((line) => line.startsWith("error")) ?? lines[0] ?? "cargo check failed").slice(0, 300);
}

/** Makes attempts in this process. `machine` is absent when the agents only read. */
export function localAttempter(
  store: RunStore,
  field: Field,
  machine: Machine | undefined,
  listener: Listener,
): Attempter {
  const { prompt, protocol, limits } = store.header.settings;
  const buildErrors = new Map<string, Promise<string | undefined>>();

  return async (key, signal) => {
    const dataset = store.split(key.split);
    const sample = dataset.samples.find(({ id }) => id === key.sample);
    if (!sample) throw new Error(`${key.sample} is not in the ${key.split} split`);
    const crate = await dataset.load(sample);
    let buildError: string | undefined;

    const checkOnce = (on: Machine) => {
      const place = `${key.split}/${key.sample}`;
      const check =
        buildErrors.get(place) ??
        checkCrate(crate, on).then(({ builds, errors }) => (builds ? undefined : firstError(errors)));
      buildErrors.set(place, check);
      check.catch(() => buildErrors.delete(place));
      return check;
    };
    const openSandbox = async () => {
      if (!machine) throw new Error(`${key.agent} asked for a sandbox although it only reads`);
      if (!machine.builds(crate)) buildError = await checkOnce(machine);
      return openWorkspace(crate, { ...machine, limits });
    };
    const onStep = (step: Step) => listener({ kind: "step", key, step });
    const tried = await tryOnce(field.agentOf(key), crate, {
      prompt,
      protocol,
      limits,
      signal,
      openSandbox,
      onStep,
    });
    return { ...tried, buildError };
  };
}
