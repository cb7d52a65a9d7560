import { useMemo } from "preact/hooks";
import { printable } from "../../src/platform/index.ts";
import {
  chooseRivals,
  describeDominant,
  describeLead,
  explainMetrics,
  formatCount,
  formatRank,
  formatTally,
  type Leaderboard,
  leaderboardCsv,
  leaderboards,
  NOTHING,
  percent,
  RANK_NOTE,
  type Standing,
} from "../../src/report/index.ts";
import { MIN_CRATES } from "../../src/score/index.ts";
import {
  type AnyMetric,
  type AnyMetricId,
  type AnyTally,
  chooseMetric,
  listMetrics,
  listTallies,
} from "../../src/tasks/index.ts";
import { dollars, duration } from "../format.ts";
import { Download, Segments } from "../parts/controls.tsx";
import { Notes, NothingInView } from "../parts/notice.tsx";
import { SideBySide } from "../parts/side-by-side.tsx";
import { EstimateCell, Name, ScopeHeading, Table } from "../parts/table.tsx";
import { change, linkTo, moveTo } from "../route.ts";
import { attemptLink, chosen, type PageProps, SHARED } from "../site.ts";

interface Column {
  readonly name: string;
  readonly title: string;
  value(standing: Standing): number | null;
}

const tokens = ({ tokensIn, tokensOut }: Standing) => tokensIn + tokensOut;

const EXTENTS = [
  ["", "headline"],
  ["main", "main"],
  ["all", "every one"],
] as const;

/** A leaderboard with the figures that the reader asked for. */
interface ShownBoard extends Leaderboard {
  readonly metrics: readonly AnyMetric[];
  readonly tallies: readonly AnyTally[];
}

/** The figure that ranks comes first, so that a narrow screen has it. */
function chooseFigures(board: Leaderboard, extent: string): ShownBoard {
  const yardstick = { ...board, isBrief: extent !== "all" };
  const others = extent ? listMetrics(yardstick).filter(({ id }) => id !== board.rankedBy) : [];
  const metrics = [chooseMetric(board, board.rankedBy, []), ...others];
  return { ...board, metrics, tallies: extent ? listTallies(yardstick) : [] };
}

const listColumns = ({ metrics, tallies }: ShownBoard): Column[] => [
  ...metrics.map(({ id, title }) => ({
    name: id,
    title,
    value: ({ figures }: Standing) => figures[id].value,
  })),
  ...tallies.map(({ id, short, value }) => ({ name: id, title: short, value })),
  { name: "invalid", title: "Invalid", value: ({ invalidRate }) => invalidRate },
  { name: "tokens", title: "Tokens", value: tokens },
  { name: "cost", title: "Cost", value: ({ cost }) => cost },
];
const BY_NAME = "name";

interface Order {
  readonly sort: string;
  readonly isAscending: boolean;
}

/** Whatever the column, the unfinished stay below the finished, and the baselines below both. */
function sorted(board: ShownBoard, { sort, isAscending }: Order): Standing[] {
  const part = ({ entry, finished }: Standing) => (entry.isBaseline ? 2 : Number(!finished));
  const value = listColumns(board).find(({ name }) => name === sort)?.value;
  const sign = isAscending ? 1 : -1;
  const compare = (a: Standing, b: Standing) => {
    if (!value) return sign * a.entry.name.localeCompare(b.entry.name);
    const [first, second] = [value(a), value(b)];
    return first === null || second === null
      ? Number(first === null) - Number(second === null)
      : sign * (first - second);
  };
  return board.standings.toSorted((a, b) => part(a) - part(b) || compare(a, b));
}

function Heading({ name, title, order }: { name: string; title: string; order: Order }) {
  const isSorted = name === order.sort;
  const isAscending = isSorted ? !order.isAscending : name === BY_NAME;
  return (
    <th scope="col" aria-sort={isSorted ? (order.isAscending ? "ascending" : "descending") : undefined}>
      <button type="button" onClick={() => change({ sort: name, order: isAscending ? "up" : undefined })}>
        {title}
      </button>
    </th>
  );
}

function formatDetail({ figures, meanF1 }: Standing, { id, f1Of }: AnyMetric): string {
  return f1Of
    ? `mean ${percent(meanF1[f1Of] ?? null)}`
    : `${Number(figures[id].part.toFixed(1))}/${figures[id].whole}`;
}

