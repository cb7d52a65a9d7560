import path from "node:path";
import { pathToFileURL } from "node:url";
import { PLANTED_WARNING } from "../../dataset/index.ts";
import { counted, type Study, type View } from "../../report/index.ts";
import {
  type Content,
  PUBLISHING,
  type SiteOptions,
  type WrittenSite,
  writeSite,
} from "../../report/site/index.ts";
import { defineFlags, type InferFlags } from "../flags/group.ts";
import { addUnexplainedFlag } from "../flags/task.ts";
import { log, print, printJson } from "./streams.ts";

export const addSiteFlags = defineFlags((command) =>
  addUnexplainedFlag(command)
    .option(
      "--no-source",
      "leave sources, prompts and outputs out of the site (replies can still quote code)",
    )
    .option("--scores-only", "leave answers, labels and trajectories out of the site too"),
);
type SiteFlags = InferFlags<typeof addSiteFlags> & { readonly cutoff?: string };

export function chooseContent({ source, scoresOnly }: SiteFlags): Content {
  if (scoresOnly) return "scores-only";
  return source ? "all" : "no-source";
}

export function toSiteOptions(view: View, flags: SiteFlags): SiteOptions {
  return {
    content: chooseContent(flags),
    view,
    cutoff: flags.cutoff,
    withUnexplained: flags.withUnexplained,
  };
}

export function warnOfOmissions(site: Pick<WrittenSite, "unreadable" | "withheld">): void {
  for (const problem of site.unreadable) log(`warning: damaged, and not shown: ${problem}`);
  if (site.withheld)
    log(
      `The site withholds the tests, reports and trajectories of ${counted(site.withheld, "unexplained attempt")}. --with-unexplained shows them.`,
    );
}

export async function makeSite(
  study: Study,
  view: View,
  folder: string,
  flags: SiteFlags,
): Promise<WrittenSite> {
  const site = await writeSite(study, folder, toSiteOptions(view, flags));
  warnOfOmissions(site);
  return site;
}

export function printSite(site: WrittenSite, asJson: boolean | undefined): void {
  if (site.content !== "scores-only") log(`warning: ${PUBLISHING[site.content]}`);
  if (site.content !== "scores-only" && site.planted) log(`warning: ${PLANTED_WARNING}`);
  if (asJson) printJson(site);
  else
    print(
      `Wrote a site of ${counted(site.attempts, "attempt")} to ${site.site}. Open it in a browser:\n${pathToFileURL(path.resolve(site.index))}`,
    );
}
