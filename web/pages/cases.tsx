import { useMemo } from "preact/hooks";
import { LEVELS, type Level, nameCwe } from "../../src/dataset/index.ts";
import { printable } from "../../src/platform/index.ts";
import { type CaseGrid, caseGrids, counted, findCase, type GridRow } from "../../src/report/index.ts";
import { plain, Segments, Select } from "../parts/controls.tsx";
import { describeStates, Legend, listStates, Mark } from "../parts/marks.tsx";
import { Notes, NothingInView } from "../parts/notice.tsx";
import { breakable, ScopeHeading, Table } from "../parts/table.tsx";
import { attemptLink, caseLink, chosen, type LoadedSite, type PageProps } from "../site.ts";
import { Kinds } from "./kinds.tsx";

/** A case that some entrant has yet to try is not known to be found by none. */
const FINDERS: Record<
  "" | "none" | "some" | "all",
  { text: string; test(row: GridRow, grid: CaseGrid): boolean }
> = {
  "": { text: "any number", test: () => true },
  none: { text: "none", test: ({ missedBy }, { entries }) => missedBy === entries.length },
  some: { text: "some", test: ({ foundBy }, { entries }) => foundBy > 0 && foundBy < entries.length },
  all: { text: "all", test: ({ foundBy }, { entries }) => foundBy === entries.length },
};

const ORDERS: Record<"" | "hardest" | "easiest", { text: string; compare(a: GridRow, b: GridRow): number }> =
  {
    "": { text: "as listed", compare: () => 0 },
    hardest: { text: "least found", compare: (a, b) => a.foundBy - b.foundBy },
    easiest: { text: "most found", compare: (a, b) => b.foundBy - a.foundBy },
  };

const listKeys = <Key extends string>(choices: Record<Key, unknown>) => Object.keys(choices) as Key[];

