import { expect, it } from "vitest";
import { chooseConcurrency, listCgroupRoom } from "../../src/sandbox/limits/concurrency.ts";
import { scratch } from "../support/scratch.ts";

const SMALL = { memoryMb: 256, diskMb: 256, processes: 10 };

it.each([
  ["all that are wanted, if they fit", { wanted: 2 }, 16_384, 2, false],
  ["as many as fit", { wanted: 8 }, 24_000, 2, true],
  ["one, if none fits", { wanted: 8 }, 0, 1, true],
  ["more under lower limits", { wanted: 8, limits: SMALL }, 2048, 4, true],
  ["fewer if a job holds two", { wanted: 8, limits: SMALL, sandboxesPerJob: 2 }, 2048, 2, true],
  ["all, if they open no sandbox", { wanted: 8, sandboxesPerJob: 0 }, 0, 8, false],
  ["what the user asks for", { wanted: 2, requested: 5 }, 100, 5, false],
])("runs %s", (_, workload, freeMb, concurrency, isNoted) => {
  const choice = chooseConcurrency(workload, freeMb);
  expect([choice.concurrency, choice.note !== undefined]).toEqual([concurrency, isNoted]);
});

it.each([
  ["one more disk", { wanted: 4 }, 23_000, 1],
  ["nothing past a whole disk", { wanted: 4 }, 20_479, 0],
  ["nothing if not even one sandbox fits", { wanted: 4 }, 5000, 0],
  ["no more than are wanted", { wanted: 2, limits: { ...SMALL, diskMb: 16 } }, 500, 1],
])("has room beside the running sandboxes for %s", (_, workload, freeMb, waiting) => {
  expect(chooseConcurrency(workload, freeMb).waiting).toBe(waiting);
});

it("takes from each cgroup's limit what is in use, but not cached files", () => {
  const stat = "anon 100\nshmem 50\nactive_file 200\ninactive_file 300\n";
  const cgroups = [
    { "memory.max": "max\n", "memory.high": "max\n", "memory.current": "650\n", "memory.stat": stat },
    { "memory.max": "1000\n", "memory.high": "800\n", "memory.current": "650\n", "memory.stat": stat },
    {
      "memory.limit_in_bytes": "5000\n",
      "memory.usage_in_bytes": "3000\n",
      "memory.stat": "active_file 1\ntotal_active_file 400\ntotal_inactive_file 600\n",
    },
  ];
  expect(listCgroupRoom(cgroups.map((files) => scratch(files)))).toEqual([850, 650, 3000]);
});
