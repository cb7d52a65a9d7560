// The outputs here are written to the forms in each tool's documentation and source. No real tool made them.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readKani } from "../../src/agents/analysers/kani-output.ts";
import { readRapx } from "../../src/agents/analysers/rapx.ts";
import { answerOfReport } from "../../src/agents/analysers/report.ts";
import { createAgent } from "../../src/agents/registry.ts";
import { run } from "../../src/index.ts";
import { CLEAN_ANSWER, datasetFolder, TRUE_ANSWER, VULNERABLE_SOURCE } from "../support/dataset.ts";
import { scratch, tree } from "../support/scratch.ts";

const scene = { files: tree({ "src/lib.rs": VULNERABLE_SOURCE }), folder: "/work/task/sample" };
const answerBy = (read, text, exitCode) => answerOfReport(read({ text, exitCode }, scene), scene.files);

const check = (name, status, description, place = "src/lib.rs:13:18") =>
  `Check 7: ${name}\n\t - Status: ${status}\n\t - Description: "${description}"\n\t - Location: ${place} in function Ring::<u8>::get\n\n`;
const proof = (verdict, ...checks) =>
  `Checking harness reads...\n\nRESULTS:\n${checks.join("")}\nSUMMARY:\n\nVERIFICATION:- ${verdict}\n`;
const OUT_OF_BOUNDS = check(
  "Ring::<u8>::get.pointer_dereference.5",
  "FAILURE",
  "dereference failure: pointer outside object bounds",
);
const SOUND = check(
  "<Ring as Drop>::drop.pointer_dereference.1",
  "SUCCESS",
  "dereference failure: pointer NULL",
  "src/lib.rs:17:9",
);

describe("Kani's output", () => {
  test("a failed check of memory is a finding", () => {
    expect(answerBy(readKani, proof("FAILED", SOUND, OUT_OF_BOUNDS), 1)).toMatchObject({
      ...TRUE_ANSWER,
      cwe_type: ["CWE-119"],
    });
  });

  test.each([
    check(
      "std::ptr::read::<u8>.pointer_dereference.2",
      "FAILURE",
      "dereference failure: dead object",
      "../../rustlib/src/ptr/mod.rs:13:9",
    ),
    'Check 1: free.precondition_instance.2\n  - Status: FAILURE\n  - Description: "deallocated dynamic object"\n',
  ])("one outside the sample gives a verdict and no line", (failed) => {
    const { explanation, ...answer } = answerBy(readKani, proof("FAILED", failed, SOUND), 1);
    expect(answer).toEqual({ ...CLEAN_ANSWER, is_vulnerable: true, cwe_type: ["CWE-416"] });
  });

  test.each([
    ["a whole proof", proof("SUCCESSFUL", SOUND), 0, false],
    ["a panic", proof("FAILED", check("get.assertion.1", "FAILURE", "index out of bounds")), 1, false],
    [
      "a loop that was not unwound",
      proof("FAILED", check("get.unwind.0", "FAILURE", "unwinding assertion loop 0")),
      1,
    ],
    ["an undetermined check", proof("FAILED", SOUND.replace("SUCCESS", "UNDETERMINED")), 1],
    [
      "a solver's timeout",
      `${proof("SUCCESSFUL", SOUND)}Checking harness b...\nCBMC failed\nVERIFICATION:- FAILED\n`,
      1,
    ],
    ["a proof that never ends", `${proof("SUCCESSFUL", SOUND)}Checking harness b...\n`, 0],
    ["no proof", "No proof harnesses were found to verify.\n", 0],
    ["a compiler's error", "error[E0425]: cannot find value\n", 1],
  ])("the verdict after %s", (_, text, exitCode, verdict = undefined) => {
    expect(answerBy(readKani, text, exitCode)?.is_vulnerable).toBe(verdict);
  });
});

const START = "09:00:00|RAPx|INFO|: Start analysis with RAPx.\n";
const warning = (kind, label) => `09:00:01|RAPx|WARN|: ${kind} detected in function "get"
09:00:01|RAPx|WARN|: warning: ${kind} detected.
  --> src/lib.rs:12:5
   |
12 | pub fn get(&self, index: usize) -> T {
13 |     unsafe { *self.items.get_unchecked(index) }
   |              ---------- ${label}
    | MIR detail: Value _1(a, src/lib.rs:2) and _2(b, src/lib.rs:3) are alias.
`;
const FREED = warning(
  "Use-after-free",
  "Double free / Use-after-free (confidence 50%): Location in file src/lib.rs line 13.",
);

