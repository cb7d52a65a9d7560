import { z } from "zod";
import { unknownName } from "../platform/choices.ts";
import { describeIssues, readText } from "../platform/documents.ts";
import { InputError, messageOf } from "../platform/errors.ts";
import { parseAnswerJson, type Reading, readAnswer } from "./answer.ts";
import type { Protocol, Sample } from "./sample.ts";

const addressSchema = z.object({ sample_id: z.string().trim() });

export interface FiledAnswer {
  readonly line: number;
  readonly reading: Reading;
}

/**
 * Reads a file with one answer a line, by sample id. An answer of the wrong form is the agent's fault,
 * and is scored as invalid. A line that cannot be tied to one sample is the file's, and is an error.
 */
export function readAnswersFile(
  file: string,
  samples: readonly Sample[],
  protocol: Protocol,
): Map<string, FiledAnswer> {
  const ids = new Map(samples.flatMap(({ id, path }) => [[id, id] as const, [path, id] as const]));
  const answers = new Map<string, FiledAnswer>();
  for (const [index, raw] of readText(file)
    .split(/\r\n|\r|\n/)
    .entries()) {
    // Trimming also removes the byte order marks that joining several files leaves.
    const text = raw.trim();
    if (!text) continue;
    const where = `${file}, line ${index + 1}`;
    let value: unknown;
    try {
      value = parseAnswerJson(text, protocol);
    } catch (error) {
      throw new InputError(
        `${where} is not JSON (${messageOf(error)}). Each line must be one whole answer, with its sample_id.`,
      );
    }
    const address = addressSchema.safeParse(value);
    if (!address.success)
      throw new InputError(
        `${where}: ${describeIssues(address.error)}. Each line must be one answer, with its sample_id.`,
      );
    const id = ids.get(address.data.sample_id);
    if (!id)
      throw new InputError(
        `${where}: ${unknownName("sample_id", address.data.sample_id, ids.values()).message}`,
      );
    const earlier = answers.get(id);
    if (earlier)
      throw new InputError(`${where} answers ${id} again, after line ${earlier.line}. Keep one of them.`);
    answers.set(id, { line: index + 1, reading: readAnswer(text, protocol) });
  }
  if (answers.size === 0) throw new InputError(`${file} holds no answers.`);
  return answers;
}
