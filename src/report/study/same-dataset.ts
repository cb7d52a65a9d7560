import {
  anchorLabels,
  type FunctionLabel,
  hasSource,
  isPlanted,
  type LineLabel,
  listAcceptedFacts,
  listSampleCases,
  normalCwe,
  type Sample,
  trueAnswer,
} from "../../dataset/index.ts";
import { digestOfJson, type Files, groupBy } from "../../platform/index.ts";
import { isForeignLog, type RunStore } from "../../run/index.ts";
import { digestOfCrate } from "../../rust/index.ts";

/** What a run's folder tells of the dataset behind it. A filter changes its digest, so that is not enough. */
export interface Fingerprint {
  readonly name: string;
  readonly version: string;
  readonly planted: boolean;
  /** Null for another tool's log, which has only the digest of the split that it showed, and for a run of parts. */
  readonly digest: string | null;
  /** Undefined in a run of the first release. */
  readonly labelsDigest: string | undefined;
  readonly mutations: string;
  readonly showsVanilla: boolean;
  readonly leftOut: readonly string[];
  /** For each sample, a digest of each thing that the run knows about it. */
  readonly samples: ReadonlyMap<string, Readonly<Record<string, string>>>;
}

/** A dataset without spans gets the ones that scoring would give it. */
function listSpans(sample: Sample, files: Files): unknown {
  const { functions, lines } = anchorLabels(sample, files);
  // Labels that share an id count once, whatever that id is.
  const spansOfEach = (labels: readonly (FunctionLabel | LineLabel)[]) =>
    [...groupBy(labels, ({ id }) => [id]).values()].map((same) =>
      same.map(({ file, spans }) => `${file} ${spans}`).sort(),
    );
  return [spansOfEach(functions).sort(), spansOfEach(lines).sort()];
}

/** A run that `isAlone` is compared with none, so its samples are not read. */
export async function computeFingerprint(store: RunStore, isAlone = false): Promise<Fingerprint> {
  const { splits, protocol, dataset_mutations, dataset_digest, labels_digest } = store.header.settings;
  const isForeign = isForeignLog(store.header.settings);
  const isVanilla = splits.includes("vanilla");
  const dataset = store.split(isVanilla ? "vanilla" : (splits[0] ?? "vanilla"));
  const samples = new Map<string, Record<string, string>>();
  for (const sample of isAlone ? [] : dataset.samples) {
    const { cases, level, vulnerable, cwes, lines } = sample;
    const known: Record<string, unknown> = {
      "cases or verdict": [cases.toSorted(), level, vulnerable, listSampleCases(dataset, sample)[0]?.crate],
      CWEs: cwes.map(normalCwe).sort(),
    };
    // A label keeps its id through our mutations, but not through another tool's.
    if (dataset_mutations.length === 0 && !isForeign)
      known["labelled lines"] = [...new Set(lines.map(({ id }) => id))].sort();
    if (isVanilla) known[`labels as ${protocol} shows them`] = trueAnswer(sample);
    if (isVanilla && !isForeign) known["accepted lines, items or CWEs"] = listAcceptedFacts(sample);
    if (isVanilla && hasSource(dataset)) {
      const crate = await dataset.load(sample);
      known[`source as ${protocol} shows it`] = digestOfCrate(crate);
      if (!isForeign) known[`labels' spans as ${protocol} shows them`] = listSpans(sample, crate.files);
    }
    samples.set(
      sample.id,
      Object.fromEntries(Object.entries(known).map(([what, value]) => [what, digestOfJson(value)])),
    );
  }
  return {
    name: String(dataset.information.benchmark_name || "unnamed dataset"),
    version: String(dataset.information.dataset_version ?? ""),
    planted: isPlanted(dataset),
    digest: isForeign ? null : dataset_digest || null,
    labelsDigest: labels_digest,
    // The mutations of another tool's log are its split.
    mutations: isForeign && !isVanilla ? "" : dataset_mutations.join(", "),
    showsVanilla: isVanilla,
    leftOut: Object.keys(store.header.not_mutated),
    samples,
  };
}

const selection = ({ samples, leftOut }: Fingerprint) => [...new Set([...samples.keys(), ...leftOut])].join();

/** Why two runs are not of one dataset. Different selections from one dataset are no reason. */
export function datasetDifference(a: Fingerprint, b: Fingerprint): string | undefined {
  if (a.planted !== b.planted) return "one has planted bugs and the other real ones";
  const hasSameLabels = (a.labelsDigest ?? b.labelsDigest) === (b.labelsDigest ?? a.labelsDigest);
  if (a.digest !== null && a.digest === b.digest && hasSameLabels) return undefined;
  if (a.name !== b.name) return `one is "${a.name}" and the other "${b.name}"`;
  if (a.mutations !== b.mutations) {
    return `before its run, one had been mutated by ${a.mutations || "nothing"} and the other by ${b.mutations || "nothing"}`;
  }
  const differing = [...a.samples].flatMap(([id, own]) => {
    const other = b.samples.get(id) ?? {};
    const what = Object.keys(own).find((key) => key in other && other[key] !== own[key]);
    return what ? `${id} differs in its ${what}` : [];
  });
  const versions = a.version === b.version ? "" : ` (versions ${a.version} and ${b.version})`;
  if (differing.length > 0)
    return `${differing[0]}${differing.length > 1 ? `, and ${differing.length - 1} more samples differ` : ""}${versions}`;
  // Without vanilla on both sides, only the digest of the whole shows that a source differs.
  if (a.showsVanilla && b.showsVanilla) return undefined;
  const isSameSelection = a.digest !== null && b.digest !== null && selection(a) === selection(b);
  return isSameSelection ? `the same samples have other sources or labels${versions}` : undefined;
}

/** A name for each run's dataset. Runs get the same one if none of them contradicts another. */
export function nameDatasets(prints: readonly Fingerprint[]): string[] {
  const datasets: Fingerprint[][] = [];
  for (const print of prints) {
    const known = datasets.find((members) => members.every((member) => !datasetDifference(member, print)));
    if (known) known.push(print);
    else datasets.push([print]);
  }
  const plain = datasets.map((members) => {
    const versions = [...new Set(members.map(({ version }) => version))].filter(Boolean).join(" and ");
    const { name, planted, mutations } = members[0] as Fingerprint;
    const marks = [planted && !name.includes("planted") && "planted", mutations && "mutated beforehand"];
    return [`${name} ${versions}`.trim(), ...marks].filter(Boolean).join(", ");
  });
  return prints.map((print) => {
    const at = datasets.findIndex((members) => members.includes(print));
    return plain.filter((name) => name === plain[at]).length > 1 ? `${plain[at]} #${at + 1}` : `${plain[at]}`;
  });
}
