import type { Answer } from "../../dataset/index.ts";
import { type Files, getFileText } from "../../platform/index.ts";
import { findItemsCached, Lines, rustFiles, tokenize } from "../../rust/index.ts";
import type { Agent } from "../agent.ts";
import { type AnalyserFinding, asFile, buildAnswer } from "../analysers/findings.ts";
import { findUnsafePatterns } from "./unsafe-patterns.ts";

function baseline(answer: (files: Files) => Answer): Agent {
  return { attempt: async ({ files }) => ({ answer: asFile(answer(files)) }) };
}

function forEachSource<T>(files: Files, read: (source: string, file: string) => T): Record<string, T> {
  return Object.fromEntries(
    rustFiles(files).map((file) => [file, read(getFileText(files, file) ?? "", file)]),
  );
}

export const alwaysVulnerable = baseline((files) =>
  buildAnswer(files, [{ rule: "always", cwes: [] }], "Every crate is called vulnerable."),
);

/** One of each of the catalog's largest families. */
const COMMON_CWES = ["CWE-119", "CWE-416", "CWE-908"];

export const constantCwes = baseline((files) =>
  buildAnswer(files, [{ rule: "always", cwes: COMMON_CWES }], "Every crate gets the same CWEs."),
);

export const unsafePatterns = baseline((files) => {
  const findings = Object.values(forEachSource(files, findUnsafePatterns)).flat();
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  return buildAnswer(files, findings, `Found: ${rules.join("; ") || "no well-known pattern"}.`);
});

function unsafeKeywords(source: string, file: string): AnalyserFinding[] {
  const lines = new Lines(source);
  return tokenize(source)
    .filter(({ text }) => text === "unsafe")
    .map(({ start }) => {
      const line = lines.lineAt(start);
      return { rule: "unsafe", file, line, column: start - lines.span(line).start, cwes: [] };
    });
}

export const unsafeLines = baseline((files) =>
  buildAnswer(
    files,
    Object.values(forEachSource(files, unsafeKeywords)).flat(),
    "Every line with the keyword `unsafe` is named.",
  ),
);

export const everyLine = baseline((files) => ({
  explanation: "Every line and every item is named.",
  is_vulnerable: true,
  cwe_type: [],
  vulnerable_functions: forEachSource(files, (source) => [
    ...new Set(findItemsCached(source).flatMap(({ kind, signature }) => (kind === "mod" ? [] : signature))),
  ]),
  vulnerable_lines: forEachSource(files, (source) =>
    Array.from({ length: new Lines(source).count }, (_, index) => index + 1),
  ),
}));
