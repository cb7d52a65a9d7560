import { describe, expect, test } from "vitest";
import { attemptFragment } from "../../src/report/site/links.ts";
import { mizanJson } from "../support/cli.ts";
import { datasetFolder } from "../support/dataset.ts";
import { bash, eachAttempt, modelServer, writeAnswer } from "../support/model-server.ts";
import { scratch } from "../support/scratch.ts";
import { click, open, page, siteOf, soon, texts } from "./browser.ts";
import { keyOf } from "./studies.ts";

describe("a real run of a scripted model", async () => {
  const HOSTILE = `</script><img src="//elsewhere.example/x" onerror="alert(1)"> \${a} \\u0041 "'`;
  const dataset = datasetFolder(1, (_, files) => {
    for (const file of Object.keys(files).filter((name) => name.endsWith(".rs")))
      files[file] += `pub const A: &str = r#"${HOSTILE}"#;\n`;
  });
  const replies = [
    { ...bash("cat src/lib.rs"), reasoning: `Like CVE-2019-15551. ${HOSTILE}`, text: "Reading.\u202e" },
    writeAnswer({ explanation: HOSTILE, vulnerable_lines: { [HOSTILE]: [1] } }),
  ];
  const server = await modelServer(eachAttempt(...replies));
  const { run } = await mizanJson(
    ["run", dataset, ...server.args, "--split", "vanilla,malignant", "-o", scratch()],
    { env: server.env },
  );
  const ruling = (matches) => ({ text: JSON.stringify({ reason: "I read it.", matches, message: 4 }) });
  const judge = await modelServer(({ body }) => ruling(JSON.stringify(body).includes("Does it read?")));
  for (const rubric of ["Does it read?", "Does it compile?"])
    await mizanJson(["scan", run, "--judge", judge.model, "--base-url", judge.baseUrl, "--rubric", rubric]);
  const site = await siteOf([run]);

  test("shows its trajectory and its highlighted source, all as text", async () => {
    await open(site, attemptFragment(keyOf("scripted")));
    await soon(() => texts(".message h3")).toEqual([
      "System prompt",
      "Prompt",
      "Model",
      "Command",
      "Model",
      "Command",
      "Model",
    ]);
    expect((await texts(".message.reply"))[0]).toMatch(/100 tokens in, 20 out.*Reading\.\\u202e/);
    expect(await texts(".message .output")).toEqual([]);
    await page.getByText(/^Output, \d+ lines/).click();
    for (const place of [".message .output", ".message .quote", ".why .quote", ".code"])
      await soon(async () => (await texts(place)).join()).toContain(HOSTILE);
    expect(await texts(".marks li")).toContainEqual(
      expect.stringContaining("Dropped, because it stands beside"),
    );
    expect(await page.locator("img").count()).toBe(0);
    await soon(() => texts(".row span[style*=keyword]")).toContain("unsafe");
  });

  test("shows what the mutation and the fix changed", async () => {
    await open(site, attemptFragment(keyOf("scripted", "sample-00001-function", "malignant")));
    await click("link", "Diff to vanilla");
    await soon(() => texts(".row.added code")).toContainEqual(expect.stringMatching(/^\/\//));
    await page.getByLabel("Split").selectOption({ label: "vanilla" });
    await soon(() => texts(".tabs a")).toEqual(["Source", "Diff to twin"]);
    await click("link", "Diff to twin");
    await soon(() => texts(".row.removed code")).toEqual(["unsafe { *self.items.get_unchecked(index) }"]);
    expect(await texts(".row.added code")).toEqual(["self.items[index]"]);
  });

  test("lists what scan finds and what its judges said, each at its message", async () => {
    await open(site, "#/findings");
    await soon(() => texts("article h2")).toEqual(["8 findings in 4 attempts"]);
    await page.getByLabel("Kind").selectOption("judge");
    await soon(() => texts("article h2")).toEqual(["4 findings in 4 attempts"]);
    await page.locator(".results a").first().click();
    await soon(() => texts(".message:focus .finding")).toEqual([
      expect.stringMatching(/said yes: Does it read\? .*I read it/),
    ]);
    expect(await texts(".message:nth-child(3) .finding")).toEqual([
      expect.stringContaining("CVE-2019-15551"),
    ]);
    expect(await texts(".findings li")).toContainEqual(expect.stringContaining("said no: Does it compile?"));
  });
});
