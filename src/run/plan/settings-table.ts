// What each setting of a run takes part in. The refusal to resume, the default folder, what a queue's workers
// get and the notes of reports all follow from this table, and a setting that it lacks does not compile.
//
// For example, `--disk-limit` has the uses "resume", "folder" and "workers", and affects "sandboxed" rows. So
// another value gets another default folder and is refused in the old one, workers are told it, and a table
// notes it if two of its rows that had a sandbox differ in it.
import path from "node:path";
import { AGENT_NAMES, findAgentEntry } from "../../agents/index.ts";
import { nameOfEdition } from "../../dataset/index.ts";
import { type Price, SAMPLING_FLAGS } from "../../models/index.ts";
import { digestOfJson, sha256 } from "../../platform/index.ts";
import { type Entrant, type Settings, settingsSchema, toSlug } from "./settings.ts";

export interface SettingRule {
  readonly flag?: string;
  /**
   * - resume: a stored run with another value is refused. If it does not also name the folder, a change is
   *   refused by name, where a new folder would quietly pay again.
   * - folder: it is part of the default folder's name. A new setting must be undefined unless it is given, and
   *   the present ones must keep their order, or the same command would no longer find its run.
   * - workers: a queue's workers get it. They get nothing from which a sample might be guessed.
   */
  readonly uses: readonly ("resume" | "folder" | "workers")[];
  /**
   * The rows of a table whose attempts it can change.
   * - none: it only says which attempts there are, or what they are called.
   * - all: reports keep such rows apart, or have a note of their own for it.
   * - prompted, timed, sandboxed: the rows of agents that get a prompt, a time limit or a sandbox.
   * - a function gives what it means to one entrant, which is another entrant in a run where that differs.
   */
  readonly affects:
    | "none"
    | "all"
    | "prompted"
    | "timed"
    | "sandboxed"
    | ((settings: Settings, entrant: Entrant) => unknown);
  /** It says which attempts there are, so another value grows a stored run and is not refused. */
  readonly selects?: true;
  /** Its values, by the names that users know. By default that is the stored value under `flag`. */
  show?(settings: Settings): Record<string, unknown>;
}

type SettingKey =
  | Exclude<keyof Settings, "filters" | "limits">
  | `filters.${keyof Settings["filters"]}`
  | `limits.${keyof Settings["limits"]}`
  | "models.price";

export const CATALOG_SETTING = "the catalog";
export const nameVersionSetting = (agent: string) => `the version of ${agent}`;

const MODEL_FLAGS: Record<Exclude<keyof Settings["models"][string], "price">, string> = {
  base_url: "--base-url",
  ...SAMPLING_FLAGS,
};

/** The order within a list means nothing. */
const formatSet = (values: readonly (string | null)[] = []) =>
  [...new Set(values.filter(Boolean))].sort().join(", ");

const formatPrice = (price: Price) =>
  Object.entries(price)
    .map((rate) => rate.join("="))
    .sort()
    .join();

const shorten = (digest: string) => digest.slice(0, 16);

function showEach<T>(table: Record<string, T>, show: (name: string, value: T) => [string, unknown][]) {
  const names = Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(names.flatMap(([name, value]) => show(name, value)));
}

function showCatalog({ catalog, filters: { suite } }: Settings) {
  if (!catalog) return {};
  // A frozen suite is the same in every catalog that has its version.
  const frozen = suite && catalog.suites[suite];
  return {
    [CATALOG_SETTING]: nameOfEdition({ ...catalog, ...(frozen && { ...frozen, name: `${suite} suite` }) }),
  };
}

const EVERY_USE = ["resume", "folder", "workers"] as const;
const SELECTS = { uses: ["resume", "folder"], affects: "none", selects: true } as const;
const RECORDED = { uses: [], affects: "none" } as const;

