// A planted dataset of any size that takes no compiler. Its crates are tiny, and its witnesses prove nothing.
import { anchorLabels } from "../../src/dataset/labels/labels.ts";
import { createPlantedCase, describePlanting, namePlantedSample } from "../../src/dataset/planted.ts";
import type { Case, Dataset, Sample } from "../../src/dataset/sample.ts";
import { loadEach, writeFolder } from "../../src/dataset/storage/folder.ts";
import { sha256 } from "../../src/platform/digest.ts";
import type { Crate } from "../../src/rust/package/crate.ts";

const MANIFEST = '[package]\nname = "sample"\nversion = "0.0.0"\nedition = "2021"\npublish = false\n';
const FILE = "src/lib.rs";
const SOUND = "index < items.len()";
const FAULTS = [
  { kind: "off-by-one", check: "index <= items.len()", summary: "`get` lets the index equal the length." },
  { kind: "missing-check", check: "index < usize::MAX", summary: "`get` does not check the index." },
] as const;

function makeCrate(check: string, salt: string): Crate {
  const source = `pub fn get(items: &[u64], index: usize) -> u64 {
    assert!(${check});
    unsafe { *items.get_unchecked(index) ^ ${salt} }
}
`;
  const files = { "Cargo.toml": MANIFEST, [FILE]: source };
  return {
    files: new Map(Object.entries(files).map(([file, text]) => [file, Buffer.from(text)])),
    pathDependencies: new Map(),
  };
}

/** `count` cases over at most `crates` crates, each with twins at crate level. */
export function makePlanted(count: number, { seed = 1, crates = 60 } = {}): Dataset {
  const salt = sha256(String(seed)).slice(0, 6);
  const findFault = (at: number) => FAULTS[at % FAULTS.length] ?? FAULTS[0];
  const makeTwins = (at: number) =>
    [makeCrate(findFault(at).check, `0x${salt}${at}`), makeCrate(SOUND, `0x${salt}${at}`)] as const;
  const cwes = ["CWE-125"];
  const cases = Array.from({ length: count }, (_, at) =>
    createPlantedCase({
      ...findFault(at),
      crate: `made${at % crates}`,
      version: "1.2.3",
      cwes,
      twins: makeTwins(at),
    }),
  );
  const places = new Map(cases.map(({ id }, at) => [id, at]));
  const loadTwins = ({ cases: [id = ""] }: Sample) => makeTwins(places.get(id) ?? 0);
  const listSamples = (one: Case, at: number): Sample[] => {
    const label = { file: FILE, cases: [one.id], source: "planted" };
    const lines = [{ ...label, id: "check", line: 2 }];
    const functions = [{ ...label, id: "get", signature: "pub fn get(items: &[u64], index: usize) -> u64" }];
    const sites = [{ lines: [...lines, { ...label, id: "access", line: 3 }] }];
    const bugs = [{ id: one.id, required: true, cwes, sites, functions }];
    const vulnerable = { ...namePlantedSample(one, "crate", true), cwes, lines, functions, bugs };
    return [
      anchorLabels(vulnerable, makeTwins(at)[0].files),
      { ...namePlantedSample(one, "crate", false), cwes: [], lines: [], functions: [] },
    ];
  };
  return {
    information: describePlanting(seed),
    cases: new Map(cases.map((one) => [one.id, one])),
    samples: cases.flatMap(listSamples),
    load: async (sample) => loadTwins(sample)[sample.vulnerable ? 0 : 1],
    fixes: {
      has: ({ vulnerable }) => vulnerable,
      load: async (sample) => ({
        crates: [loadTwins(sample)[1]],
        oldNames: new Map(),
        witnesses: new Map(sample.cases.map((id) => [id, "fn main() {\n    sample::get(&vec![1], 1);\n}\n"])),
      }),
    },
  };
}

export const writeDataset = (folder: string, dataset: Dataset) =>
  writeFolder(folder, dataset, loadEach(dataset));