const SHORT: Readonly<Record<Level, string>> = { crate: "crate", file: "file", function: "fn" };
const MOVES = new Map<string, readonly [rows: number, columns: number]>([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

/** The grid is one stop for Tab, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const [move, link] = [MOVES.get(event.key), event.target as HTMLElement];
  const row = link.closest("tr");
  if (!move || !row || event.altKey) return;
  event.preventDefault();
  const cell = link.closest("td")?.cellIndex ?? 0;
  const rows = [...(row.parentElement as HTMLTableSectionElement).rows];
  const line = move[0]
    ? rows.flatMap(({ cells }) => [...(cells[cell]?.querySelectorAll("a") ?? [])])
    : [...row.querySelectorAll("a")];
  const next = line[line.indexOf(link as HTMLAnchorElement) + move[0] + move[1]];
  if (!next) return;
  [link.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

const findKind = ({ study }: LoadedSite, grid: CaseGrid, row: GridRow) =>
  findCase(study, grid, row.case)?.planted?.kind;

function listKinds({ site, view }: PageProps): string[] {
  const cases = view.bugs === "planted" ? (site.study.cases ?? []) : [];
  return [...new Set(cases.flatMap(({ planted }) => planted?.kind ?? []))].sort();
}

function Grid({ grid, site, route, view }: { grid: CaseGrid } & PageProps) {
  const levels = LEVELS.filter((level) => grid.rows.some(({ cells }) => cells[0]?.[level].length));
  const meanings = describeStates(grid.task);
  const edge = (level: Level) => (level === levels[0] ? "first" : undefined);
  return (
    <Table label={`Cases of the ${grid.split} split`} class="grid">
      <thead>
        <tr>
          <th scope="col" rowSpan={2}>
            Case
          </th>
          <th scope="col" rowSpan={2} class="text">
            {grid.planted ? "Kind" : "CWE"}
          </th>
          <th scope="col" rowSpan={2}>
            Found by
          </th>
          {grid.entries.map(({ id, name }) => (
            <th key={id} scope="colgroup" colSpan={levels.length} class="first">
              {breakable(name)}
            </th>
          ))}
        </tr>
        <tr>
          {grid.entries.flatMap(({ id }) =>
            levels.map((level) => (
              <th key={id + level} scope="col" class={edge(level)}>
                {SHORT[level]}
              </th>
            )),
          )}
        </tr>
      </thead>
      <tbody onKeyDown={moveFocus}>
        {grid.rows.map((row, at) => (
          <tr key={row.case}>
            <th scope="row">
              <a href={caseLink(route, { id: row.case, dataset: grid.dataset })} tabIndex={at === 0 ? 0 : -1}>
                {row.case}
              </a>{" "}
              <small>{row.crate}</small>
            </th>
            <td class="text" title={row.cwes.map(nameCwe).join(", ")}>
              {printable(
                findKind(site, grid, row) ?? row.cwes.map((cwe) => cwe.replace(/^CWE-/, "")).join(", "),
              )}
            </td>
            <td>
              {row.foundBy}/{grid.entries.length}
            </td>
            {grid.entries.flatMap(({ id, name }, column) =>
              levels.map((level) => (
                <td key={id + level} class={edge(level)}>
                  {row.cells[column]?.[level].map((attempt) => (
                    <Mark
                      key={attempt.epoch}
                      state={attempt.state}
                      label={`${name} on ${row.case}, ${level} level: ${meanings[attempt.state]}`}
                      href={attemptLink(site, { entry: id, ...attempt }, view)}
                      tabIndex={-1}
                    />
                  ))}
                </td>
              )),
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Grids(props: PageProps) {
  const { site, route, view } = props;
  const grids = useMemo(() => caseGrids(site.study, view), [site, view]);
  const finders = chosen(route, "found", listKeys(FINDERS)) ?? "";
  const order = chosen(route, "sort", listKeys(ORDERS)) ?? "";
  const kind = chosen(route, "kind", listKinds(props));
  if (grids.length === 0) return <NothingInView />;
  return (
    <>
      <Legend task={view.task} states={grids.flatMap(listStates)}>
        An empty cell has no sample. A cell opens its attempt; the arrow keys move between cells.
      </Legend>
      {grids.map((grid, at) => {
        const ofKind = grid.rows.filter((row) => !kind || findKind(site, grid, row) === kind);
        const rows = ofKind.filter((row) => FINDERS[finders].test(row, grid)).sort(ORDERS[order].compare);
        const unfound = ofKind.filter((row) => FINDERS.none.test(row, grid)).length;
        return (
          <article class="card" key={at}>
            <ScopeHeading scope={grid} />
            <p class="lead">
              {finders && `${rows.length} of `}
              {counted(ofKind.length, "case")}. Found by none: {unfound}.
            </p>
            {grid.entries.length > 0 && rows.length > 0 && <Grid grid={{ ...grid, rows }} {...props} />}
            <Notes notes={grid.notes} />
          </article>
        );
      })}
    </>
  );
}

export function CasesPage(props: PageProps) {
  const { route } = props;
  const isByKind = route.params.get("by") === "kind";
  const kinds = isByKind ? [] : listKinds(props);
  const choose = (label: string, name: string, choices: Readonly<Record<string, { text: string }>>) => (
    <Segments
      label={label}
      name={name}
      value={chosen(route, name, Object.keys(choices)) ?? ""}
      options={Object.entries(choices).map(([value, { text }]) => [value, text])}
    />
  );
  return (
    <>
      <div class="toolbar">
        {choose("Show", "by", { "": { text: "each case" }, kind: { text: "kinds of bug" } })}
        {kinds.length > 0 && (
          <Select
            label="Kind"
            name="kind"
            value={chosen(route, "kind", kinds) ?? ""}
            options={[["", "all"], ...plain(kinds)]}
          />
        )}
        {!isByKind && choose("Found by", "found", FINDERS)}
        {!isByKind && choose("Order", "sort", ORDERS)}
      </div>
      {isByKind ? <Kinds {...props} /> : <Grids {...props} />}
    </>
  );
}
