/** Brings the scripts of judge/ into a sandbox. They do all the work on one side. */
import { chmodSync } from "node:fs";
import path from "node:path";
import {
  cachedFolder,
  digestOfFiles,
  type Files,
  locateInPackage,
  memoize,
  readFiles,
  shellWord,
  writeFiles,
} from "../../platform/index.ts";
import {
  CRATE_FOLDER,
  type Crate,
  MANIFEST,
  openWorkspace,
  standalone,
  TOOLS_FOLDER,
  type Toolchain,
  treeForCargo,
  type WorkspaceOptions,
  withResolvedLock,
} from "../../rust/index.ts";
import { DEFAULT_SANDBOX_LIMITS, KILLED, type Mount, type Sandbox, WORK } from "../../sandbox/index.ts";
import { hasMiri, MIRI, miriMount, REPORTED } from "../run/oracles.ts";
import { LIMITS, MAX_WITNESS_BYTES, NATIVE_CHECKERS, TRY_COMMAND } from "./rules.ts";

export interface WitnessJudgeOptions extends WorkspaceOptions {
  readonly signal?: AbortSignal;
}

/** `OUT_OF_CPU` is that of SIGXCPU. */
export const EXIT_CODES = { BREAKS_RULE: 90, TOO_SLOW: 91, REPORTED, KILLED, OUT_OF_CPU: 152 } as const;

/** A run's own limits are for its agents. A verdict must not depend on them. */
export const JUDGE_SANDBOX_LIMITS = { ...DEFAULT_SANDBOX_LIMITS, memoryMb: LIMITS.MEMORY_MB };

const readKit = memoize((): Files => {
  const variables = { ...LIMITS, ...EXIT_CODES, MAX_WITNESS_BYTES, WORK, CRATE_FOLDER, TOOLS_FOLDER };
  const lines = Object.entries({
    ...variables,
    MIRI_SCRIPT: shellWord(MIRI.script("mizan_witness.rs", ["$MIRI_RUSTFLAGS"])),
    CHECKERS: `(${NATIVE_CHECKERS.join(" ")})`,
  });
  return new Map(readFiles(locateInPackage("judge"))).set(
    "limits.sh",
    Buffer.from(lines.map(([name, value]) => `${name}=${value}\n`).join("")),
  );
});

/** The cache's own key covers only src/. */
export const digestOfKit = memoize(() => digestOfFiles(readKit()));

export async function kitMount(extra: Files = new Map()): Promise<Mount> {
  const source = await cachedFolder("judge-kits", [digestOfKit(), digestOfFiles(extra)], async (draft) => {
    writeFiles(draft, new Map([...readKit(), ...extra]));
    for (const program of [TRY_COMMAND, "rustc-wrapper"]) chmodSync(path.join(draft, program), 0o755);
  });
  return { source, target: TOOLS_FOLDER };
}

export const findMiriMounts = memoize(async (toolchain: Toolchain) =>
  hasMiri(toolchain) ? [await miriMount(toolchain)] : [],
);

/** Puts `try-witness` on the PATH of the sample's workspace, with a copy of the sample that cannot be edited. */
export async function tryWitnessMounts(sample: Crate, toolchain: Toolchain): Promise<Mount[]> {
  const tree = treeForCargo(await withResolvedLock(sample, toolchain));
  const original = new Map([...tree].map(([file, content]) => [`original/${file}`, content]));
  return [await kitMount(original), ...(await findMiriMounts(toolchain))];
}

/** A script that can call the functions of judge/steps.sh. */
export const withSteps = (script: string) => `source steps.sh || exit\n${script}`;

export function toCrate(library: string): Crate {
  const manifest = '[package]\nname = "trial"\nversion = "0.0.0"\nedition = "2021"\n';
  return standalone(
    new Map([
      [MANIFEST, Buffer.from(manifest)],
      ["src/lib.rs", Buffer.from(library)],
    ]),
  );
}

/** A new sandbox with the toolchain, the kit and `mounts`, and nothing of either side. */
export async function openBareSandbox(
  { backend, toolchain }: WorkspaceOptions,
  mounts: readonly Mount[] = [],
): Promise<Sandbox> {
  return openWorkspace(toCrate(""), {
    backend,
    toolchain,
    limits: JUDGE_SANDBOX_LIMITS,
    mounts: [await kitMount(), ...mounts],
  });
}
