import { z } from "zod";
import type { Dataset } from "./sample.ts";

const historySchema = z
  .array(
    z.looseObject({ mutations: z.array(z.string()), protocol: z.string(), split_version: z.int().nullish() }),
  )
  .catch([]);

/** The rounds of mutation that a stored dataset has been through. */
export function mutationHistory({
  information,
}: Pick<Dataset, "information">): z.infer<typeof historySchema> {
  return historySchema.parse(information.mutations ?? []);
}