const SETTINGS = {
  dataset: { uses: ["folder"], affects: "none" },
  prompt_name: { uses: ["folder"], affects: "none" },
  task: { flag: "--task", uses: EVERY_USE, affects: "all" },
  // A job carries its own hint.
  hint: { flag: "--hint", uses: ["resume", "folder"], affects: "all" },
  left_out: RECORDED,
  entrants: {
    uses: EVERY_USE,
    affects: "none",
    selects: true,
    show: ({ entrants }) => ({
      "--agent": formatSet(entrants.map(({ agent }) => agent)),
      "--model": formatSet(entrants.map(({ model }) => model)),
    }),
  },
  models: {
    uses: EVERY_USE,
    affects: ({ models }, { model }) => ({ ...models[model ?? ""], price: undefined }),
    show: ({ models }) =>
      showEach(models, (model, own: Record<string, unknown>) =>
        Object.entries(MODEL_FLAGS).map(([key, flag]) => [`${flag} of ${model}`, own[key]]),
      ),
  },
  mounts: { flag: "--mount", uses: EVERY_USE, affects: "sandboxed" },
  command: {
    flag: "--command",
    uses: EVERY_USE,
    affects: ({ command }, { agent }) => agent === "command" && command,
  },
  proofs: {
    uses: EVERY_USE,
    affects: ({ proofs }, { agent }) => agent === "kani" && proofs,
    show: ({ proofs }) => ({ "--harness": proofs && shorten(digestOfJson(proofs)) }),
  },
  knows: {
    uses: ["resume", "folder"],
    affects: ({ knows }, { agent }) => takesKnows(agent) && knows,
    show: ({ knows }) => ({ "--knows": knows && formatSet(knows) }),
  },
  protocol: { flag: "--protocol", uses: EVERY_USE, affects: "all" },
  splits: { flag: "--split", ...SELECTS },
  own_splits: {
    uses: ["resume", "folder"],
    affects: "all",
    show: ({ own_splits = {} }) =>
      showEach(own_splits, (split, { mutations, plugins }) => [
        [`the mutations of ${split}`, mutations.join()],
        [`the plugins of ${split}`, plugins && shorten(plugins)],
      ]),
  },
  epochs: { flag: "--epochs", ...SELECTS },
  seed: { flag: "--seed", uses: ["resume", "folder"], affects: "all" },
  fresh_seed: { flag: "--fresh-seed", uses: ["resume", "folder"], affects: "all" },
  "filters.suite": { flag: "--suite", ...SELECTS },
  "filters.partition": { flag: "--partition", ...SELECTS },
  "filters.levels": { ...SELECTS, show: ({ filters }) => ({ "--level": formatSet(filters.levels) }) },
  "filters.cases": { ...SELECTS, show: ({ filters }) => ({ "--vuln-ids": formatSet(filters.cases) }) },
  "filters.samples": {
    ...SELECTS,
    show: ({ filters: { samples } }) => ({ "--sample-ids": samples && formatSet(samples) }),
  },
  "filters.year": { flag: "--year", ...SELECTS },
  "filters.cwes": { ...SELECTS, show: ({ filters }) => ({ "--cwe-types": formatSet(filters.cwes) }) },
  "filters.since": { flag: "--since", ...SELECTS },
  "filters.witnessed": {
    ...SELECTS,
    show: ({ filters }) => ({ "--witnessed": filters.witnessed || undefined }),
  },
  "filters.limit": { flag: "--limit", ...SELECTS },
  // The dataset's digest notices what these two select.
  "filters.vulnerableOnly": RECORDED,
  "filters.seed": RECORDED,
  "limits.messages": { flag: "--message-limit", uses: EVERY_USE, affects: "prompted" },
  "limits.attemptSeconds": { flag: "--time-limit", uses: EVERY_USE, affects: "timed" },
  "limits.commandSeconds": { flag: "--command-timeout", uses: EVERY_USE, affects: "sandboxed" },
  "limits.memoryMb": { flag: "--memory-limit", uses: EVERY_USE, affects: "sandboxed" },
  "limits.processes": { flag: "--process-limit", uses: EVERY_USE, affects: "sandboxed" },
  "limits.diskMb": { flag: "--disk-limit", uses: EVERY_USE, affects: "sandboxed" },
  sandbox: { flag: "--sandbox", uses: EVERY_USE, affects: "sandboxed" },
  catalog: { uses: ["resume"], affects: "all", show: showCatalog },
  // A stored run holds a dataset to these for each selection apart, in store/selections.ts.
  dataset_digest: {
    uses: ["resume"],
    affects: "none",
    show: ({ dataset_digest }) => ({ "the dataset's sources and labels": shorten(dataset_digest) }),
  },
  labels_digest: {
    uses: ["resume"],
    affects: "none",
    show: ({ labels_digest: digest }) =>
      digest ? { "the dataset's spans, crates and dates": shorten(digest) } : {},
  },
  dataset_mutations: RECORDED,
  prompt: {
    flag: "--prompt",
    uses: ["resume", "workers"],
    affects: "prompted",
    show: ({ prompt }) => ({ "the prompt": shorten(sha256(prompt)) }),
  },
  toolchain: { flag: "--toolchain", uses: ["resume"], affects: "sandboxed" },
  cargo_switches: {
    flag: "CARGO_UNSTABLE_*",
    uses: ["resume"],
    affects: "sandboxed",
    show: ({ cargo_switches }) => (cargo_switches ? { "CARGO_UNSTABLE_*": formatSet(cargo_switches) } : {}),
  },
  "models.price": {
    uses: ["resume", "workers"],
    affects: "none",
    show: ({ models }) =>
      showEach(models, (model, { price }) => [[`--price of ${model}`, price && formatPrice(price)]]),
  },
  plugins: {
    uses: ["resume", "workers"],
    affects: ({ plugins }, { agent }) => plugins[agent],
    show: ({ plugins }) =>
      showEach(plugins, (agent, digest) => [[`the plugin of ${agent}`, shorten(digest)]]),
  },
  plugin_variants: {
    uses: ["resume", "workers"],
    affects: ({ plugin_variants: all }, { agent }) => [
      all?.[agent]?.version ?? "",
      all?.[agent]?.imports ?? "",
    ],
    show: ({ plugins, plugin_variants: all }) => ({
      ...showEach(plugins, (agent) => [[nameVersionSetting(agent), all?.[agent]?.version]]),
      ...showEach(all ?? {}, (agent, { imports }) => [
        [`what the plugin of ${agent} imports`, shorten(imports)],
      ]),
    }),
  },
} as const satisfies Record<SettingKey, SettingRule>;

