// Speed and memory, as ratios from one run. Arguments choose parts by name.
import { choose } from "../../src/platform/choices.ts";
import type { Figure } from "./measure.ts";

const PARTS: Record<string, () => Promise<{ bench(): AsyncIterable<Figure> }>> = {
  "start-up": () => import("./start-up.ts"),
  "first-run": () => import("./first-run.ts"),
  mutate: () => import("./mutate.ts"),
  "mutate-paper": async () => ({ bench: (await import("./mutate.ts")).benchPaper }),
  "large-crate": () => import("./large-crate.ts"),
  harness: () => import("./harness.ts"),
  "run-memory": async () => ({ bench: (await import("./harness.ts")).benchMemory }),
  grade: () => import("./grade.ts"),
  judge: () => import("./judge.ts"),
  plant: () => import("./plant.ts"),
  report: () => import("./report.ts"),
  "large-report": async () => ({ bench: (await import("./report.ts")).benchLarge }),
  scale: () => import("./scale.ts"),
  queue: () => import("./queue.ts"),
};

const named = process.argv.slice(2).map((name) => choose("part", name, Object.keys(PARTS)));
for (const [part, load] of Object.entries(PARTS)) {
  if (named.length > 0 && !named.includes(part)) continue;
  for await (const { name, value, detail, atMost, atLeast } of (await load()).bench()) {
    const bound = atMost ?? atLeast;
    const isMissed =
      bound !== undefined && !((atLeast ?? -Infinity) <= value && value <= (atMost ?? Infinity));
    const target =
      bound === undefined ? "" : `, target ${Number(bound.toPrecision(3))} ${isMissed ? "MISSED" : "met"}`;
    console.log(`${name}: ${value.toPrecision(3)}${target} (${detail})`);
    if (isMissed) process.exitCode = 1;
  }
}
