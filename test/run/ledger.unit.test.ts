import { expect, test } from "vitest";
import { NO_SPENDING, NO_USAGE } from "../../src/models/index.ts";
import { readTotalSpending, writeLedger } from "../../src/run/store/ledger.ts";
import { scratch } from "../support/scratch.ts";

test("a total that is shorter to write leaves nothing of the last", () => {
  const run = scratch();
  const later = { usage: { ...NO_USAGE, input: 4 }, cost: 0.4 };
  writeLedger(run, { usage: { ...NO_USAGE, input: 3 }, cost: 0.1 + 0.2 });
  writeLedger(run, later);
  expect(readTotalSpending(run, NO_SPENDING)).toEqual(later);
});