/** Each setting's rule, with its stored value and the values that users are shown. */
export function listSettings(settings: Settings) {
  return Object.entries<SettingRule>(SETTINGS).map(([key, rule]) => {
    const value = key.split(".").reduce<unknown>((parent, name) => Object(parent)[name], settings);
    const shown = rule.show?.(settings) ?? {
      [rule.flag ?? key]: Array.isArray(value) ? formatSet(value) : value,
    };
    return { ...rule, key, value, shown };
  });
}

export const onlyReads = ({ agent }: Entrant) =>
  AGENT_NAMES.some((name) => name === agent && findAgentEntry(name).access === "reads");

export const takesKnows = (agent: string) =>
  AGENT_NAMES.some((name) => name === agent && findAgentEntry(name).remembers);

/** The values of `affects` that apply to an entrant, of the three that do not apply to all. */
export function listEffects({ plugins, sandbox }: Settings, entrant: Entrant): SettingRule["affects"][] {
  const isOwnCode = entrant.agent === "command" || Object.hasOwn(plugins, entrant.agent);
  const hasSandbox = sandbox !== null && !onlyReads(entrant);
  const isPrompted = entrant.model !== null || isOwnCode;
  const kinds = [
    isPrompted && "prompted",
    (isPrompted || hasSandbox) && "timed",
    hasSandbox && "sandboxed",
  ] as const;
  return kinds.filter((kind) => kind !== false);
}

function showSettings(settings: Settings, isWanted: (rule: SettingRule) => boolean): Record<string, unknown> {
  const wanted = listSettings(settings).filter((rule) => rule.uses.includes("resume") && isWanted(rule));
  return Object.fromEntries(wanted.flatMap(({ shown }) => Object.entries(shown)));
}

export interface SettingChange {
  /** A flag, or a few words for a setting that has none. */
  readonly name: string;
  readonly was: string;
  readonly now: string;
}

/** What only one side shows is not compared, so a run from before a setting was recorded still resumes. */
export function diffSettings(
  stored: Settings,
  wanted: Settings,
  isWanted: (rule: SettingRule) => boolean = () => true,
): SettingChange[] {
  return diffShown(showSettings(stored, isWanted), showSettings(wanted, isWanted));
}

export function diffShown(before: Record<string, unknown>, now: Record<string, unknown>): SettingChange[] {
  const format = (value: unknown) => String(value ?? "") || "not set";
  return Object.keys(before)
    .filter((name) => name in now && format(before[name]) !== format(now[name]))
    .map((name) => ({ name, was: format(before[name]), now: format(now[name]) }));
}

export const RUNS_FOLDER = "runs";

/** The same settings get the same folder, so that the same command resumes. */
export function nameDefaultFolder(settings: Settings): string {
  const [first = "run"] = settings.entrants.map(({ agent, model }) => model ?? agent).sort();
  const uncompared = listSettings(settings).filter(
    ({ uses }) => uses.includes("folder") && !uses.includes("resume"),
  );
  const compared = showSettings(settings, ({ uses }) => uses.includes("folder"));
  return path.join(RUNS_FOLDER, toSlug(first, [...uncompared.map(({ value }) => value), compared]));
}

type SharedKey = {
  [Key in SettingKey]: "workers" extends (typeof SETTINGS)[Key]["uses"][number]
    ? Key extends `${infer Group}.${string}`
      ? Group
      : Key
    : never;
}[SettingKey];

/** A group such as `limits` goes to the workers only if all of its members may. */
function isShared(group: string): boolean {
  const members = Object.entries<SettingRule>(SETTINGS).filter(([key]) => key.split(".")[0] === group);
  return members.every(([, { uses }]) => uses.includes("workers"));
}

const sharedKeys = Object.keys(settingsSchema.shape).filter(isShared);

/** The settings that a queue's workers get. */
export const sharedSettingsSchema = settingsSchema.pick(
  Object.fromEntries(sharedKeys.map((key) => [key, true])) as Record<SharedKey, true>,
);
