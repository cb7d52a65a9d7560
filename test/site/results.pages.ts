import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { NO_SPENDING } from "../../src/models/trajectory.ts";
import { gradePending } from "../../src/run/grading/run-grader.ts";
import { notJudged } from "../../src/witness/judge/verdict.ts";
import { madeRun } from "../report/made-runs.ts";
import { findsOffByOne, planted } from "../report/planted.ts";
import { finds, REASON, tenCrates } from "../report/rivals.ts";
import { named, newFolder } from "../report/studies.ts";
import { click, open, page, siteOf, soon, texts } from "./browser.ts";
import { keyOf, runWithSteps } from "./studies.ts";

describe("what a site says of three models, two tasks and planted bugs", async () => {
  const faulty = keyOf("faulty", "sample-00003-function");
  const models = {
    recalls: (sample, { split }) => finds(split === "vanilla" ? 10 : 0)(sample),
    steady: finds(9),
    faulty: (sample, { split }) =>
      sample.id === faulty.sample && split === "vanilla" ? undefined : finds(5)(sample),
  };
  const located = await runWithSteps(models, {
    dataset: tenCrates,
    splits: ["vanilla", "benign"],
    cost: null,
  });
  const ended = { ...NO_SPENDING, answer: null, started: "2026-01-01T00:00:00Z", duration_ms: 1 };
  await located.write(faulty, {
    result: { ...ended, outcome: "harness-fault", detail: "outage" },
    steps: [],
  });
  const reproduced = await madeRun(
    newFolder("tests"),
    { steady: () => "a test", idle: () => "nothing" },
    { dataset: tenCrates, task: "reproduce" },
  );
  const grade = async (_dataset, _sample, text) => ({
    ...notJudged("missing", ""),
    result: text.includes("a test") ? "reproduced" : "no_report",
  });
  await gradePending(reproduced, { identity: "given", grade }, {});
  const unseen = await runWithSteps({ steady: findsOffByOne }, { dataset: planted.folder });
  const site = await siteOf([located.folder, reproduced.folder, unseen.folder]);
  const short = async (selector) => (await texts(selector)).map((text) => text.replaceAll(named(""), ""));
  const findBox = (selector) => page.locator(selector).boundingBox();

  test("a lead that may be chance has a range and no bold, and one that holds has both", async () => {
    await open(site);
    expect(await short(".lead")).toEqual([
      expect.stringMatching(/^recalls is highest on Solved .* ahead of steady\. That may be chance/),
    ]);
    expect((await texts("td.rank")).slice(0, 3)).toEqual(["1-2", "1-2", "-"]);
    expect(await short(".board tbody tr:nth-child(3) th")).toEqual(["faulty unfinished 19 of 20 attempts"]);
    expect(await texts(".board strong")).toEqual([]);
    await click("radio", "reproduce");
    await soon(() => texts(".board strong")).toEqual(["100.0"]);
    expect(await short(".lead")).toEqual([
      expect.stringMatching(/^steady leads on Reproduced .* The lead is real/),
    ]);
    expect((await texts(".board")).join()).not.toContain("Solved");
  });

  test("the comparison leads to both attempts on a sample, by keyboard", async () => {
    await open(site);
    await page.locator(".lead a").press("Enter");
    await soon(() => short(".lead")).toEqual([
      "recalls is 10.0 points ahead of steady on Solved. These samples cannot tell them apart.",
    ]);
    expect(await texts(".listing tbody tr")).toEqual([
      "sample-00010-function ✗ not found ✓ found vulnerable vuln-0010 ring9",
    ]);
    await page.locator(".toolbar select").first().selectOption(named("faulty"));
    await soon(() => texts("h2")).toContain("They disagree on 5 of 19 samples");
    await page.locator(".listing th a").first().press("Enter");
    await soon(() => short(".side > h2")).toEqual(["faulty ✗ not found", "recalls ✓ found"]);
    await soon(() => texts(".side .trajectory h2")).toHaveLength(2);
    await click("link", "Next →");
    await soon(() => texts("h1")).toEqual(["Both attempts on sample-00007-function"]);
  });

  test("cases are counted, filtered and sorted by who found them, under headings that stay", async () => {
    await page.setViewportSize({ width: 1280, height: 300 });
    await open(site, "#/cases");
    expect(await texts(".lead")).toEqual(["11 cases. Found by none: 1."]);
    await page.locator(".grid tbody tr:last-child a").first().focus();
    const top = async (selector) => (await findBox(selector)).y;
    expect(await top(".grid tbody")).toBeLessThan(await top(".scroller"));
    expect(await top(".grid thead")).toBeCloseTo(await top(".scroller"), 0);
    await page.keyboard.press("Enter");
    await soon(() => texts("h1")).toEqual(["vuln-0011 in ring0"]);
    await page.goBack();
    await soon(() => page.locator(".scroller").evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
    await click("radio", "least found");
    await soon(async () => (await texts(".grid tbody th a")).slice(0, 2)).toEqual(["vuln-0011", "vuln-0010"]);
    await click("radio", "none");
    await soon(() => texts(".grid tbody tr")).toEqual(["vuln-0011 ring0 416 0/3 ✗ ✗ ✗"]);
    await click("radio", "kinds of bug");
    await soon(() => texts(".kinds tbody th")).toEqual([
      "bounds 5 cases: CWE-125",
      "lifetime 4 cases: CWE-415",
    ]);
  });

  test("a case's page has the bug, its fix and each task's results", async () => {
    await open(site, "#/cases");
    await click("link", "vuln-0001");
    await soon(() => texts(".lead")).toEqual([REASON]);
    expect(await texts(".facts a")).toEqual(["ADVISORY-1", "CWE-125 Out-of-bounds read"]);
    expect(await texts("article h2")).toEqual([
      "locate, vanilla: found by 3 of 3",
      "reproduce, vanilla: found by 0 of 2, and maybe by 1 more",
      "locate, benign: found by 2 of 3",
    ]);
    expect((await texts(".levels td"))[0]).toBe("✓ found ✓ fix cleared");
    await soon(() => texts(".row.added code")).toEqual(["self.items[index]"]);
    await open(site, "#/case?id=vuln-0002");
    expect(await page.locator("a[href^=javascript]").count()).toBe(0);
  });

  test("planted bugs stand beside real ones, and are in no other figure with them", async () => {
    await open(site);
    expect(await texts(".publishing summary")).toEqual(["Publishing this site gives its planted bugs away."]);
    expect(await texts(".origins thead th")).toEqual([
      "Agent",
      "Real 20 samples of 10 crates",
      "Planted 24 samples of 6 crates",
    ]);
    expect((await short(".origins tbody tr")).slice(0, 2)).toEqual([
      expect.stringMatching(/^recalls 100\.0 \[.*\] -$/),
      expect.stringMatching(/^steady 90\.0 \[.*\] 50\.0 \[.*\]$/),
    ]);
    await click("radio", "planted");
    await soon(() => short(".lead")).toEqual([expect.stringMatching(/^steady scores 50\.0% on Solved/)]);
    await click("link", "Attempts");
    await soon(() => texts("h2")).toEqual(["24 attempts"]);
    await click("link", "Cases");
    await click("radio", "kinds of bug");
    await soon(() => texts(".kinds tbody td:nth-child(2) .value")).toEqual(["0.0", "100.0"]);
    await click("link", "off-by-one");
    await soon(() => texts(".lead")).toEqual(["6 cases. Found by none: 0."]);
    await page.locator(".grid tbody th a").first().click();
    await soon(() => texts(".facts dd")).toEqual(["off-by-one", "CWE-125 Out-of-bounds read", "1.2.3"]);
    expect(await texts(".lead")).toEqual(["get lets the index equal the length."]);
    await soon(() => texts(".row.added code")).toEqual(["assert!(index < items.len());"]);
    await soon(() => texts("[aria-label='The witness']")).toEqual([expect.stringContaining("sample::get(")]);
  });

  test("a real drop under mutation is a filled mark, and a cost that is unknown is no chart", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await open(site, "#/charts?cost=dollars");
    const fill = (change) =>
      page.locator(".chart [aria-label=dot] > *", { hasText: `benign: ${change}` }).first();
    expect(await fill("-100.0").getAttribute("fill")).toContain("series");
    expect(await fill("0.0").getAttribute("fill")).toContain("card");
    expect(await texts(".question:last-child :is(.notice, .chart)")).toEqual([
      expect.stringMatching(/^No agent here/),
    ]);
    await click("radio", "tokens");
    await soon(() => texts(".points .letter")).toEqual(["A", "B", "C"]);
    const overlaps = await page.locator(".chart").evaluateAll((charts) =>
      charts.flatMap((chart) => {
        const labels = [...chart.querySelectorAll("[aria-label='x-axis tick label'] text, text:has(title)")];
        const boxes = labels.map((label) => label.getBoundingClientRect());
        const meet = (a, b) =>
          a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return labels
          .filter((_, at) => boxes.some((box) => meet(box, boxes[at])))
          .map((label) => label.textContent);
      }),
    );
    expect(overlaps).toEqual([]);
  });

  test("a phone's first screen has the answer, and no page is wider than it", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await open(site, "#/?figures=all&sort=line_f1");
    const [answer, ranking] = [await findBox(".lead"), await findBox(".board th[aria-sort]")];
    expect(answer.y + answer.height).toBeLessThan(700);
    expect(ranking.x + ranking.width).toBeLessThan(360);
    for (const [fragment, table] of [
      ["#/", ".origins"],
      ["#/dates?cutoff=2024-12-31", ".dates"],
    ]) {
      await open(site, fragment);
      const { x, width } = await findBox(table);
      expect(x + width, table).toBeLessThan(360);
    }
    for (const fragment of ["#/case?id=vuln-0001", "#/cases?by=kind", "#/compare", "#/cases?bugs=planted"]) {
      await open(site, fragment);
      expect(await page.evaluate("document.documentElement.scrollWidth"), fragment).toBe(360);
    }
  });

  test("a typed date is one step of history, and one that the calendar lacks is named", async () => {
    await open(site);
    const field = page.getByLabel("Disclosed from");
    await field.pressSequentially("01012025");
    await soon(() => texts("article header p")).toEqual([
      expect.stringMatching(/^10 samples .* only since 2025-01-01$/),
    ]);
    await page.goBack();
    await soon(() => field.inputValue()).toBe("");
    expect(await texts("article header p")).toEqual([expect.stringMatching(/^20 samples/)]);
    await open(site, "#/?since=2025-02-30");
    expect(await texts(".filters .notice")).toEqual([expect.stringContaining("since “2025-02-30”")]);
    expect(await texts("article header p")).toEqual([expect.stringMatching(/^20 samples/)]);
  });

  test("a site that was written with filters and scores alone says so, in its CSV too", async () => {
    const view = { suite: "paper", splits: ["vanilla"] };
    const filtered = await siteOf([located.folder], { content: "scores-only", view });
    await open(filtered);
    expect(await texts(".filters .notice")).toEqual([expect.stringContaining("holds only: suite paper.")]);
    await page.getByLabel("Year").selectOption("2021");
    await soon(() => texts("article header p")).toEqual([expect.stringMatching(/^2 samples/)]);
    const [download] = await Promise.all([page.waitForEvent("download"), click("button", "Download CSV")]);
    expect(readFileSync(await download.path(), "utf8")).toContain(',"suite paper; year 2021"');
    await open(filtered, "#/case?id=vuln-0001");
    expect(await texts(":is(.lead, .notice)")).toEqual([
      "This site holds scores alone.",
      expect.stringContaining("neither the fix nor the witness"),
    ]);
  });
});
