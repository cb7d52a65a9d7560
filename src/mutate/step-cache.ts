import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { cachedFolder } from "../platform/cache.ts";
import { digestOfJson } from "../platform/digest.ts";
import { parseJsonAs } from "../platform/documents.ts";
import { digestOfLayers } from "../platform/own-code.ts";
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

/** The edits are stored, not their result, because labels have to follow them and are not in the key. */
export async function cachedSteps(key: unknown, make: () => Promise<Step[]>): Promise<Step[]> {
  ownDigest ??= digestOfLayers("mutate", "rust");
  let made: Step[] | undefined;
  const folder = await cachedFolder("mutants", digestOfJson([ownDigest, key]), async (draft) => {
    made = await make();
    writeFileSync(path.join(draft, "steps.json"), JSON.stringify(made));
  });
  const file = path.join(folder, "steps.json");
  return made ?? parseJsonAs(stepsSchema, readFileSync(file, "utf8"), file);
}
