import path from "node:path";
import { version } from "../../platform/index.ts";
import type { Study } from "../study/entries.ts";
import { describeFilters, selectEntries, type View } from "../study/view.ts";
import { AttemptWriter } from "./attempts.ts";
import { completeCase, listWitnesses } from "./cases.ts";
import type { Content, SiteIndex } from "./data.ts";
import { DataFiles } from "./data-files.ts";
import { PAGE_FILE, putSite } from "./folder.ts";
import { packStudy } from "./pack.ts";
import { writePage } from "./page.ts";
import { listProgress } from "./progress.ts";
import { type Publishing, publishStudy } from "./publishing.ts";

/** What `writeSite` puts in the site. */
export interface SiteOptions {
  /** By default, all. */
  readonly content?: Content;
  /** What it leaves out is not in the site's files. Its protocol is the one that the pages start with. */
  readonly view?: View;
  /** The day at which the page by date starts, as YYYY-MM-DD. */
  readonly cutoff?: string;
  /** Also shows the tests, reports and trajectories of unexplained attempts, which may be of unknown bugs. */
  readonly withUnexplained?: boolean;
}

/** What `writeSite` wrote. */
export interface WrittenSite {
  readonly site: string;
  /** The file to open. */
  readonly index: string;
  readonly content: Content;
  readonly attempts: number;
  /** It holds planted bugs. */
  readonly planted?: true;
  /** How many unexplained attempts are shown without their test, report and trajectory, if any are. */
  readonly withheld?: number;
  /** Each record of an attempt that could not be read, and why. It is in no figure. */
  readonly damaged: readonly string[];
  /** The same for trajectories and verdicts. Their attempts are scored and shown. */
  readonly unreadable: readonly string[];
}

/** Fills a folder. Given the same runs again, it adds only the attempts that have changed. */
export class SiteWriter {
  readonly data: DataFiles;
  readonly #publishing: Publishing;
  readonly #attempts: AttemptWriter;

  constructor(
    private readonly folder: string,
    private readonly options: SiteOptions,
    private readonly isLive = false,
  ) {
    const { content = "all", withUnexplained = false } = options;
    this.data = new DataFiles(folder);
    this.#publishing = { content, withUnexplained };
    this.#attempts = new AttemptWriter(this.data, this.#publishing);
  }

  /** `index` and `findings` are the data files that each call writes anew. */
  async write(whole: Study) {
    const { data, isLive } = this;
    const { view = {}, cutoff } = this.options;
    const { content } = this.#publishing;
    const entries = selectEntries(whole, view);
    const made = entries.filter(({ isBaseline }) => !isBaseline);
    const study = publishStudy(this.#publishing, {
      ...whole,
      entries,
      cases: whole.cases?.map(completeCase),
      filters: describeFilters(view),
    });
    const written = await this.#attempts.write(content === "scores-only" ? [] : whole.runs, made);
    const findings = written.flatMap((one) => one.findings);
    const unreadable = written.flatMap((one) => one.damaged);
    const withheld = written.filter(({ isWithheld }) => isWithheld).length;
    const damaged = study.entries
      .flatMap(({ gaps }) => gaps)
      .flatMap(({ why, reason }) => (why === "damaged" && reason) || []);
    const index: SiteIndex = {
      version: version(),
      content,
      study: packStudy(study, data.shardOf),
      shards: data.shards,
      findings: { file: data.add("findings", JSON.stringify(findings)), count: findings.length },
      witnesses:
        content === "all"
          ? data.add("witnesses", JSON.stringify(await listWitnesses(study.cases ?? [], whole.runs)))
          : undefined,
      damaged: [...damaged, ...unreadable],
      defaults: { protocol: view.protocol, cutoff },
      unfinished: listProgress(whole),
      isLive,
    };
    const name = data.add("index", JSON.stringify(index));
    writePage(this.folder, name);
    const attempts = made.reduce((count, { rows }) => count + rows.length, 0);
    const facts = {
      content,
      attempts,
      ...(made.some(({ planted }) => planted) && { planted: true as const }),
      ...(withheld > 0 && { withheld }),
      damaged,
      unreadable,
    };
    return { facts, index: name, findings: index.findings.file };
  }
}

/** Writes a static site that works from the folder itself, and under any path of any host. */
export async function writeSite(
  whole: Study,
  folder: string,
  options: SiteOptions = {},
): Promise<WrittenSite> {
  const { facts } = await putSite(folder, (draft) => new SiteWriter(draft, options).write(whole));
  return { site: folder, index: path.join(folder, PAGE_FILE), ...facts };
}
