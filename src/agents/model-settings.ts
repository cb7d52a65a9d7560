import { z } from "zod";

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

const rate = z.number().nonnegative();

/** US dollars per million tokens. Cached tokens without a rate of their own cost as much as other input. */
export const priceSchema = z.object({
  input: rate,
  output: rate,
  cache_read: rate.optional(),
  cache_write: rate.optional(),
});
export type Price = z.infer<typeof priceSchema>;

/** How a run calls one model. Null leaves the choice to the provider or, for the price, to the price list. */
export const modelSettingsSchema = z.object({
  base_url: z.string(),
  temperature: z.number().nullable(),
  effort: z.enum(EFFORTS).nullable(),
  max_output_tokens: z.int().nullable(),
  price: priceSchema.nullable(),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
