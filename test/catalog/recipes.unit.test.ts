import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openCatalog, readEntries } from "../../src/catalog/catalog.ts";
import { sharedReleaseFindings } from "../../src/catalog/recipe/conflicts.ts";
import { listBugs } from "../../src/catalog/recipe/schema.ts";
import { SUITES } from "../../src/dataset/selection/suites.ts";
import { readLockFile } from "../../src/rust/package/lock-file.ts";
import { catalogOf, RELEASED_CATALOG } from "../support/catalog.ts";

const entries = readEntries();
const catalog = openCatalog();
const released = (id) => openCatalog(RELEASED_CATALOG).samples.find((one) => one.id === id);
const sample = (id) => catalog.samples.find((one) => one.id === id);

/** Stored runs have these ids, so none is used again. */
const WITHDRAWN = ["0040", "0054", "0055", "0056", "0058", "0093", "0104"].map((number) => `vuln-${number}`);

test("the catalog has at least 120 cases, the paper's among them, and none that was withdrawn", () => {
  expect(catalog.cases.size).toBeGreaterThanOrEqual(120);
  expect(
    [...SUITES.paper, ...WITHDRAWN].filter((id) => catalog.cases.has(id) === WITHDRAWN.includes(id)),
  ).toEqual([]);
  expect(catalog.information.credit).toMatch(/RustMizan authors.*CC-BY-4.0/);
});

test("every case has its sites, and the judge counts the witnesses of at least 90", () => {
  const cases = entries.flatMap(({ recipe }) => recipe.cases);
  expect(cases.filter(({ sites }) => sites.length === 0).map(({ id }) => id)).toEqual([]);
  expect(
    [...catalog.cases.values()].filter(({ extra }) => extra.witness === "judge").length,
  ).toBeGreaterThanOrEqual(90);
});

test("one program is one sample, under its lowest case", () => {
  const digests = entries.flatMap(({ lock }) => lock.samples.map(({ digest }) => digest));
  expect(new Set(digests).size).toBe(catalog.samples.length);
  expect(released("sample-10015-crate")).toMatchObject({
    path: "vuln-0015/sample-10015-crate",
    cases: ["vuln-0015", "vuln-0016", "vuln-0017"],
    vulnerable: false,
  });
});

test("recipes that share a release give it one answer", () => {
  expect(sharedReleaseFindings(entries, entries)).toEqual([]);
});

test("another advisory's bug labels the vulnerable sample and keeps the patched one out", () => {
  expect(released("sample-00039-crate").cwes).toContain("CWE-415");
  expect(released("sample-10039-crate")).toBeUndefined();
});

test("a label that several cases share appears once, and an unlabelled function is derived", () => {
  const shared = sample("sample-00030-crate").lines.filter(({ id }) => id === "src/functions.rs:199");
  expect(shared).toMatchObject([
    { cases: ["vuln-0034", "vuln-0035", "vuln-0036"], source: "rustmizan-authors" },
  ]);
  const callback = sample("sample-00030-crate").functions.find(({ id }) => id.includes("unlock_notify_cb"));
  expect(callback).toMatchObject({ cases: ["vuln-0032"], source: "derived-from-line" });
  expect(sample("sample-00004-crate").functions.filter(({ signature }) => /^impl/.test(signature))).toEqual(
    [],
  );
});

test("the quick cases are from eight crates, each with a twin and no system library", () => {
  const samples = catalog.samples.filter(({ cases }) => cases.some((id) => SUITES.quick.includes(id)));
  expect(new Set(SUITES.quick.map((id) => catalog.cases.get(id).crate)).size).toBe(8);
  expect(samples.filter(({ vulnerable, level }) => !vulnerable && level === "crate")).toHaveLength(8);
  expect(samples.filter(({ extra }) => extra.system_libraries)).toEqual([]);
});