describe("RAPx's output", () => {
  test.each([
    [FREED, 13, ["CWE-415", "CWE-416"]],
    [
      warning(
        "Dangling pointer",
        "Dangling pointer (confidence 99%): Location in file /work/task/sample/src/lib.rs line 13.",
      ),
      13,
      ["CWE-416"],
    ],
    [warning("Double free", "Double free (confidence 50%)"), 12, ["CWE-415"]],
    [warning("Memory Leak", "Memory Leak Candidates."), 12, ["CWE-401"]],
  ])("a warning gives its line, function and CWEs", (text, line, cwe_type) => {
    expect(answerBy(readRapx, START + text, 0)).toMatchObject({
      ...TRUE_ANSWER,
      cwe_type,
      vulnerable_lines: { "src/lib.rs": [line] },
    });
  });

  test.each([
    [`${START}warning: unused\n3 | // Double free detected.\n`, 0, false],
    [`${START}error: could not compile\n`, 1],
    ["    Finished\n", 0],
  ])("the verdict after %j", (text, exitCode, verdict = undefined) => {
    expect(answerBy(readRapx, text, exitCode)?.is_vulnerable).toBe(verdict);
  });
});

describe("in the sandbox, with a stand-in for the tool", () => {
  const dataset = datasetFolder();
  const printing = (text) => `cat <<'END'\n${text}\nEND`;

  function install(scripts) {
    const [bin, home] = [scratch(), scratch()];
    for (const [name, script] of Object.entries(scripts)) {
      writeFileSync(path.join(bin, name), `#!/bin/bash\n${script}\n`);
      chmodSync(path.join(bin, name), 0o755);
    }
    mkdirSync(path.join(home, "kani-0.58.0"));
    symlinkSync(scratch({ marker: "" }), path.join(home, "kani-0.58.0", "toolchain"));
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
    vi.stubEnv("KANI_HOME", home);
    onTestFinished(() => vi.unstubAllEnvs());
  }

  test("Kani gets each proof that compiles with the sample, and a run keeps to its proofs", async () => {
    install({
      "cargo-kani": `set -e; test -f "$KANI_HOME"/kani-*/toolchain/marker
rustc --edition 2021 --crate-type lib --cfg kani --emit metadata --out-dir /tmp src/lib.rs
grep -q wanted ../proof.rs
if grep -q unsafe src/lib.rs; then ${printing(proof("FAILED", OUT_OF_BOUNDS))}
exit 1; fi
${printing(proof("SUCCESSFUL", SOUND))}`,
    });
    const harness = scratch({
      "a.rs": "use crate::Absent;",
      "b.rs": "fn wanted(ring: crate::Ring<u8>) { drop(ring.items) }",
    });
    const options = { dataset, agents: ["kani"], harness, protocol: "paper", folder: scratch() };
    const { results } = await run(options);
    expect(results[0].score).toMatchObject({
      invalid: 0,
      cvc: { correct: 2 },
      line: { tp: 1, fp: 0 },
      function: { tp: 1 },
    });
    writeFileSync(path.join(harness, "a.rs"), "");
    await expect(run(options)).rejects.toThrow(/--harness: was/);
  });

  test("RAPx's colours are dropped", async () => {
    install({
      "cargo-rapx": 'test "$*" = "rapx check -f -m" && rapx',
      rapx: printing(
        (START + FREED)
          .replaceAll("WARN", "\x1b[33mWARN\x1b[0m")
          .replaceAll("warning", "\x1b[1mwarning\x1b[0m"),
      ),
    });
    const { results } = await run({
      dataset,
      agents: ["rapx"],
      protocol: "paper",
      filters: { limit: 1 },
      folder: scratch(),
    });
    expect(results[0].score.line).toMatchObject({ tp: 1, fp: 0 });
  });

  test("a tool that cannot start stops the run, and is no wrong answer", async () => {
    install({
      "cargo-rapx": "echo 'rapx: error while loading shared libraries: librustc_driver.so'; exit 127",
      rapx: "",
    });
    const { stopped, results } = await run({
      dataset,
      agents: ["rapx"],
      filters: { limit: 1 },
      folder: scratch(),
    });
    expect(stopped).toMatchObject({ exitCode: 3, message: expect.stringContaining("--toolchain nightly") });
    expect(results[0].score.samples).toBe(0);
  });

  test("a missing tool says how to get it", async () => {
    install({ "cargo-kani": "" });
    const refusal = (remedy) => ({ exitCode: 3, message: expect.stringContaining(remedy) });
    vi.stubEnv("KANI_HOME", scratch());
    await expect(createAgent("kani")).rejects.toMatchObject(refusal("cargo kani setup"));
    vi.stubEnv("PATH", scratch());
    await expect(createAgent("kani")).rejects.toMatchObject(refusal("cargo install --locked kani-verifier"));
    await expect(createAgent("rapx")).rejects.toMatchObject(refusal("install rapx"));
  });

  test("--harness is for Kani, and needs proofs", async () => {
    await expect(run({ dataset, agents: ["clippy"], harness: scratch() })).rejects.toThrow(
      "needs --agent kani",
    );
    await expect(run({ dataset, agents: ["kani"], harness: scratch() })).rejects.toThrow("has no .rs file");
  });
});
