import type { ReplyStep, RequestEntry, ToolCall } from "../models/client/index.ts";
import { findTypedCommand, type Step, splitReasoning } from "../models/index.ts";
import { activeNow, digestOfJson } from "../platform/index.ts";

const squeezed = (text: string) => text.replace(/\s+/g, "");

function formatCommand({ tool, input }: ToolCall): string {
  const typed = findTypedCommand({ input });
  return typeof typed === "string" ? typed : `${tool} ${JSON.stringify(input)}`;
}

/** Makes a trajectory of requests that each repeat the conversation so far, keeping each message once. */
export class Transcript {
  /** How often each entry has stood in one request, since an agent may well say the same thing twice. */
  readonly #seen = new Map<string, number>();
  readonly #replies: string[] = [];
  #unanswered: { readonly call: ToolCall; readonly at: number }[] = [];

  constructor(private readonly record: (step: Step) => void) {}

  addRequest(entries: readonly RequestEntry[]): void {
    const counts = new Map<string, number>();
    for (const entry of entries) {
      const key = digestOfJson(entry);
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      if (count <= (this.#seen.get(key) ?? 0)) continue;
      this.#seen.set(key, count);
      this.#add(entry);
    }
  }

  /** Of a reply that is recorded already, so that it is known when it comes back. */
  noteReply({ text, calls }: ReplyStep): void {
    this.#replies.push(squeezed(text));
    // The newest come first, so that a call that was never answered cannot take a later one's result.
    this.#unanswered.unshift(...calls.map((call) => ({ call, at: activeNow() })));
  }

  #add(entry: RequestEntry): void {
    if (entry.role !== "tool") {
      // A reply comes back with the reasoning that was taken out of its text.
      const text = squeezed(entry.role === "assistant" ? splitReasoning(entry.text).text : entry.text);
      const isEcho = entry.role === "assistant" && this.#replies.some((reply) => reply.includes(text));
      if (text && !isEcho) this.record({ kind: "prompt", ...entry });
      return;
    }
    const asked =
      this.#unanswered.find(({ call }) => call.id === entry.callId) ??
      this.#unanswered.find(({ call }) => call.tool === entry.tool);
    this.#unanswered = this.#unanswered.filter((other) => other !== asked);
    this.record({
      kind: "command",
      callId: asked?.call.id ?? entry.callId,
      command: asked ? formatCommand(asked.call) : (entry.tool ?? ""),
      output: entry.text,
      durationMs: asked ? Math.round(activeNow() - asked.at) : 0,
    });
  }
}
