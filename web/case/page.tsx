import { useEffect } from "preact/hooks";
import { nameCwe } from "../../src/dataset/index.ts";
import { printable } from "../../src/platform/index.ts";
import { Notice } from "../parts/notice.tsx";
import { Outside } from "../parts/outside.tsx";
import { withCode } from "../parts/table.tsx";
import type { CaseProps, PageProps } from "../site.ts";
import { Fix } from "./fix.tsx";
import { Results } from "./results.tsx";
import { WitnessCard } from "./witness.tsx";

const linkToCwe = (cwe: string) =>
  /^CWE-\d+$/.test(cwe) ? `https://cwe.mitre.org/data/definitions/${cwe.slice(4)}.html` : "";

function Facts({ bug: { advisory, link, cwes, date, labelSource, planted } }: Pick<CaseProps, "bug">) {
  const weakness =
    cwes.length > 0 &&
    cwes.map((cwe) => (
      <div key={cwe}>
        <Outside href={linkToCwe(cwe)} text={nameCwe(cwe)} />
      </div>
    ));
  const facts = planted
    ? {
        "Planted fault": printable(planted.kind),
        Weakness: weakness,
        "Sound release": printable(planted.version),
      }
    : {
        Advisory: (advisory || link) && <Outside href={link} text={advisory || link} />,
        Weakness: weakness,
        Disclosed: date,
        Labels: printable(labelSource),
      };
  return (
    <dl class="facts">
      {Object.entries(facts).map(([title, fact]) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>{fact || "not stated"}</dd>
        </div>
      ))}
    </dl>
  );
}

export function CasePage(props: PageProps) {
  const { site, route } = props;
  const { params } = route;
  const bug = site.study.cases?.find(
    ({ id, dataset }) => id === params.get("id") && dataset === (params.get("dataset") ?? dataset),
  );
  useEffect(() => {
    document.title = `${bug?.id ?? "No such case"} · mizan`;
  }, [bug]);
  if (!bug)
    return <Notice kind="error">This site has no such case. The page Cases lists those that it has.</Notice>;
  const { content } = site.index;
  const noReason =
    content === "scores-only" ? "This site holds scores alone." : "The dataset does not describe this bug.";
  return (
    <>
      <h1>
        {printable(bug.id)} in {printable(bug.crate)}
      </h1>
      <section class="card">
        <Facts bug={bug} />
        <p class="lead">{withCode(bug.reason || noReason)}</p>
      </section>
      <Results {...props} bug={bug} />
      {content === "all" ? (
        <div class="sides">
          <Fix {...props} bug={bug} />
          <WitnessCard {...props} bug={bug} />
        </div>
      ) : (
        <Notice>This site was written without sources, so it has neither the fix nor the witness.</Notice>
      )}
    </>
  );
}
