// The library: all that `import { ... } from "mizan"` gives. Every export has a doc comment, and
// docs/reference/library.md is generated from those and from the groups below.
// biome-ignore-all assist/source/organizeImports: the exports are grouped by job

// Samples: open a dataset or the catalog, and choose from it.
export { openCatalog } from "./catalog/index.ts";
export {
  type Answer,
  type Case,
  type Dataset,
  type Filters,
  type FunctionLabel,
  type Level,
  type LineLabel,
  openDataset,
  type Partition,
  type PlantedFault,
  type Protocol,
  type Sample,
  type Split,
  type Suite,
  select,
  trueAnswer,
} from "./dataset/index.ts";
export type { Files } from "./platform/index.ts";
export type { Crate } from "./rust/index.ts";
export { type CheckoutOptions, checkout } from "./sources/index.ts";

// Runs: have agents attempt the samples, and score what they answer.
export type { Effort, ModelOptions, Price, Spending, Step, Stop, Usage } from "./models/index.ts";
export {
  type AnswersOptions,
  type AnswersScore,
  type Attempt,
  type AttemptRow,
  type DryRun,
  dryRun,
  type Entrant,
  type EntrantResult,
  type ExportedStudy,
  exportStudy,
  type RunVersions,
  type GradedAnswer,
  type GradeOptions,
  grade,
  type MergeOptions,
  type MergeReport,
  merge,
  type ModelChoice,
  type OpenedSample,
  openSample,
  type RunEvent,
  type RunOptions,
  type RunReport,
  type RunResults,
  run,
  type SampleOptions,
  scoreAnswers,
  scoreRun,
} from "./run/index.ts";
export type { BuildOptions } from "./rust/index.ts";
export type { Backend, SandboxLimits } from "./sandbox/index.ts";
export type { Interval } from "./score/index.ts";
export type { ReproduceScore, TaskName } from "./tasks/index.ts";
export type { Figures, MetricId, RankingMetricId, Score, Summary } from "./tasks/locate/index.ts";

// Agents: write your own, and give it to `run` or to `--plugin`.
export {
  type AgentDefinition,
  type AgentLimits,
  type AgentTask,
  type ChatMessage,
  defineAgent,
} from "./agents/index.ts";
export type { CommandOptions, CommandResult, FileResult, Sandbox } from "./sandbox/index.ts";

// Mutations: rewrite a dataset or a crate, with mizan's mutations or your own.
export {
  type Declined,
  decline,
  defineMutation,
  type FileMutation,
  type Mutation,
  type MutationContext,
  type MutationLog,
  type Site,
  type SourceFile,
} from "./mutate/index.ts";
export type { Random } from "./platform/index.ts";
export { type Edit, insert, rebuild, remove, respell, type Span, type SyntaxNode } from "./rust/index.ts";
export { type MutateOptions, mutate } from "./sources/mutate/index.ts";

// Reports: read runs as a study, and make its tables and its site.
export {
  byCutoff,
  byLevel,
  bySplit,
  type CaseGrid,
  type CompareOptions,
  type Comparison,
  type CutoffTable,
  caseGrids,
  compare,
  type Entry,
  type EntryHead,
  type Leaderboard,
  type LevelTable,
  leaderboardCsv,
  leaderboards,
  openStudy,
  type SplitTable,
  type Standing,
  type Study,
  type StudyOptions,
  type View,
} from "./report/index.ts";
export {
  type JudgeOptions,
  type Scan,
  type ScanFinding,
  type ScanOptions,
  scan,
} from "./report/scan/index.ts";
export { type WrittenSite, type SiteOptions, writeSite } from "./report/site/index.ts";

// Other formats: exchange runs and datasets with Inspect, Harbor, Parquet readers and training tools.
export {
  type ExportedLog,
  type ExportOptions,
  exportEval,
  exportHarbor,
  exportParquet,
  type HarborExport,
  type HarborOptions,
  type ImportOptions,
  type ImportReport,
  importEval,
  type ParquetOptions,
  type TrainingOptions,
  writeParquet,
  writeTrainingData,
} from "./formats/index.ts";

// Cases: add a bug to a catalog, reduce a crate, and check the result.
export { type Audit, type AuditFinding, type AuditOptions, audit } from "./audit/index.ts";
export { type Added, type AddOptions, addCase } from "./catalog/draft/index.ts";
export {
  type SampleResult,
  type Verification,
  type VerifyOptions,
  verifyCatalog,
} from "./catalog/verify/index.ts";
export {
  type KeptLine,
  type ReducedLevel,
  type ReduceOptions,
  type Reduction,
  reduce,
} from "./reduce/index.ts";

// Planting: make cases that no model has seen.
export { type PlantedCrate, type Planting, type PlantOptions, plant } from "./plant/index.ts";

// Errors: a call rejects with one of these classes when its user can act on the cause.
export { FailureError, InputError, MissingToolError, MizanError } from "./platform/index.ts";
