import { nameCwe } from "../../src/dataset/index.ts";
import { printable } from "../../src/platform/index.ts";
import { findCase } from "../../src/report/index.ts";
import type { FoundAttempt } from "../lists.ts";
import { Outside } from "../parts/outside.tsx";
import { Some } from "../parts/some.tsx";
import { withCode } from "../parts/table.tsx";
import { caseLink, type PageProps } from "../site.ts";

/** What the sample's bugs are or, if it is patched, were. */
export function Bugs({ site, route, entry, slot }: PageProps & FoundAttempt) {
  const bugs = slot.cases.flatMap((id) => findCase(site.study, entry, id) ?? []);
  return (
    <Some items={bugs} first={3} class="bugs">
      {(bug) => (
        <li key={bug.id}>
          <strong>
            {slot.vulnerable ? "The bug" : "The bug that is fixed here"},{" "}
            <a href={caseLink(route, bug)}>{bug.id}</a>:
          </strong>{" "}
          {withCode(bug.reason ?? "")}{" "}
          <small>
            {bug.planted && `Planted: ${printable(bug.planted.kind)} · `}
            {printable(bug.cwes.map(nameCwe).join(" · "))}
            {(bug.advisory || bug.link) && (
              <>
                {bug.cwes.length > 0 && " · "}
                <Outside href={bug.link} text={bug.advisory || bug.link} />
              </>
            )}
          </small>
        </li>
      )}
    </Some>
  );
}
