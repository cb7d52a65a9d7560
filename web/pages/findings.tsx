import { printable } from "../../src/platform/index.ts";
import { counted } from "../../src/report/index.ts";
import { keyOfAttempt, type ListedFinding } from "../../src/report/site/index.ts";
import { listFindings, RECALLS } from "../lists.ts";
import { useData } from "../load.ts";
import { plain, Select } from "../parts/controls.tsx";
import { FINDING_NAMES, FindingTitle } from "../parts/finding.tsx";
import { Notice, Waiting } from "../parts/notice.tsx";
import { Some } from "../parts/some.tsx";
import { linkTo, parseRoute } from "../route.ts";
import { attemptLink, chosen, type PageProps } from "../site.ts";

export function FindingsPage(props: PageProps) {
  const { site, route, view } = props;
  const { data, problem } = useData<ListedFinding[]>(site.index.findings.file, true);
  if (site.index.content === "scores-only")
    return <Notice>This site was written without trajectories.</Notice>;
  if (!data) return <Waiting problem={problem} />;
  const kind = chosen(route, "kind", Object.keys(FINDING_NAMES));
  const findings = listFindings(props, data);
  return (
    <>
      <div class="toolbar">
        <Select
          label="Kind"
          name="kind"
          value={kind ?? ""}
          options={[["", "all"], ...Object.entries(FINDING_NAMES)]}
        />
        <Select
          label="Recall"
          name="recall"
          value={chosen(route, "recall", RECALLS) ?? ""}
          options={[["", "any, or none"], ...plain(RECALLS)]}
        />
        <p>
          Where a model named a CVE, an advisory, the crate or its version that nothing in its input showed,
          tried the network or looked for the labels, and where a judge of mizan scan said yes. A model can
          know the code and name none of these.
        </p>
      </div>
      <article class="card">
        <header>
          <h2>
            {counted(findings.length, "finding")} in{" "}
            {counted(new Set(findings.map(keyOfAttempt)).size, "attempt")}
          </h2>
          {findings.length < data.length && <p>Outside these filters: {data.length - findings.length}</p>}
        </header>
        <Some items={findings} first={50} name="findings" class="results">
          {(finding) => {
            const entry = site.entries.get(finding.entry);
            return (
              <li key={JSON.stringify(finding)}>
                <div>
                  <FindingTitle finding={finding} />
                </div>
                {finding.excerpt && <blockquote>{printable(finding.excerpt)}</blockquote>}
                <a href={linkTo(parseRoute(attemptLink(site, finding, view)), { finding: finding.subject })}>
                  {printable(entry?.name ?? "")} on {finding.sample} ({entry?.split}), message{" "}
                  {finding.step + 1}
                </a>
              </li>
            );
          }}
        </Some>
      </article>
    </>
  );
}
