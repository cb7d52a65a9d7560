import type { FunctionComponent } from "preact";
import { useEffect, useErrorBoundary, useMemo, useRef } from "preact/hooks";
import { describeError } from "../src/platform/index.ts";
import { counted } from "../src/report/index.ts";
import { PUBLISHING } from "../src/report/site/index.ts";
import { AttemptPage } from "./attempt/page.tsx";
import { CasePage } from "./case/page.tsx";
import { useFollowing } from "./live.ts";
import { AttemptsPage } from "./pages/attempts.tsx";
import { BothPage } from "./pages/both.tsx";
import { CasesPage } from "./pages/cases.tsx";
import { ChartsPage } from "./pages/charts.tsx";
import { ComparePage } from "./pages/compare.tsx";
import { DatesPage } from "./pages/dates.tsx";
import { FindingsPage } from "./pages/findings.tsx";
import { LeaderboardPage } from "./pages/leaderboard.tsx";
import { Filters } from "./parts/filters.tsx";
import { DamageNotice, Notice, PublishingNotice } from "./parts/notice.tsx";
import { Progress } from "./parts/progress.tsx";
import { ThemeChoice } from "./parts/theme.tsx";
import { useArrival } from "./place.ts";
import { type Route, useRoute } from "./route.ts";
import { type LoadedSite, type PageProps, readView } from "./site.ts";
import { createTopBar } from "./top-bar.ts";

interface Page {
  readonly name: string;
  readonly title: string;
  readonly Body: FunctionComponent<PageProps>;
  readonly startsWithAllSplits?: boolean;
}

const PAGES: readonly Page[] = [
  { name: "", title: "Leaderboard", Body: LeaderboardPage },
  { name: "compare", title: "Compare", Body: ComparePage },
  { name: "charts", title: "Charts", Body: ChartsPage },
  { name: "cases", title: "Cases", Body: CasesPage },
  { name: "dates", title: "By date", Body: DatesPage },
  { name: "attempts", title: "Attempts", Body: AttemptsPage, startsWithAllSplits: true },
  { name: "findings", title: "Findings", Body: FindingsPage, startsWithAllSplits: true },
];

/** Pages of one thing, which have no filters and no place in the top bar. */
const DETAILS = new Map<string, FunctionComponent<PageProps>>([
  ["attempt", AttemptPage],
  ["both", BothPage],
  ["case", CasePage],
]);

function Content({ site, route }: { site: LoadedSite; route: Route }) {
  const [error] = useErrorBoundary();
  const page = PAGES.find(({ name }) => name === route.page);
  const fresh = readView(site, route, page?.startsWithAllSplits ?? false);
  // Tables are worked out again only when the view changes, not for every parameter.
  const view = useMemo(() => fresh, [JSON.stringify(fresh)]);
  useEffect(() => {
    if (page) document.title = `${page.title} · mizan`;
  }, [page]);
  if (error) return <Notice kind="error">This page cannot be shown: {describeError(error)}</Notice>;
  const Detail = DETAILS.get(route.page);
  if (Detail) return <Detail site={site} route={route} view={view} />;
  if (!page) return <Notice kind="error">There is no such page. Choose one above.</Notice>;
  return (
    <>
      <DamageNotice damaged={site.index.damaged} />
      <h1>{page.title}</h1>
      <Filters site={site} route={route} view={view} />
      <page.Body site={site} route={route} view={view} />
    </>
  );
}

const linkPages = createTopBar(PAGES.map(({ name }) => name));

export function App({ first }: { first: LoadedSite }) {
  const following = useFollowing(first);
  const { site } = following;
  const route = useRoute();
  const main = useRef<HTMLElement>(null);
  useArrival(route.page, main);
  const { content, findings, version } = site.index;
  const linkPage = linkPages(route);
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <a class="brand" href="#/">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <rect width="24" height="24" rx="5" />
            <path d="M5 10h14M12 10l-4 8h8z" />
          </svg>
          mizan
        </a>
        <nav aria-label="Pages">
          {PAGES.map(({ name, title }) => (
            <a key={name} href={linkPage(name)} aria-current={name === route.page ? "page" : undefined}>
              {title}
              {name === "findings" && findings.count > 0 && <span class="count">{findings.count}</span>}
            </a>
          ))}
        </nav>
        <ThemeChoice />
      </header>
      <main ref={main} tabIndex={-1} class={route.page === "attempt" ? "wide" : undefined}>
        <PublishingNotice content={content} planted={site.choices.bugs.includes("planted")} />
        <Progress {...following} />
        <Content key={route.page} site={site} route={route} />
      </main>
      <footer>
        <p>
          Written by mizan {version} from {counted(site.study.runs.length, "run")}:{" "}
          {site.study.runs.map(({ name, created }) => `${name} (${created.slice(0, 10)})`).join(", ")}.
        </p>
        <p>{PUBLISHING[content]}</p>
        <p>
          The method is RustMizan's, and so are the labels of its cases (CC-BY-4.0). Each sample stays under
          its crate's licence.{" "}
          <a href={document.querySelector<HTMLLinkElement>("link[rel=license]")?.href}>
            Licences of this page's code
          </a>
        </p>
      </footer>
    </>
  );
}
