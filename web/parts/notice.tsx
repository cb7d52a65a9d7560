import type { ComponentChildren } from "preact";
import { PLANTED_WARNING } from "../../src/dataset/index.ts";
import { printable } from "../../src/platform/index.ts";
import { counted } from "../../src/report/index.ts";
import { type Content, PUBLISHING } from "../../src/report/site/index.ts";
import { Some } from "./some.tsx";

export function Notice({ kind, children }: { kind?: "error" | "warning"; children: ComponentChildren }) {
  return (
    <p class={`notice ${kind ?? ""}`} role={kind === "error" ? "alert" : undefined}>
      {children}
    </p>
  );
}

export const NothingInView = () => <Notice>No attempt passes these filters. Loosen or clear them.</Notice>;

export const Waiting = ({ problem }: { problem?: string }) =>
  problem ? <Notice kind="error">{problem}</Notice> : <p class="waiting">Loading…</p>;

export function PublishingNotice({ content, planted }: { content: Content; planted: boolean }) {
  if (content === "scores-only") return null;
  return (
    <details class="publishing">
      <summary>
        {planted
          ? "Publishing this site gives its planted bugs away."
          : content === "all"
            ? "Publishing this site publishes the mutants and their labels."
            : "Sources are left out, but answers and replies can still quote the mutants."}
      </summary>
      {PUBLISHING[content]} {planted && PLANTED_WARNING}
    </details>
  );
}

export function DamageNotice({ damaged }: { damaged: readonly string[] }) {
  if (damaged.length === 0) return null;
  return (
    <details class="notice warning" open={damaged.length <= 3}>
      <summary>{counted(damaged.length, "file")} could not be read. The rest is shown.</summary>
      <Some items={damaged} first={20}>
        {(problem) => <li class="mono">{printable(problem)}</li>}
      </Some>
    </details>
  );
}

export function Notes({ notes }: { notes: readonly ComponentChildren[] }) {
  return notes.length === 0 ? null : (
    <ul class="notes">
      {notes.map((note, at) => (
        <li key={at}>{note}</li>
      ))}
    </ul>
  );
}
