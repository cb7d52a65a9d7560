import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "../../src/cli/output/progress.ts";
import { NO_SPENDING } from "../../src/models/index.ts";

test("a day's run logs its first attempt, its last, each fault and about a hundred lines between", () => {
  let now = 0;
  const lines = [];
  vi.stubEnv("TERM", "dumb");
  vi.spyOn(performance, "now").mockImplementation(() => now);
  vi.spyOn(process.stderr, "write").mockImplementation((line) => lines.push(line));
  onTestFinished(() => vi.restoreAllMocks());
  const { listener } = new Progress();
  listener({ kind: "start", folder: "run", total: 8640, done: 0, spent: NO_SPENDING });
  for (let made = 1; made <= 8640; made++) {
    now += 10_000;
    const outcome = made === 5000 ? "harness-fault" : "answered";
    const attempt = { agent: "a", model: null, sample: "s", split: "vanilla", outcome, detail: "lost" };
    listener({ kind: "attempt", attempt, final: true });
  }
  expect([lines[1], lines.at(-1)]).toEqual([
    "[1/8640 done, about 24 h 0 min left]\n",
    "[8639/8640 done, 1 faults]\n",
  ]);
  expect(lines).toContain("a on s (vanilla): harness-fault, given up: lost\n");
  expect(lines.length).toBeGreaterThan(50);
  expect(lines.length).toBeLessThan(110);
});
