import { closeSync, constants, fstatSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { costSchema, type Spending, sumTokens, usageSchema } from "../../models/index.ts";
import { formatJson, formatVersion, InputError } from "../../platform/index.ts";
import { RUN_FORMAT, readRecord } from "./store.ts";

/** The running total. Unlike the records, it holds the replies of attempts that a killed process took with it. */
const LEDGER_FILE = "spent.json";

const ledgerSchema = z.object({
  format_version: formatVersion(RUN_FORMAT),
  usage: usageSchema,
  cost: costSchema,
});

/**
 * Done at each reply, so it doesn't wait for the disk: after a power cut the records stand in. One small write covers
 * the old text, and a kill cannot split that. A rename would make ext4 write the file out each time.
 */
export function writeLedger(run: string, { usage, cost }: Spending): void {
  const file = openSync(path.join(run, LEDGER_FILE), constants.O_WRONLY | constants.O_CREAT);
  try {
    writeFileSync(file, formatJson({ format_version: RUN_FORMAT, usage, cost }).padEnd(fstatSync(file).size));
  } finally {
    closeSync(file);
  }
}

/** All that the run is known to have spent, given the sum of its records. */
export function readTotalSpending(run: string, recorded: Spending): Spending {
  const ledger = readRecord(ledgerSchema, path.join(run, LEDGER_FILE));
  const { usage, cost } =
    ledger instanceof InputError || sumTokens(ledger.usage) <= sumTokens(recorded.usage) ? recorded : ledger;
  return { usage, cost };
}
