import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { makePlanted } from "../../scripts/bench/made-planted.ts";
import { digestOfLabels, openDataset } from "../../src/dataset/open.ts";
import { select } from "../../src/dataset/selection/filters.ts";
import { findPartition } from "../../src/dataset/selection/partitions.ts";
import { fromIndex, indexSchema, writeIndex } from "../../src/dataset/storage/index-file.ts";
import { formatOwnFields, indexOfRows, toLabelRow } from "../../src/dataset/storage/rows.ts";
import { exportEval } from "../../src/formats/inspect/export.ts";
import { importEval } from "../../src/formats/inspect/import.ts";
import { exportParquet } from "../../src/formats/parquet/croissant.ts";
import { writeTrainingData } from "../../src/formats/sft.ts";
import { digestOfJson, digestOfList } from "../../src/platform/digest.ts";
import { readLongJson } from "../../src/platform/text/long-documents.ts";
import { buildSection } from "../../src/report/print/sections.ts";
import { publishStudy } from "../../src/report/site/publishing.ts";
import { openStudy } from "../../src/report/study/study.ts";
import { compare } from "../../src/report/tables/compare.ts";
import { showSample } from "../../src/run/execute/open-sample.ts";
import { grade } from "../../src/run/grading/reward.ts";
import { requireAlike } from "../../src/run/merge/join-headers.ts";
import { planRun } from "../../src/run/plan/plan.ts";
import { isOfShippedCatalog } from "../../src/run/plan/settings.ts";
import { RunStore } from "../../src/run/store/store.ts";
import { checkout } from "../../src/sources/checkout.ts";
import { runWithSteps } from "../site/studies.ts";
import { datasetFolder } from "../support/dataset.ts";
import { scratch } from "../support/scratch.ts";
import { knows, madeRun } from "./made-runs.ts";
import { findsOffByOne, planted, SEED } from "./planted.ts";
import { named, newFolder } from "./studies.ts";

const listFaults = ({ cases }) => [...cases.values()].map((one) => [one.id, one.planted]);
const readStored = ({ folder }) => JSON.parse(readFileSync(path.join(folder, "mizan.json"), "utf8"));

describe("a planted dataset", () => {
  test("marks its cases and samples, in a format that earlier releases refuse", () => {
    const { general_information, vulnerabilities } = readStored(planted);
    expect(general_information).toMatchObject({ format_version: 3, planting_seed: SEED });
    expect(vulnerabilities[0]).toMatchObject({
      planted: { kind: "off-by-one", version: "1.2.3" },
      code_samples: [{ planted: true }, { planted: true }],
    });
  });

  test("is refused if it holds a real case too", async () => {
    const mixed = datasetFolder(2, ({ vulnerabilities }) => {
      vulnerabilities[1].code_samples[0].planted = true;
    });
    await expect(openDataset(mixed)).rejects.toThrow(
      /planted cases \(vuln-0002\) and real ones \(vuln-0001\)/,
    );
  });

  test("keeps its faults in every copy, and gives none its seed", async () => {
    const file = path.join(scratch(), "planted.parquet");
    const croissant = JSON.parse(readFileSync(await exportParquet(file, planted), "utf8"));
    expect(croissant["rai:hasSyntheticData"]).toBe(true);
    expect(readFileSync(file).includes(String(SEED))).toBe(false);
    const copy = await checkout({ from: planted.folder, folder: newFolder() });
    expect(listFaults(copy)).toEqual(listFaults(planted));
    const { dataset: shown } = await showSample({ dataset: planted, sample: planted.samples[0].id });
    expect(listFaults(shown)).toEqual(listFaults(planted).slice(0, 1));
    expect(JSON.stringify([copy.information, shown.information])).not.toContain(SEED);
  });

  test("stays planted in rows that have lost their file's metadata, or mizan's columns too", () => {
    const bare = { general_information: {}, vulnerabilities: [] };
    const rows = planted.samples.map((one) => toLabelRow(planted, one));
    const whole = rows.map((row, at) => ({
      ...row,
      mizan_sample: formatOwnFields(planted, planted.samples[at]),
    }));
    expect(listFaults(indexOfRows(whole, bare, "rows"))).toEqual(listFaults(planted));
    expect(listFaults(indexOfRows(rows, bare, "rows"))[0][1].kind).toBe("not stated");
  });

  test("is not trusted, and has no place in a range of dates", async () => {
    const { source } = await planRun({ dataset: planted.folder, agents: ["unsafe-lines"] });
    expect(source.isTrusted).toBe(false);
    expect(() => select(planted, { year: 2021 })).toThrow(/--year 2021 cannot place .* is planted/);
  });

  test("gives chats whose answers earn the whole reward", async () => {
    const [file, train] = [
      path.join(scratch(), "sft.jsonl"),
      select(planted, { partition: "train", limit: 4 }),
    ];
    await writeTrainingData(file, train);
    const chats = readFileSync(file, "utf8").trim().split("\n");
    expect(chats).toHaveLength(4);
    for (const [at, { id }] of train.samples.entries()) {
      const answer = JSON.parse(chats[at]).messages[1].content;
      const { dataset } = await showSample({ dataset: planted, sample: id });
      expect(await grade({ dataset, sample: id, answer })).toMatchObject({ reward: 1 });
    }
  });

  test("that is long has a case on each line, and is read line by line past the limit", () => {
    const [folder, long] = [scratch(), makePlanted(1001)];
    const file = path.join(folder, "mizan.json");
    writeIndex(folder, long);
    const read = () => readLongJson(indexSchema, "vulnerabilities", file, 10_000);
    expect(digestOfLabels(fromIndex(read(), file))).toBe(digestOfLabels(long));
    expect(readStored({ folder }).vulnerabilities).toHaveLength(1001);
    expect(digestOfList([[1, undefined], { a: "é" }])).toBe(digestOfJson([[1, undefined], { a: "é" }]));
    writeFileSync(file, JSON.stringify(readStored(planted), null, 2));
    expect(read).toThrow(/larger than the limit .* each of its vulnerabilities on one line/);
  });
});

