import { memoize } from "../../platform/index.ts";
import { formatTable } from "./table.ts";

type Rows = readonly (readonly string[])[];

/** A name longer than this may get a line to itself. */
const NAME_ROOM = 24;
const GAP = 2;

/**
 * A table within `width` columns. The column before `firstNumeric` holds the rows' names. A name that has no room
 * stands on a line of its own above its figures, and figures that have none go on in a second block.
 */
export function fitTable(head: readonly string[], rows: Rows, firstNumeric: number, width: number): string {
  const nameColumn = firstNumeric - 1;
  const measure = memoize((column: number) =>
    [head, ...rows].reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const sumWidths = (from: number, to: number) =>
    head.slice(from, to).reduce((sum, _, at) => sum + measure(from + at) + GAP, 0);
  const indent = sumWidths(0, nameColumn);
  const findRoom = (end: number) => width - indent - sumWidths(firstNumeric, end);
  let end = head.length;
  while (end > firstNumeric + 1 && findRoom(end) < Math.min(NAME_ROOM, measure(nameColumn))) end--;

  const isLong = (row: readonly string[]) =>
    (row[nameColumn]?.length ?? 0) > Math.max(findRoom(end), NAME_ROOM);
  const block = rows.map((row) =>
    row.slice(0, end).map((cell, at) => (isLong(row) && at <= nameColumn ? "" : cell)),
  );
  const [header = "", ...lines] = formatTable(head.slice(0, end), block, firstNumeric).split("\n");
  const label = (row: readonly string[]) =>
    row
      .slice(0, firstNumeric)
      .map((cell, at) => (at < nameColumn ? cell.padEnd(measure(at) + GAP) : cell))
      .join("");
  const first = [
    header,
    ...rows.flatMap((row, at) => [...(isLong(row) ? [label(row)] : []), lines[at]]),
  ].join("\n");
  if (end === head.length) return first;
  const keepRest = (row: readonly string[]) => [...row.slice(0, firstNumeric), ...row.slice(end)];
  return `${first}\n\n${fitTable(keepRest(head), rows.map(keepRest), firstNumeric, width)}`;
}