describe.each(entries.map((entry) => [entry.recipe.advisory, entry]))(
  "%s",
  (advisory, { folder, recipe, lock }) => {
    test("its folder has its name, and holds no source", () => {
      expect(path.basename(folder)).toBe(advisory);
      expect(
        readdirSync(folder).filter(
          (name) => !/^(recipe\.toml|lock\.json|witnesses(\.toml)?|(patched\.)?Cargo\.lock)$/.test(name),
        ),
      ).toEqual([]);
      const inserted = lock.samples
        .flatMap(({ files }) => Object.values(files).flat())
        .map(([, , text = ""]) => text);
      expect(inserted.filter((text) => text.length > 12)).toEqual([]);
    });

    test("every line of the recipe is a label, with an id, spans, cases and a source", () => {
      const { lines, functions } = sample(lock.samples[0].id);
      const places = listBugs(recipe, "vulnerable").flatMap((bug) =>
        bug.lines.map(({ file, line }) => `${file}:${line}`),
      );
      expect(lines.map(({ id }) => id).sort()).toEqual([...new Set(places)].sort());
      expect(functions.length).toBeGreaterThan(0);
      for (const { cases, labels } of lock.samples.filter(({ side }) => side === "vulnerable"))
        for (const label of labels.lines)
          for (const id of label.cases.filter((bug) => cases.includes(bug)))
            expect(
              labels.bugs.find((bug) => bug.id === id).sites.flatMap((site) => site.lines),
            ).toContainEqual(expect.objectContaining({ id: label.id, spans: label.spans }));
      expect(
        [...lines, ...functions].filter(
          ({ spans, cases, source }) => !(spans.length && cases.length && source),
        ),
      ).toEqual([]);
    });

    test("its Cargo.lock files pin every dependency by checksum, and none is the crate itself", () => {
      for (const { cargo_lock } of lock.samples) {
        const packages = readLockFile(readFileSync(path.join(folder, cargo_lock)), cargo_lock).package;
        expect(packages.filter(({ checksum }) => !checksum)).toMatchObject([
          { name: "sample", version: "0.0.0" },
        ]);
        expect(packages.map(({ name }) => name)).not.toContain(recipe.crate);
      }
    });
  },
);

test("twins share a manifest, except where upstream changed what it builds with", () => {
  const pairs = entries.flatMap(({ lock: { samples } }) =>
    samples.flatMap((one) =>
      samples
        .filter(({ id }) => id === one.id.replace("-0", "-1") && id !== one.id)
        .map((twin) => [one, twin]),
    ),
  );
  const differing = pairs.filter(([one, twin]) => one.manifest.join() !== twin.manifest.join());
  expect(differing.length / pairs.length).toBeLessThan(1 / 3);
});

describe("a recipe that was edited", () => {
  function openWith(edit) {
    const folder = catalogOf("RUSTSEC-2025-0019");
    const file = path.join(folder, "RUSTSEC-2025-0019/recipe.toml");
    writeFileSync(file, edit(readFileSync(file, "utf8")));
    return openCatalog(folder);
  }

  test.each([
    ["line = 31", "line = 32", /changed after it was locked.*catalog verify/],
    ["to = 32", "to = 33", /changed after it was locked/],
    ["CWE-672", "CWE-415", /changed after it was locked/],
    ["cwes =", "cwe =", /recipe\.toml: .*cases\[0\]/],
    ["format = 2", "format = 3", /upgrade mizan/],
    ["src/lib.rs", "../lib.rs", /leaves/],
  ])("is refused when %s becomes %s", (old, now, message) => {
    expect(() => openWith((text) => text.replace(old, now))).toThrow(message);
  });

  test("is refused when another has its id", () => {
    const folder = catalogOf("RUSTSEC-2025-0019");
    cpSync(path.join(folder, "RUSTSEC-2025-0019"), path.join(folder, "COPY"), { recursive: true });
    expect(() => openCatalog(folder)).toThrow(/vuln-0011 is taken/);
  });

  test("opens the same with other prose, a bare date, a BOM and CRLF", () => {
    const edited = openWith(
      (text) =>
        `\ufeff${text
          .replace(/reason = .*/, 'reason = "Other words."')
          .replace(/date = "(.*)"/, "date = $1")
          .replaceAll("\n", "\r\n")}`,
    );
    const { cases, samples, information } = openWith((text) => text);
    expect(edited).toMatchObject({ samples, information });
    expect(edited.cases.get("vuln-0011").date).toBe(cases.get("vuln-0011").date);
  });
});
