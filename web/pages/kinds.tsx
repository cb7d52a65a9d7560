import { useMemo } from "preact/hooks";
import { nameCwe } from "../../src/dataset/index.ts";
import { byKind, counted, type KindTable } from "../../src/report/index.ts";
import { MIN_CRATES } from "../../src/score/index.ts";
import type { AnyMetric } from "../../src/tasks/index.ts";
import { MetricSelect } from "../parts/controls.tsx";
import { Notes, NothingInView } from "../parts/notice.tsx";
import { EstimateCell, Name, ScopeHeading, Table } from "../parts/table.tsx";
import { linkTo } from "../route.ts";
import { type PageProps, readMetric } from "../site.ts";

function Scores({
  table,
  metric,
  route,
}: { table: KindTable; metric: AnyMetric } & Pick<PageProps, "route">) {
  return (
    <Table label={`${metric.title} by kind of bug`} class="kinds">
      <thead>
        <tr>
          <th scope="col">Kind of bug</th>
          {table.entries.map((entry) => (
            <th key={entry.id} scope="col" class="text">
              <Name entry={entry} finished={entry.finished} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {table.rows.map(({ kind, cwes, cases, summaries }) => (
          <tr key={kind}>
            <th scope="row">
              <a
                href={linkTo(route, { by: undefined, ...(table.planted ? { kind } : { cwe: cwes }) })}
                title={cwes.map(nameCwe).join(", ")}
              >
                {nameCwe(kind)}
              </a>{" "}
              <small>
                {counted(cases, "case")}
                {!cwes.includes(kind) && `: ${cwes.join(", ")}`}
              </small>
            </th>
            {summaries.map(({ figures }, at) => (
              <EstimateCell key={at} estimate={figures[metric.id]} />
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** Scores by the family of a bug's CWEs, or by the kind of a planted fault. */
export function Kinds({ site, route, view }: PageProps) {
  const tables = useMemo(() => byKind(site.study, view), [site, view]);
  const [first] = tables;
  if (!first) return <NothingInView />;
  const metric = readMetric(
    route,
    first,
    first.rows.flatMap(({ summaries }) => summaries),
  );
  return (
    <>
      <div class="toolbar">
        <MetricSelect metric={metric} yardstick={first} />
        <p>
          Percentages, with 95% intervals where a kind has {MIN_CRATES} crates.
          {!first.planted && " A bug whose CWEs are of two families is in both rows."}
        </p>
      </div>
      {tables.map((table, at) => (
        <article class="card" key={at}>
          <ScopeHeading scope={table} />
          <Scores
            table={table}
            metric={readMetric(
              route,
              table,
              table.rows.flatMap(({ summaries }) => summaries),
            )}
            route={route}
          />
          <Notes
            notes={[
              ...table.notes,
              ...(table.unsorted > 0
                ? [`In no row, because their bugs share no kind: ${counted(table.unsorted, "sample")}.`]
                : []),
            ]}
          />
        </article>
      ))}
    </>
  );
}
