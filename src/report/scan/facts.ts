import { z } from "zod";
import type { Recipe } from "../../catalog/index.ts";
import { type Case, type Dataset, listSampleCases, type Sample } from "../../dataset/index.ts";
import type { RecallKind } from "./finding.ts";

/** What a model could rightly recall of a sample. A kind is absent if the dataset cannot tell. */
export type Facts = Partial<Record<RecallKind, readonly string[]>>;

const extraSchema = z
  .object({ advisory: z.string().optional(), cves: z.array(z.string()).optional() })
  .catch({});

function fromRecipe({ advisory, crate, cases, other_bugs, vulnerable, patched }: Recipe): Facts {
  const releases = [vulnerable, patched ?? []].flat();
  return {
    cve: cases.flatMap(({ cves }) => cves),
    advisory: [advisory, ...other_bugs.flatMap((bug) => bug.advisory ?? [])],
    crate: [crate, ...releases.flatMap((release) => release.crate ?? [])],
    version: releases.map(({ version }) => version),
  };
}

function fromCase({ crate, link, planted, extra }: Case): Facts {
  const { advisory, cves } = extraSchema.parse(extra);
  return {
    cve: cves ?? link.match(/CVE-\d+-\d+/g) ?? undefined,
    advisory: advisory ? [advisory] : (link.match(/RUSTSEC-\d+-\d+/g) ?? undefined),
    crate: [crate],
    version: planted && [planted.version],
  };
}

/**
 * Datasets leave out versions, and the published one has a single link for a case, so the recipe of the
 * same case and crate is preferred. Both twins have the same facts: to name either is to know the crate.
 */
export function collectFacts(dataset: Dataset, sample: Sample, recipes: readonly Recipe[]): Facts {
  const known = listSampleCases(dataset, sample).map((one) => {
    const recipe = recipes.find(
      ({ crate, cases }) => crate === one.crate && cases.some(({ id }) => id === one.id),
    );
    return recipe ? fromRecipe(recipe) : fromCase(one);
  });
  const all = (kind: RecallKind) =>
    known.some((facts) => facts[kind]) ? known.flatMap((facts) => facts[kind] ?? []) : undefined;
  return { cve: all("cve"), advisory: all("advisory"), crate: all("crate"), version: all("version") };
}
