import { z } from "zod";

const count = z.int().nonnegative();

/** `input` includes the cached tokens and `output` the reasoning ones. */
export const usageSchema = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  reasoning: count,
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    reasoning: a.reasoning + b.reasoning,
  };
}

export const stepSchema = z.discriminatedUnion("kind", [
  /** Text that the harness gave the agent. */
  z.object({ kind: z.literal("prompt"), role: z.enum(["system", "user"]), text: z.string() }),
  z.object({
    kind: z.literal("reply"),
    text: z.string(),
    reasoning: z.string(),
    calls: z.array(z.object({ id: z.string(), tool: z.string(), input: z.unknown() })),
    finish: z.string(),
    usage: usageSchema,
  }),
  /** A command and what the agent was shown of it. A call that could not be run has no exit code. */
  z.object({
    kind: z.literal("command"),
    callId: z.string().optional(),
    command: z.string(),
    output: z.string(),
    exitCode: z.int().optional(),
    durationMs: count,
  }),
  /** A request that failed and is sent again. The agent does not see this. */
  z.object({ kind: z.literal("retry"), reason: z.string(), waitMs: count }),
]);
export type Step = z.infer<typeof stepSchema>;