function Row({
  board,
  standing,
  route,
}: { board: ShownBoard; standing: Standing } & Pick<PageProps, "route">) {
  const { entry, finished, rankRange, attempts, planned, invalid, invalidRate, secondsPerAttempt } = standing;
  const name = <Name entry={entry} finished={finished} />;
  const link = linkTo(moveTo(route, "attempts", SHARED), { model: entry.name, split: entry.split });
  return (
    <tr class={entry.isBaseline ? "baseline" : undefined}>
      <td class="rank">{formatRank(rankRange)}</td>
      <th scope="row">
        {entry.isBaseline ? name : <a href={link}>{name}</a>}
        {!finished && (
          <small>
            {attempts} of {planned} attempts
          </small>
        )}
      </th>
      {board.metrics.map((metric) => (
        <EstimateCell
          key={metric.id}
          estimate={standing.figures[metric.id]}
          detail={formatDetail(standing, metric)}
          isBest={standing.leads && metric.id === board.rankedBy}
        />
      ))}
      {board.tallies.map((tally) => (
        <td key={tally.id}>{formatTally(tally, standing)}</td>
      ))}
      <td>
        {percent(invalidRate)}
        <small>
          {invalid}/{attempts}
        </small>
      </td>
      <td>
        {tokens(standing) > 0 ? formatCount(tokens(standing)) : NOTHING}
        {tokens(standing) > 0 && <small>{formatCount(standing.tokensOut)} out</small>}
      </td>
      <td>
        {standing.cost === 0 ? NOTHING : dollars(standing.cost)}
        {!entry.isBaseline && secondsPerAttempt !== null && (
          <small>{duration(1000 * secondsPerAttempt)} each</small>
        )}
      </td>
    </tr>
  );
}

function dominance({ standings }: Leaderboard, { site, view }: PageProps) {
  return standings.flatMap(({ entry, dominant }) =>
    entry.isBaseline
      ? []
      : dominant.map((one) => (
          <>
            {printable(describeDominant(entry, one))}{" "}
            <a href={attemptLink(site, { entry: entry.id, ...one }, view)}>Open it</a>
          </>
        )),
  );
}

function Lead({ board, route }: { board: Leaderboard } & Pick<PageProps, "route">) {
  const [answer = "", ...rest] = describeLead(board);
  const names = chooseRivals(board);
  const link = linkTo(moveTo(route, "compare", SHARED), {
    split: board.split,
    first: names?.[0],
    second: names?.[1],
  });
  return (
    <p class="lead">
      <span>{printable(answer)}</span> {printable(rest.join(" "))} {names && <a href={link}>Compare</a>}
    </p>
  );
}

export function LeaderboardPage(props: PageProps) {
  const { site, route, view } = props;
  const rankedBy = (route.params.get("sort") ?? undefined) as AnyMetricId | undefined;
  const ranked = useMemo(() => leaderboards(site.study, view, rankedBy), [site, view, rankedBy]);
  const extent = chosen(route, "figures", ["main", "all"]) ?? "";
  const boards = ranked.map((board) => chooseFigures(board, extent));
  if (!boards[0]) return <NothingInView />;
  const sort = chosen(route, "sort", [BY_NAME, ...boards.flatMap(listColumns).map(({ name }) => name)]);
  const readOrder = (board: Leaderboard) => ({
    sort: sort ?? board.rankedBy,
    isAscending: route.params.get("order") === "up",
  });
  const metrics = boards.flatMap((board) => board.metrics);
  return (
    <>
      {boards.map((board, at) => (
        <article class="card" key={at}>
          <ScopeHeading scope={board} />
          <Lead board={board} route={route} />
          <Table label={`Leaderboard of the ${board.split} split`} class="board">
            <thead>
              <tr>
                <th scope="col" class="rank">
                  Rank
                </th>
                <Heading name={BY_NAME} title="Agent" order={readOrder(board)} />
                {listColumns(board).map(({ name, title }) => (
                  <Heading key={name} name={name} title={title} order={readOrder(board)} />
                ))}
              </tr>
            </thead>
            <tbody>
              {sorted(board, readOrder(board)).map((standing) => (
                <Row key={standing.entry.id} board={board} standing={standing} route={route} />
              ))}
            </tbody>
          </Table>
          {at === 0 && (
            <div class="toolbar">
              <Segments label="Figures" name="figures" value={extent} options={EXTENTS} />
              <Download file="leaderboard.csv" text={() => leaderboardCsv(ranked)}>
                Download CSV
              </Download>
            </div>
          )}
          <Notes notes={[...board.notes, ...dominance(board, props)]} />
        </article>
      ))}
      <SideBySide {...props} figure={boards[0].rankedBy} />
      <dl class="key">
        <div>
          <dt>Figures</dt>
          <dd>
            Percentages, each with its 95% interval over crates, which needs {MIN_CRATES} of them.{" "}
            {explainMetrics([...metrics, ...boards.flatMap(({ tallies }) => tallies)])}
          </dd>
        </div>
        <div>
          <dt>Rank</dt>
          <dd>
            {RANK_NOTE} Bold is a lead that holds against every other row, baselines included. Baselines and
            unfinished rows have no rank.
          </dd>
        </div>
        {metrics.some(({ f1Of }) => f1Of) && (
          <div>
            <dt>F1</dt>
            <dd>
              Counts are summed over samples. The mean below gives each vulnerable sample the same weight.
            </dd>
          </div>
        )}
        <div>
          <dt>Invalid, Cost</dt>
          <dd>
            The share of answers that are missing or of the wrong form; the total, above the time of an
            attempt.
          </dd>
        </div>
      </dl>
    </>
  );
}
