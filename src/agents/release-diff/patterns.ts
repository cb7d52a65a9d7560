import { isVariable, type SyntaxNode } from "../../rust/index.ts";
import { succeeds } from "./std-calls.ts";
import type { TrialRun } from "./trial.ts";
import { isTrue, type TrialValue } from "./values.ts";

interface Matching {
  readonly trial: TrialRun;
  restore(word: string): string;
  declare(name: string, value: TrialValue): void;
}

/** Whether a value fits a pattern. Its variables are declared either way. */
export function matchPattern(pattern: SyntaxNode, value: TrialValue, matching: Matching): boolean {
  const { trial, restore, declare } = matching;
  const path = pattern.field("type") ?? pattern;
  const tag = restore((path.field("name") ?? path).text);
  const matchParts = (whole: TrialValue) =>
    pattern.children
      .filter((part) => (part.isNamed || part.type === "_") && part.role !== "type")
      .map((part, at) => {
        const known = typeof whole === "object" && "tag" in whole ? whole.items[at] : undefined;
        return matchPattern(part, known ?? trial.invent("part", whole, at), matching);
      })
      .every(Boolean);
  if (isVariable(pattern) || pattern.type === "shorthand_field_identifier") {
    declare(pattern.text, value);
    return true;
  }
  switch (pattern.type) {
    case "_":
    case "remaining_field_pattern":
      return true;
    case "mut_pattern":
    case "ref_pattern":
    case "reference_pattern":
    case "field_pattern":
      return matchPattern(pattern.children.at(-1) as SyntaxNode, value, matching);
    case "or_pattern":
    case "captured_pattern":
      return pattern.named.some((option) => matchPattern(option, value, matching));
    case "tuple_pattern":
    case "slice_pattern":
      return matchParts(value);
    case "boolean_literal":
      return isTrue(value) === (pattern.text === "true");
    case "integer_literal":
      return value === Number(pattern.text);
    default: {
      if (!/^(Some|None|Ok|Err)$/.test(tag)) return matchParts(value) && trial.isLikely(tag, value);
      const outcome = trial.open(value);
      return matchParts(outcome) && succeeds(outcome) === /Some|Ok/.test(tag);
    }
  }
}
