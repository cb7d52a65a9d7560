import { useMemo } from "preact/hooks";
import { printable } from "../../src/platform/index.ts";
import type { ShownWitness } from "../../src/report/site/index.ts";
import { CodeLine, splitLines } from "../attempt/code-line.tsx";
import { useHighlighted } from "../attempt/highlight.ts";
import { useData } from "../load.ts";
import { Notice, Waiting } from "../parts/notice.tsx";
import type { CaseProps } from "../site.ts";

function Listing({ source }: { source: string }) {
  const lines = useMemo(() => splitLines(source), [source]);
  const tokens = useHighlighted("witness.rs", lines);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be able to take the focus
    <section class="code" aria-label="The witness" tabIndex={0}>
      {lines.map((text, at) => (
        <CodeLine key={at} text={text} tokens={tokens[at]} marks={undefined} class="">
          <span class="number">{at + 1}</span>
        </CodeLine>
      ))}
    </section>
  );
}

export function WitnessCard({ site, bug }: CaseProps) {
  const { data, problem } = useData<ShownWitness[]>(site.index.witnesses);
  const witness = data?.find(({ id, dataset }) => id === bug.id && dataset === bug.dataset);
  const { source, note = "", oracle } = witness ?? {};
  return (
    <section class="card pane">
      <header>
        <div>
          <h2>The witness</h2>
          {source && (
            <p>
              A regression test that fails on the vulnerable twin and passes on the patched one. Oracle:{" "}
              {oracle}. {printable(note)}
            </p>
          )}
        </div>
      </header>
      {!data && <Waiting problem={problem} />}
      {data && !witness && (
        <Notice>
          {bug.planted
            ? "The witness is in the planted dataset, which was no longer in its place when this site was written."
            : "A site shows only the witnesses of planted bugs and of the catalog that comes with mizan."}
        </Notice>
      )}
      {witness && !source && <Notice>This case has none. {printable(note)}</Notice>}
      {source && <Listing source={source} />}
    </section>
  );
}
