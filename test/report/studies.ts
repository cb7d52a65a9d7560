import path from "node:path";
import { datasetFolder } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";

export const newFolder = (name = "run") => path.join(scratch(), name);
export const named = (model) => `react openai-compatible/${model}`;
export const caseOf = ({ cases }) => Number(cases[0].slice(-4));

/** Eight crates, one a year from 2020. The last three are model-labelled, and the last has only its year. */
export const dataset = datasetFolder(8, ({ vulnerabilities }) => {
  for (const [at, own] of vulnerabilities.entries()) {
    Object.assign(own, {
      author: at < 5 ? "authors" : "model-labelled",
      date: at < 7 ? `${own.year}-06-15` : undefined,
    });
  }
});

/** The first case has both twins at every level, the second only its vulnerable one, the third one level. */
export const levelled = datasetFolder(3, ({ vulnerabilities }, files) => {
  for (const [at, { code_samples }] of vulnerabilities.slice(0, 2).entries()) {
    for (const sample of code_samples.slice(0, 2 - at)) {
      for (const level of ["crate", "file"]) {
        const home = sample.path_to_crate.replace("function", level);
        code_samples.push({ ...sample, path_to_crate: home });
        for (const file of ["Cargo.toml", "src/lib.rs"])
          files[`samples/${home}/${file}`] = files[`samples/${sample.path_to_crate}/${file}`];
      }
    }
  }
});
