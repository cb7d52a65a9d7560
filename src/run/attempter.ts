import type { Crate } from "../rust/crate.ts";
import { checkCrate } from "../rust/first-build.ts";
import type { Mount } from "../sandbox/sandbox.ts";
import { type Oversight, tryOnce } from "./attempt.ts";
import type { Field } from "./entrants.ts";
import { type Machine, openOn } from "./machine.ts";
import type { Attempter } from "./schedule.ts";
import type { Entrant, Settings } from "./settings.ts";
import type { RunStore } from "./store.ts";

function firstError(errors: string): string {
  const lines = errors.split("\n").filter((line) => line.trim());
  return (lines.find((line) => line.startsWith("error")) ?? lines[0] ?? "cargo check failed").slice(0, 300);
}

/** `place` is any name for the crate, under which its build is checked only once. */
export type CrateAttempter = (
  entrant: Entrant,
  crate: Crate,
  place: string,
  oversight: Oversight,
) => ReturnType<Attempter>;

/** Makes attempts in this process. `machine` is absent when the agents only read. */
export function crateAttempter(
  { prompt, protocol, limits, mounts }: Pick<Settings, "prompt" | "protocol" | "limits" | "mounts">,
  field: Field,
  machine: Machine | undefined,
): CrateAttempter {
  const buildErrors = new Map<string, Promise<string | undefined>>();

  return async (entrant, crate, place, oversight) => {
    let buildError: string | undefined;

    const checkOnce = ({ backend, toolchain }: Machine) => {
      const check =
        buildErrors.get(place) ??
        checkCrate(crate, { backend, toolchain, signal: oversight.signal }).then(({ builds, errors }) =>
          builds ? undefined : firstError(errors),
        );
      buildErrors.set(place, check);
      check.catch(() => buildErrors.delete(place));
      return check;
    };
    const openSandbox = async (_: Crate, extraMounts?: readonly Mount[]) => {
      if (!machine) throw new Error(`${entrant.agent} asked for a sandbox although it only reads`);
      if (!machine.builds(crate)) buildError = await checkOnce(machine);
      return openOn(machine, crate, limits, extraMounts);
    };
    const tried = await tryOnce(field.agentOf(entrant), crate, {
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

export function localAttempter(store: RunStore, field: Field, machine: Machine | undefined): Attempter {
  const attempt = crateAttempter(store.header.settings, field, machine);
  return async (key, oversight) =>
    attempt(key, await store.crateOf(key), `${key.split}/${key.sample}`, oversight);
}
