import { useMemo, useState } from "preact/hooks";
import { PARTITIONS } from "../../src/dataset/index.ts";
import { printable } from "../../src/platform/index.ts";
import { counted, countUndated } from "../../src/report/index.ts";
import { findTask } from "../../src/tasks/index.ts";
import { change } from "../route.ts";
import { ALL_SPLITS, FILTERS, listViewChoices, type PageProps, readDay } from "../site.ts";
import { Checklist, Day, plain, Segments, Select } from "./controls.tsx";
import { Notice } from "./notice.tsx";

/** The parameters of the address that the view could not take. */
function listIgnored({ route, view }: PageProps): [name: string, value: string][] {
  const { task, bugs, protocol, suite, partition, levels, year, since, until, splits = [] } = view;
  const split = [...splits, ALL_SPLITS];
  const taken = {
    task,
    bugs,
    partition,
    split,
    protocol,
    suite,
    level: levels,
    year,
    since,
    until,
    cutoff: readDay(route, "cutoff"),
  };
  const values = new Map(Object.entries(taken).map(([name, own]) => [name, [own ?? []].flat().map(String)]));
  return [...route.params].filter(([name, value]) => values.get(name)?.includes(value) === false);
}

function OneOf({
  value,
  options,
  ...control
}: {
  label: string;
  name: string;
  value?: string;
  options: readonly string[];
}) {
  const all = [...new Set([...options, ...(value ? [value] : [])])];
  return all.length === 0 ? null : (
    <Select {...control} value={value ?? ""} options={[["", "all"], ...plain(all)]} />
  );
}

export function Filters({ site, route, view }: PageProps) {
  const { study, index } = site;
  const { task, bugs } = view;
  const choices = useMemo(() => listViewChoices(site, { task, bugs }), [site, task, bugs]);
  const origins = useMemo(() => listViewChoices(site, { task }).bugs, [site, task]);
  const hasDates = choices.dates.length > 0;
  const [isOpen, setOpen] = useState(false);
  const { protocols } = findTask(view.task).scoring;
  const shownUnder = [
    ...new Set(study.entries.filter((entry) => entry.task === task).map((entry) => entry.shownUnder)),
  ];
  const isMixed = shownUnder.length > 1 && !index.defaults.protocol;
  const inUse = FILTERS.filter((name) => route.params.has(name));
  const unplaced = useMemo(() => countUndated(study, view), [study, view]);
  return (
    <section class={isOpen ? "filters open" : "filters"} aria-label="Filters">
      {site.choices.tasks.length > 1 && (
        <Segments label="Task" name="task" value={view.task} options={plain(site.choices.tasks)} />
      )}
      {origins.length > 1 && <Segments label="Bugs" name="bugs" value={bugs} options={plain(origins)} />}
      <button type="button" class="reveal" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Filters{inUse.length > 0 && ` (${inUse.length})`}
      </button>
      <div class="others">
        <Segments
          label="Split"
          name="split"
          value={view.splits?.[0] ?? (choices.splits.length > 1 ? ALL_SPLITS : choices.splits[0])}
          options={[
            ...plain(choices.splits),
            ...(choices.splits.length > 1 ? [[ALL_SPLITS, "all"] as const] : []),
          ]}
        />
        {protocols.length > 1 && (
          <Segments
            label="Scored under"
            name="protocol"
            value={view.protocol ?? (isMixed ? "" : shownUnder[0])}
            options={[...(isMixed ? [["", "as shown"] as const] : []), ...plain(protocols)]}
          />
        )}
        <OneOf label="Suite" name="suite" value={view.suite} options={choices.suites} />
        <OneOf
          label="Partition"
          name="partition"
          value={view.partition}
          options={bugs === "planted" ? PARTITIONS : []}
        />
        <Checklist label="Level" name="level" value={view.levels} options={choices.levels} />
        <Checklist label="CWE" name="cwe" value={view.cwes} options={choices.cwes} />
        <Checklist label="Model" name="model" value={view.models} options={choices.models} />
        <OneOf label="Year" name="year" value={view.year?.toString()} options={choices.years} />
        {(hasDates || view.since) && <Day label="Disclosed from" name="since" value={view.since} />}
        {(hasDates || view.until) && <Day label="Disclosed until" name="until" value={view.until} />}
        {inUse.length > 0 && (
          <button
            type="button"
            onClick={() => change(Object.fromEntries(inUse.map((name) => [name, undefined])))}
          >
            Clear
          </button>
        )}
      </div>
      {study.filters && (
        <Notice>This site was written with filters, and holds only: {printable(study.filters)}.</Notice>
      )}
      {listIgnored({ site, route, view }).map(([name, value]) => (
        <Notice kind="warning" key={name + value}>
          The address asks for {name} “{printable(value)}”. There is no such value here, so it is ignored.
        </Notice>
      ))}
      {unplaced > 0 && (
        <Notice kind="warning">Left out for want of an exact date: {counted(unplaced, "sample")}.</Notice>
      )}
    </section>
  );
}
