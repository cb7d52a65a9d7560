import type { Crate } from "../rust/crate.ts";
import { checkCrate } from "../rust/first-build.ts";
import type { Mount } from "../sandbox/sandbox.ts";
import { tryOnce } from "./attempt.ts";
import type { Field } from "./entrants.ts";
import { type Machine, openOn } from "./machine.ts";
import type { Attempter } from "./schedule.ts";
import type { RunStore } from "./store.ts";

function firstError(errors: string): string {
  const lines = errors.split("\n").filter((line) => line.trim());
  return (lines.find((line) => line.startsWith("error")) ?? lines[0] ?? "cargo check failed").slice(0, 300);
}

/** Makes attempts in this process. `machine` is absent when the agents only read. */
export function localAttempter(store: RunStore, field: Field, machine: Machine | undefined): Attempter {
  const { prompt, protocol, limits, mounts } = store.header.settings;
  const buildErrors = new Map<string, Promise<string | undefined>>();

  return async (key, oversight) => {
    const dataset = store.split(key.split);
    const sample = dataset.samples.find(({ id }) => id === key.sample);
    if (!sample) throw new Error(`${key.sample} is not in the ${key.split} split`);
    const crate = await dataset.load(sample);
    let buildError: string | undefined;

    const checkOnce = ({ backend, toolchain }: Machine) => {
      const place = `${key.split}/${key.sample}`;
      const check =
        buildErrors.get(place) ??
        checkCrate(crate, { backend, toolchain }).then(({ builds, errors }) =>
          builds ? undefined : firstError(errors),
        );
      buildErrors.set(place, check);
      check.catch(() => buildErrors.delete(place));
      return check;
    };
    const openSandbox = async (_: Crate, extraMounts?: readonly Mount[]) => {
      if (!machine) throw new Error(`${key.agent} asked for a sandbox although it only reads`);
      if (!machine.builds(crate)) buildError = await checkOnce(machine);
      return openOn(machine, crate, limits, extraMounts);
    };
    const tried = await tryOnce(field.agentOf(key), crate, {
      prompt,
      protocol,
      limits,
      mounts,
      openSandbox,
      ...oversight,
    });
    return { ...tried, buildError };
  };
}