test("a crate's partition depends on its name alone, and never changes", () => {
  expect(
    ["smallvec", "arrayvec", "bytes", "slab", "bit-vec", "Bit_Vec"].map(findPartition),
  ).toMatchInlineSnapshot(`
    [
      "train",
      "train",
      "test",
      "train",
      "train",
      "train",
    ]
  `);
  const listCrates = (seed, partition) => {
    const { cases, samples } = select(makePlanted(40, { seed, crates: 20 }), { partition });
    return new Set(samples.map((one) => cases.get(one.cases[0]).crate));
  };
  const [train, tested] = [listCrates(1, "train"), listCrates(2, "test")];
  expect([train.size + tested.size, new Set([...train, ...tested]).size]).toEqual([20, 20]);
});

test("--year refuses a case that has no year", async () => {
  const dataset = await openDataset(
    datasetFolder(2, ({ vulnerabilities }) => delete vulnerabilities[1].year),
  );
  expect(() => select(dataset, { year: 2020 })).toThrow(
    /cannot place sample-00002-function, which has no date/,
  );
});

describe("a run on real bugs and one on planted bugs", async () => {
  // Under the same name, so that only the mark tells them apart.
  const dataset = datasetFolder(5, (index) => {
    index.general_information = { ...planted.information };
  });
  const real = await madeRun(newFolder("real"), { model: knows }, { dataset });
  const unseen = await runWithSteps({ model: findsOffByOne }, { dataset: planted.folder });
  const study = await openStudy([unseen.folder, real.folder], { baselines: false });

  test("stand side by side, with intervals over crates", () => {
    const [{ head, rows }] = buildSection("planted", study, {}).tables;
    expect(head).toEqual(["Entrant", "Real", "Planted"]);
    expect(rows).toMatchObject([[named("model"), { value: "100.0" }, { value: "50.0" }]]);
    expect(buildSection("leaderboard", study, {}).records).toMatchObject([
      { board: 1, planted: false, attempts: 10, crates: 5 },
      { board: 2, planted: true, attempts: 24, crates: 6 },
    ]);
    const attempts = buildSection("attempts", study, {}).figures;
    expect([attempts[0], attempts.at(-1)]).toMatchObject([
      { planted: true, kind: "off-by-one" },
      { planted: false },
    ]);
    expect(buildSection("cutoff", study, {}, { cutoff: "2021-12-31" }).figures).toMatchObject([
      { samples: 10 },
    ]);
    expect(buildSection("leaderboard", study, { bugs: "real", year: 2020 }).records).toMatchObject([
      { attempts: 2 },
    ]);
  });

  test("are neither compared nor merged", async () => {
    await expect(compare([real.folder, unseen.folder])).rejects.toThrow(/planted bugs with real ones/);
    await expect(requireAlike([real, unseen])).rejects.toThrow(
      /the bugs: real in the first, planted in the second/,
    );
  });

  test("give a site no seed, and one of scores alone no summary", () => {
    const publish = (content) => JSON.stringify(publishStudy({ content }, study));
    expect(publish("all")).toContain("lets the index equal");
    expect(publish("all")).not.toContain(SEED);
    expect(publish("scores-only")).not.toContain("lets the index equal");
  });

  test("come back from Inspect's logs as planted, and not as the catalog", async () => {
    const [{ file }] = await exportEval(unseen.folder, { folder: scratch() });
    const { run, planted: isMarked } = await importEval(file, { folder: newFolder() });
    const store = new RunStore(run);
    expect([isMarked, isOfShippedCatalog(store.header.settings)]).toEqual([true, false]);
    expect(listFaults(store.firstSplit())).toEqual(listFaults(planted));
    expect(JSON.stringify(store.firstSplit().information)).not.toContain(SEED);
  });
});
