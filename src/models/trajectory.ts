import { z } from "zod";

const count = z.int().nonnegative();

export const usageSchema = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  reasoning: count,
});
/** Counts of tokens. `input` includes the cached ones and `output` the reasoning ones. */
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    reasoning: a.reasoning + b.reasoning,
  };
}

export const sumTokens = ({ input, output }: Usage) => input + output;

/** US dollars. Null when the price or the usage is not known, which is never the same as 0. */
export const costSchema = z.number().nonnegative().nullable();
export type Cost = z.infer<typeof costSchema>;

/** Tokens, and their cost in US dollars, which is null if it is not known. */
export interface Spending {
  readonly usage: Usage;
  readonly cost: Cost;
}

export const NO_SPENDING: Spending = { usage: NO_USAGE, cost: 0 };

/** One unknown cost makes the sum unknown. Sums are rounded, so that their order does not show. */
export function addSpending(a: Spending, b: Spending): Spending {
  const cost = a.cost === null || b.cost === null ? null : Number((a.cost + b.cost).toFixed(12));
  return { usage: addUsage(a.usage, b.usage), cost };
}

/** What `total` has beyond `part`. It is nothing unless it has more tokens. */
export function subtractSpending(total: Spending, part: Spending): Spending {
  if (sumTokens(total.usage) <= sumTokens(part.usage)) return NO_SPENDING;
  const usage = { ...NO_USAGE };
  for (const kind of Object.keys(usage) as (keyof Usage)[])
    usage[kind] = Math.max(0, total.usage[kind] - part.usage[kind]);
  const cost =
    total.cost === null || part.cost === null
      ? null
      : Math.max(0, Number((total.cost - part.cost).toFixed(12)));
  return { usage, cost };
}

export const stepSchema = z.discriminatedUnion("kind", [
  /** Text that the model was given. Only an outside agent puts words in the assistant's mouth. */
  z.object({ kind: z.literal("prompt"), role: z.enum(["system", "user", "assistant"]), text: z.string() }),
  z.object({
    kind: z.literal("reply"),
    text: z.string(),
    reasoning: z.string(),
    calls: z.array(z.object({ id: z.string(), tool: z.string(), input: z.unknown() })),
    finish: z.string(),
    usage: usageSchema,
    cost: costSchema,
  }),
  /** A command and what the agent was shown of it. A call that mizan did not run has no exit code. */
  z.object({
    kind: z.literal("command"),
    callId: z.string().optional(),
    command: z.string(),
    output: z.string(),
    exitCode: z.int().optional(),
    durationMs: count,
  }),
  /** A request that failed and is sent again. The agent does not see this. */
  z.object({
    kind: z.literal("retry"),
    reason: z.string(),
    waitMs: count,
    /** What the model is held to now, if the provider throttled. */
    requestsAtOnce: count.optional(),
  }),
  /** A request of an outside agent that the proxy did not pass on. */
  z.object({ kind: z.literal("refused"), reason: z.string() }),
]);
/** One entry of an attempt's trajectory. */
export type Step = z.infer<typeof stepSchema>;

/** The shell command in a tool call's input, under either name that agents give it. It need not be text. */
export function findTypedCommand({ input }: { readonly input: unknown }): unknown {
  const { command, cmd } = Object(input);
  return command ?? cmd;
}

/** `atMs` counts from the start of the attempt to the end of the step. */
export const timedStepSchema = z.intersection(stepSchema, z.object({ atMs: count }));
export type TimedStep = z.infer<typeof timedStepSchema>;
