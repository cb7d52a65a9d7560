import { LEVELS, PARTITIONS, PROTOCOLS, type Protocol, SUITE_NAMES } from "../src/dataset/index.ts";
import {
  type Entry,
  listChoices,
  type Study,
  type StudyCase,
  selectEntries,
  type View,
} from "../src/report/index.ts";
import {
  type AttemptId,
  attemptFragment,
  type ShardTable,
  type SiteIndex,
  unpackStudy,
} from "../src/report/site/index.ts";
import { type AnyMetric, type AnySummary, chooseMetric, type Yardstick } from "../src/tasks/index.ts";
import { linkTo, moveTo, type Route } from "./route.ts";

export interface LoadedSite {
  readonly index: SiteIndex;
  readonly study: Study;
  readonly shards: ShardTable;
  readonly entries: ReadonlyMap<string, Entry>;
  readonly choices: ReturnType<typeof listChoices>;
}

export interface PageProps {
  readonly site: LoadedSite;
  readonly route: Route;
  readonly view: View;
}

export interface CaseProps extends PageProps {
  readonly bug: StudyCase;
}

export function openSite(index: SiteIndex): LoadedSite {
  const { study, shards } = unpackStudy(index.study);
  const entries = new Map(study.entries.map((entry) => [entry.id, entry]));
  return { index, study, shards, entries, choices: listChoices(study) };
}

export const FILTERS = ["suite", "partition", "level", "cwe", "model", "year", "since", "until"];
/** The parameters that follow a reader from page to page. */
export const SHARED = [...FILTERS, "task", "bugs", "split", "protocol"];
/** No split can have this name. */
export const ALL_SPLITS = "*";

/** The value of a parameter if it is one of `choices`. */
export function chosen<T extends string>(
  { params }: Route,
  name: string,
  choices: readonly T[],
): T | undefined {
  return choices.find((choice) => choice === params.get(name));
}

/** A date that the calendar lacks, such as the 30th of February, is none. */
export function readDay({ params }: Route, name: string): string | undefined {
  const day = params.get(name) ?? "";
  return /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
}

/** What each filter can be set to, for the runs of one task and, if given, of real or of planted bugs. */
export const listViewChoices = ({ study }: LoadedSite, { task, bugs }: View) =>
  listChoices({ ...study, entries: selectEntries(study, { task, bugs }) });

export function readMetric(
  { params }: Route,
  yardstick: Yardstick,
  summaries: readonly AnySummary[],
): AnyMetric {
  return chooseMetric(yardstick, params.get("figure") ?? undefined, summaries);
}

function readProtocol({ index }: LoadedSite, route: Route): Protocol | undefined {
  return chosen(route, "protocol", PROTOCOLS) ?? index.defaults.protocol;
}

/** A page of tables starts with one split, and a page that lists attempts with all. */
export function readView(site: LoadedSite, route: Route, startsWithAll: boolean): View {
  const { params } = route;
  const { tasks } = site.choices;
  const task = chosen(route, "task", tasks) ?? tasks[0];
  const origins = listViewChoices(site, { task }).bugs;
  const bugs = chosen(route, "bugs", origins) ?? origins[0];
  const { splits } = listViewChoices(site, { task, bugs });
  const split = chosen(route, "split", [...splits, ALL_SPLITS]) ?? (startsWithAll ? undefined : splits[0]);
  return {
    task,
    bugs,
    partition: chosen(route, "partition", PARTITIONS),
    splits: split === undefined || split === ALL_SPLITS ? [] : [split],
    suite: chosen(route, "suite", SUITE_NAMES),
    year: Number(/^\d{4}$/.exec(params.get("year") ?? "")) || undefined,
    levels: LEVELS.filter((level) => params.getAll("level").includes(level)),
    cwes: params.getAll("cwe"),
    models: params.getAll("model"),
    since: readDay(route, "since"),
    until: readDay(route, "until"),
    // The bar of filters says how many.
    skipUndated: true,
    protocol: readProtocol(site, route),
  };
}

export function attemptLink(
  site: LoadedSite,
  { entry, sample, epoch, step }: AttemptId & { readonly step?: number },
  more: { readonly protocol?: Protocol; readonly q?: string } = {},
): string {
  const { run, agent, model, split } = site.entries.get(entry) as Entry;
  return attemptFragment(
    { run, agent, model, split, sample, epoch, step },
    { protocol: more.protocol, q: more.q },
  );
}

export const caseLink = (route: Route, { id, dataset }: Pick<StudyCase, "id" | "dataset">) =>
  linkTo(moveTo(route, "case", ["protocol"]), { id, dataset });
