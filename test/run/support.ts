import path from "node:path";
import { run } from "../../src/run/run.ts";
import { useKeys } from "../agents/attempt.ts";
import { CLEAN_ANSWER, datasetFolder } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";

/** Four samples: two pairs of twins. */
export const dataset = datasetFolder(2);
export const newFolder = () => path.join(scratch(), "run");
export const SAYS_CLEAN = { text: JSON.stringify(CLEAN_ANSWER) };

/** The options of a run on a scripted model, at which each reply of 120 tokens costs one dollar. */
export function optionsOn(server, rest = {}) {
  useKeys(server.env);
  const price = { input: 8000, output: 10_000 };
  return {
    dataset,
    folder: newFolder(),
    models: [server.model],
    baseUrl: server.baseUrl,
    price,
    concurrency: 1,
    ...rest,
  };
}

export const runOn = (server, rest) => run(optionsOn(server, rest));
