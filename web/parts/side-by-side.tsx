import { useMemo } from "preact/hooks";
import { counted, leaderboards, NOTHING, SIDE_BY_SIDE_NOTE, setSideBySide } from "../../src/report/index.ts";
import { type AnyMetricId, chooseMetric } from "../../src/tasks/index.ts";
import type { PageProps } from "../site.ts";
import { Notes } from "./notice.tsx";
import { EstimateCell, Name, Table } from "./table.tsx";

/** Each entrant's figure on real bugs and on planted ones, in a site that has both. */
export function SideBySide({ site, view, figure }: PageProps & { figure: AnyMetricId }) {
  const tables = useMemo(
    () =>
      site.choices.bugs.length > 1
        ? setSideBySide(leaderboards(site.study, { ...view, bugs: undefined }, figure), figure)
        : [],
    [site, view, figure],
  );
  return tables.map((table, at) => (
    <section class="card" key={at}>
      <header>
        <div>
          <h2>{chooseMetric(table, table.figure, []).title} on real and planted bugs</h2>
          <p>{table.split} split</p>
        </div>
      </header>
      <Table label={`Real and planted bugs on the ${table.split} split`} class="origins">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            {table.columns.map(({ planted, samples, crates }, column) => (
              <th key={column} scope="col" class="text">
                {planted ? "Planted" : "Real"}{" "}
                <small>
                  {counted(samples, "sample")} of {counted(crates, "crate")}
                </small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map(({ entry, standings }) => (
            <tr key={entry.id} class={entry.isBaseline ? "baseline" : undefined}>
              <th scope="row">
                <Name entry={entry} finished={standings.every((one) => one?.finished !== false)} />
              </th>
              {standings.map((one, column) =>
                one ? (
                  <EstimateCell key={column} estimate={one.figures[table.figure]} />
                ) : (
                  <td key={column} class="text">
                    {NOTHING}
                  </td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </Table>
      <Notes notes={[SIDE_BY_SIDE_NOTE]} />
    </section>
  ));
}
