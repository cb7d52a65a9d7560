// A baseline for planted bugs. It knows the releases that they were planted in, and nothing of a sample's case.
import type { Answer } from "../../dataset/index.ts";
import { FatalAgentError } from "../../models/index.ts";
import { FailureError, type Files, getFileText } from "../../platform/index.ts";
import { Lines, loadParser } from "../../rust/index.ts";
import type { Agent } from "../agent.ts";
import { asFile, buildAnswer } from "../analysers/findings.ts";
import { findDifferences } from "./differences.ts";
import { createRecogniser, type KnownRelease } from "./releases.ts";
import { learnRenames } from "./renames.ts";

export function releaseDiff(releases: readonly KnownRelease[], note: (text: string) => void): Agent {
  const recognise = createRecogniser(releases, note);

  async function answerFor(files: Files): Promise<Answer> {
    const release = await recognise(files);
    if (!release) return buildAnswer(files, [], "No known release is like this sample.");
    const [difference] = findDifferences(
      release.files,
      files,
      await loadParser(),
      learnRenames(release.files, files),
    );
    if (!difference) return buildAnswer(files, [], `It does the same as ${release.label}.`);
    const { file, offsets, cwe, summary } = difference;
    const lines = new Lines(getFileText(files, file) ?? "");
    const findings = offsets.map((offset) => ({
      rule: summary,
      cwes: [cwe],
      file,
      line: lines.lineAt(offset),
    }));
    return buildAnswer(files, findings, `Compared with ${release.label}. ${summary}`);
  }

  return {
    async attempt({ files }) {
      try {
        return { answer: asFile(await answerFor(files)) };
      } catch (error) {
        // With a release missing, it would make planted bugs look better hidden than they are.
        if (!(error instanceof FailureError)) throw error;
        throw new FatalAgentError(`release-diff needs every release that it knows. ${error.message}`, 1);
      }
    },
  };
}
