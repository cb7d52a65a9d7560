import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { cachedFolder } from "../platform/cache.ts";
import { digestOfJson } from "../platform/digest.ts";
import { parseJsonAs } from "../platform/documents.ts";
import { digestOfFiles, readFiles } from "../platform/files.ts";
import { version } from "../platform/version.ts";
import type { Step } from "./engine.ts";

const span = { start: z.number(), end: z.number() };
const stepsSchema = z.array(
  z.object({
    mutation: z.string(),
    declined: z.record(z.string(), z.number()),
    sites: z.array(
      z.object({
        edits: z.array(
          z.object({
            ...span,
            file: z.string(),
            parts: z.array(z.union([z.string(), z.object(span)])),
            respells: z.boolean().optional(),
          }),
        ),
        renames: z.object({ from: z.string(), to: z.string(), kind: z.string() }).optional(),
        moves: z.array(z.object({ path: z.string(), name: z.string() })).optional(),
      }),
    ),
  }),
);

let ownDigest: string | undefined;

/** Of the code that mutates, so that editing a mutation in a clone never brings back a stale mutant. */
function digestOfOwnCode(): string {
  const digestOf = (folder: string) =>
    digestOfFiles(
      readFiles(fileURLToPath(new URL(folder, import.meta.url)), (file) => file.endsWith(".d.ts")),
    );
  ownDigest ??= digestOfJson([version(), digestOf("."), digestOf("../rust")]);
  return ownDigest;
}

/** The edits are stored, not their result, because labels have to follow them and are not in the key. */
export async function cachedSteps(key: unknown, make: () => Promise<Step[]>): Promise<Step[]> {
  let made: Step[] | undefined;
  const folder = await cachedFolder("mutants", digestOfJson([digestOfOwnCode(), key]), async (draft) => {
    made = await make();
    writeFileSync(path.join(draft, "steps.json"), JSON.stringify(made));
  });
  const file = path.join(folder, "steps.json");
  return made ?? parseJsonAs(stepsSchema, readFileSync(file, "utf8"), file);
}
