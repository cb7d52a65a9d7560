import path from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../../src/index.ts";
import { mutateDataset, mutationsNamed } from "../../src/mutate/index.ts";
import { findToolchain } from "../../src/rust/index.ts";
import { scratch } from "../support/scratch.ts";

const folder = path.join(scratch(), "vanilla");
const both = await checkout({ folder, filters: { cases: ["vuln-0011"], levels: ["crate"] } });
const sample = both.samples.find(({ vulnerable }) => vulnerable);
const options = {
  mutations: mutationsNamed(["remove-comments", "benign-comments", "benign-rename-var"]),
  // The cache outlasts the tests, and no entry of it has this seed.
  seed: Date.now(),
  protocol: "blind",
  toolchain: await findToolchain(),
};

async function mutateOne(one, backendFor) {
  const seen = [];
  const onSample = (entry, mutant) => seen.push({ entry, mutant: { ...mutant } });
  await mutateDataset({ ...both, samples: [one] }, { ...options, backendFor, onSample }, async (mutants) => {
    for await (const _ of mutants);
  });
  return seen[0];
}

test("a mutant from the cache is the one that was made, and follows a change of its labels", async () => {
  const made = await mutateOne(sample, async () => "bubblewrap");
  expect(made.mutant.edited.get("src/lib.rs").at(-1).text).toBe(
    `${made.mutant.crate.files.get("src/lib.rs")}`,
  );
  const noCompiler = () => Promise.reject(new Error("it was not in the cache"));
  expect(await mutateOne(sample, noCompiler)).toEqual(made);

  const relabelled = await mutateOne({ ...sample, lines: [] }, noCompiler);
  expect([made, relabelled].map(({ entry }) => entry.cues.labelled.lines > 0)).toEqual([true, false]);
  expect(relabelled.mutant.sample.lines).toEqual([]);
});
