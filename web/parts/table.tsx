import type { ComponentChildren } from "preact";
import { printable } from "../../src/platform/index.ts";
import {
  counted,
  describeSetting,
  type EntryHead,
  percent,
  range,
  type TableScope,
} from "../../src/report/index.ts";
import type { MetricEstimate } from "../../src/score/index.ts";

/** A wide table scrolls by itself, by keyboard too, and the page does not. */
export function Table({
  label,
  class: name,
  children,
}: {
  label: string;
  class?: string;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be able to take the focus
    <section class="scroller" aria-label={label} tabIndex={0}>
      <table class={name}>{children}</table>
    </section>
  );
}

export function ScopeHeading({ scope, children }: { scope: TableScope; children?: ComponentChildren }) {
  return (
    <header>
      <div>
        <h2>
          {scope.split}
          {scope.planted && ", planted bugs"}
        </h2>
        <p>
          {counted(scope.samples, "sample")} of {counted(scope.crates, "crate")} · {describeSetting(scope)}
          {scope.filters && ` · only ${printable(scope.filters)}`}
        </p>
      </div>
      {children}
    </header>
  );
}

/** It may break after a provider's name. */
export const breakable = (name: string) =>
  printable(name)
    .split(/(?<=\/)/)
    .flatMap((part, at) => [part, <wbr key={at} />]);

/** A sentence in which backticks mark code. */
export const withCode = (text: string) =>
  printable(text)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

export function Name({ entry, finished }: { entry: EntryHead; finished: boolean }) {
  return (
    <>
      {breakable(entry.name)} {entry.isBaseline && <span class="tag">baseline</span>}
      {!finished && <span class="tag warning">unfinished</span>}
    </>
  );
}

const across = (rate: number) => `${100 * rate}%`;

export function EstimateCell({
  estimate,
  detail,
  isBest,
}: {
  estimate: MetricEstimate;
  detail?: string;
  isBest?: boolean;
}) {
  const { value, interval } = estimate;
  const Value = isBest ? "strong" : "span";
  return (
    <td class="estimate">
      <div>
        <Value class="value">{percent(value)}</Value> <small title="95% interval">{range(interval)}</small>
      </div>
      {value !== null && (
        <div class="gauge" aria-hidden="true">
          {interval && <span style={{ left: across(interval[0]), right: across(1 - interval[1]) }} />}
          <i style={{ left: across(value) }} />
        </div>
      )}
      {value !== null && detail && <small>{detail}</small>}
    </td>
  );
}
