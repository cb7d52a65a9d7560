import { useMemo } from "preact/hooks";
import { groupBy } from "../../src/platform/index.ts";
import { byCutoff, type CutoffTable, counted, listCutoffMetrics } from "../../src/report/index.ts";
import { MIN_CRATES } from "../../src/score/index.ts";
import { type AnyMetric, type AnySummary, findTask } from "../../src/tasks/index.ts";
import { Day, MetricSelect } from "../parts/controls.tsx";
import { Notes, NothingInView, Notice } from "../parts/notice.tsx";
import { EstimateCell, Name, ScopeHeading, Table } from "../parts/table.tsx";
import { type PageProps, readDay, readMetric } from "../site.ts";

function Side({ summary, metrics }: { summary: AnySummary; metrics: readonly AnyMetric[] }) {
  return (
    <>
      <td class="first">
        {summary.attempts}
        <small>{counted(summary.crates, "crate")}</small>
      </td>
      {metrics.map(({ id }) => (
        <EstimateCell key={id} estimate={summary.figures[id]} />
      ))}
    </>
  );
}

function Sides({ table, metrics }: { table: CutoffTable; metrics: readonly AnyMetric[] }) {
  const sources = groupBy(table.rows, ({ labelSource }) => [
    labelSource === null ? "All labels" : `Labels: ${labelSource}`,
  ]);
  const headings = ["Attempts", ...metrics.map(({ title }) => title)];
  return (
    <Table label={`The ${table.split} split by date`} class="dates">
      <thead>
        <tr>
          <th scope="col" rowSpan={2}>
            Agent
          </th>
          <th scope="colgroup" colSpan={headings.length} class="first text">
            Disclosed up to {table.cutoff}
          </th>
          <th scope="colgroup" colSpan={headings.length} class="first text">
            Disclosed after it
          </th>
        </tr>
        <tr>
          {[...headings, ...headings].map((heading, at) => (
            <th key={at} scope="col" class={at % headings.length === 0 ? "first" : "text"}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      {[...sources].map(([source, rows]) => (
        <tbody key={source}>
          <tr class="part">
            <th scope="rowgroup" colSpan={1 + 2 * headings.length}>
              {source}
            </th>
          </tr>
          {rows.map(({ entry, finished, before, after }) => (
            <tr key={entry.id} class={entry.isBaseline ? "baseline" : undefined}>
              <th scope="row">
                <Name entry={entry} finished={finished} />
              </th>
              <Side summary={before} metrics={metrics} />
              <Side summary={after} metrics={metrics} />
            </tr>
          ))}
        </tbody>
      ))}
    </Table>
  );
}

export function DatesPage({ site, route, view }: PageProps) {
  const cutoff = readDay(route, "cutoff") ?? site.index.defaults.cutoff;
  const tables = useMemo(() => (cutoff ? byCutoff(site.study, cutoff, view) : []), [site, cutoff, view]);
  const { name: task, scoring } = findTask(view.task);
  const yardstick = tables[0] ?? {
    task,
    scoredUnder: scoring.protocols.find((one) => one === view.protocol) ?? "blind",
  };
  const metric = readMetric(
    route,
    yardstick,
    tables[0]?.rows.flatMap(({ before, after }) => [before, after]) ?? [],
  );
  const { dates } = site.choices;
  if (view.bugs === "planted")
    return <Notice>Planted bugs were never disclosed, so they have no dates.</Notice>;
  if (dates.length === 0) return <Notice>The cases of these runs have no dates.</Notice>;
  return (
    <>
      <div class="toolbar">
        <Day label="Training cut-off" name="cutoff" value={cutoff} />
        <MetricSelect metric={metric} yardstick={yardstick} />
        <p>
          A model may have read about a bug that was disclosed before its cut-off. Sources of labels stand
          apart, because a change of labeller could pass for an effect of the date.
        </p>
      </div>
      {!cutoff && (
        <Notice>
          Give a cut-off. These cases were disclosed from {dates[0]} to {dates.at(-1)}.
        </Notice>
      )}
      {cutoff && tables.length === 0 && <NothingInView />}
      {tables.map((table, at) => (
        <article class="card" key={at}>
          <ScopeHeading scope={table} />
          <Sides table={table} metrics={listCutoffMetrics(table, metric)} />
          <Notes
            notes={[
              ...table.notes,
              ...(table.undated > 0
                ? [`On neither side, for want of an exact date: ${counted(table.undated, "sample")}.`]
                : []),
              `Percentages, with 95% intervals where a side has ${MIN_CRATES} crates.`,
              "The two sides hold different bugs, so a gap is not by itself a sign of recall. The baselines show how much the bugs differ.",
            ]}
          />
        </article>
      ))}
    </>
  );
}
