// Samples and their labels, wherever they come from. sample.ts has the types, and fix.ts says which samples
// a test can be judged on. planted.ts names and marks planted cases.
//
// selection/     filters, suites, partitions, twins and the draw of --limit
// labels/        labels as spans, and what the blind protocol hides
// storage/       the dataset folder and its mizan.json
// parquet/       reading a Parquet file
// crates/        reading a user's own crate
// requirements/  the system libraries that samples need

export { type Census, type Frequencies, readExtra, takeCensus, tally } from "./census.ts";
export { restoreLiterals } from "./crates/outside-files.ts";
export { explainMissingFile, readUserCrate } from "./crates/user-crate.ts";
export { type Edition, editionSchema, nameOfEdition, readEdition } from "./edition.ts";
export { digestOfFix, explainUnreproducible, findFixesAmongTwins } from "./fix.ts";
export { mutationHistory } from "./history.ts";
export { listAcceptedFacts, listWithAccepted, mapAccepted } from "./labels/accepted.ts";
export { ADVISORY_ID, conceal, planConcealment, shownUnder } from "./labels/conceal.ts";
export { concealManifest } from "./labels/conceal-manifest.ts";
export { nameCwe } from "./labels/cwe-names.ts";
export {
  anchorLabels,
  type EditedFiles,
  editFiles,
  editSample,
  followLabels,
  LabelledText,
  labelledTexts,
  withEditedFiles,
} from "./labels/labels.ts";
export { type Answer, trueAnswer } from "./labels/true-answer.ts";
export { digestOfDataset, digestOfLabels, hasDigestWithClutter, openDataset } from "./open.ts";
export { buildMetadata } from "./parquet/metadata.ts";
export { buildSchema, COLUMNS, type Column, type ParquetVersion } from "./parquet/schema.ts";
export {
  createPlantedCase,
  describePlanting,
  isPlanted,
  namePlantedSample,
  withoutPlantingSeed,
} from "./planted.ts";
export {
  checkLibrary,
  LIBRARY_IDS,
  librariesWanted,
  listSystemLibraries,
  missingLibraries,
  SYSTEM_LIBRARIES,
} from "./requirements/system-libraries.ts";
export {
  type Case,
  type Dataset,
  type Fix,
  type Fixes,
  type FunctionLabel,
  findCrateName,
  indexSamples,
  LEVELS,
  type Level,
  type LineLabel,
  type LineSpan,
  type LoadedSample,
  listSampleCases,
  PLANTED_WARNING,
  type PlantedFault,
  PROTOCOLS,
  type Protocol,
  type Sample,
  type SampleBug,
} from "./sample.ts";
export { listSampleFacts, normalCwe, type SampleFacts } from "./selection/facts.ts";
export {
  type Filters,
  filterSamples,
  isInDateRange,
  type ReportFilters,
  requireKnown,
  select,
} from "./selection/filters.ts";
export { PARTITIONS, type Partition } from "./selection/partitions.ts";
export { SUITE_NAMES, SUITES, type Suite } from "./selection/suites.ts";
export { findTwins, SIDES, type TwinSide } from "./selection/twins.ts";
export { hasSource, requireSource, SOURCELESS } from "./sourceless.ts";
export {
  chooseDefaultSeed,
  DEFAULT_SEED,
  FIRST_SPLIT_VERSION,
  SPLIT_MUTATIONS,
  SPLIT_VERSIONS,
  SPLITS,
  type Split,
} from "./splits.ts";
export { fillFolder, loadEach, openFolder, requireVacant, writeFolder } from "./storage/folder.ts";
export { fetchRepository, isGitUrl } from "./storage/git.ts";
export {
  findMissingList,
  finishReplacing,
  noteWritten,
  replaceInPlace,
  requireOwnFolder,
} from "./storage/in-place.ts";
export { groupByFile, INDEX_FILE, innerPath, labelsSchema, writeIndex } from "./storage/index-file.ts";
export { formatOwnFields, indexOfRows, type LabelRow, labelRowSchema, toLabelRow } from "./storage/rows.ts";
export {
  informationFrom,
  LOG_FILE,
  readSplitNotes,
  type SplitNotes,
  splitNotesSchema,
  withTag,
} from "./storage/split-notes.ts";
