import { makePlanted, writeDataset } from "../../scripts/bench/made-planted.ts";
import { knows, saysClean } from "./made-runs.ts";
import { newFolder } from "./studies.ts";

export const SEED = 918273645;

/** Twelve cases of six crates. Half are off by one, and half lack their check. */
export const planted = await writeDataset(newFolder("planted"), makePlanted(12, { seed: SEED, crates: 6 }));

/** It finds the bugs of one kind, and clears every fix. */
export const findsOffByOne = (sample) =>
  planted.cases.get(sample.cases[0]).planted.kind === "off-by-one" ? knows(sample) : saysClean();
