// Judges a witness that nobody vouches for: it counts if a checker reports on the sample and nothing on the fix.
// The scripts in the package's judge/ folder build and run one side, here and in an agent's sandbox alike.
//
// judge.ts, repeats.ts, moved-lines.ts   which sides run, how often, and the verdict
// against-fix.ts                         the same for a dataset's sample, which a split may have renamed
// library.ts, compile.ts, execute.ts     the three steps on one side, each in a sandbox of its own
// miri.ts                                the same under Miri, where the toolchain has it
// kit.ts                                 brings the scripts into a sandbox
// self-test.ts                           whether the checkers work on this machine

export { followWitness, judgeAgainstFix } from "./against-fix.ts";
export { findReport, judgeWitness } from "./judge.ts";
export { tryWitnessMounts } from "./kit.ts";
export { MAX_WITNESS_BYTES, TRY_COMMAND, WITNESS_FILE, WITNESS_RULES } from "./rules.ts";
export { identifyJudge, requireJudge } from "./self-test.ts";
export {
  isReproduced,
  type JudgeResult,
  notJudged,
  type SideResult,
  type WitnessVerdict,
  witnessVerdictSchema,
} from "./verdict.ts";
