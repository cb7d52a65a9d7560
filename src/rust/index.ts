// All that mizan knows of Rust and its tools. It knows nothing of samples or labels.
//
// text/     the lexer, and edits that spans can follow
// items/    the one parser of items, which reads tokens so that those inside macros count, and its views
// syntax/   tree-sitter's tree, for code that needs expressions
// names/    which definition a name means, as far as the source tells
// probe/    asking rustc what the source does not tell
// format/   rustfmt, and following tokens through it
// package/  manifests, the files of each target, lock files and the registry
// build/    toolchains, and compiling a crate in a sandbox

export {
  CargoError,
  type Diagnostic,
  type DiagnosticSpan,
  DoesNotCompile,
  fromFirstError,
  parseBuiltTargets,
  parseDiagnostics,
  UnreliableToolchainError,
} from "./build/cargo.ts";
export { Compiler, isError } from "./build/compiler.ts";
export { allSpans, offsetFinder, withCallSites } from "./build/diagnostic-spans.ts";
export { firstBuild } from "./build/first-build.ts";
export { type BuildOptions, chooseToolchain } from "./build/image-toolchain.ts";
export { BuildLimitError, requireUninterrupted } from "./build/interrupted.ts";
export {
  compilerKey,
  findToolchain,
  locateProgram,
  NEUTRAL_FOLDER,
  requireComponent,
  rustfmtVersion,
  type Toolchain,
} from "./build/toolchain.ts";
export { externArgs, listExterns, toProgramUnit, type Unit } from "./build/units.ts";
export { openWorkspace, planWorkspace, TOOLS_FOLDER, type WorkspaceOptions } from "./build/workspace.ts";
export { layoutEdits } from "./format/layout.ts";
export { type RustfmtOptions, rustfmt } from "./format/rustfmt.ts";
export { itemFinder } from "./items/item-names.ts";
export {
  collectWords,
  type ItemNode,
  type ItemNodeKind,
  isImport,
  isItem,
  listAncestors,
  parseItemTree,
  plainName,
  withDescendants,
} from "./items/item-tree.ts";
export { findItems, findItemsCached, type Item, itemAt } from "./items/items.ts";
export { includedAsData, namedFiles, type ReachedFile, sourceFiles } from "./items/modules.ts";
export { findInHeader, signatureKey } from "./items/signature.ts";
export { findStatements, type ListContent, type Start } from "./items/statements.ts";
export { testCode } from "./items/test-code.ts";
export { findInactiveInMacros } from "./names/cfg-in-macros.ts";
export { type Container, findContainers } from "./names/containers.ts";
export type { TokenGroup } from "./names/groups.ts";
export { isKeyword } from "./names/groups.ts";
export { MacroFlow } from "./names/macro-flow.ts";
export type { Rule } from "./names/macro-rules.ts";
export { type Binding, Namespaces } from "./names/namespaces.ts";
export { type Declaration, type DeclarationKind, Outline, type Position } from "./names/outline.ts";
export { ownerAt, resolveOwner, traitsInView } from "./names/owners.ts";
export { PRIMITIVES, STD_CRATES } from "./names/prelude.ts";
export { isBinding, type Meaning, Resolver } from "./names/resolver.ts";
export { bindsVariable, callsMacro, leadsPath, readShape } from "./names/shapes.ts";
export { STD_FIELDS, STD_ITEMS, STD_MACRO_NAMES, STD_MEMBERS, STD_MODULES } from "./names/std-words.ts";
export {
  type CargoWorkspace,
  DOCUMENT_KEYS,
  findWorkspace,
  inheritsFromWorkspace,
  inlineInherited,
  withRootSettings,
} from "./package/cargo-workspace.ts";
export {
  CRATE_FOLDER,
  type Crate,
  digestOfCrate,
  isCargoSetting,
  layOut,
  OUTSIDE_FOLDER,
  rustFiles,
  standalone,
} from "./package/crate.ts";
export { packCrate, unpackCrate } from "./package/crate-archive.ts";
export { treeForCargo, vendorDependencies, withResolvedLock } from "./package/dependencies.ts";
export {
  formatLockFile,
  type LockedPackage,
  type LockFile,
  lockFileOfMember,
  readLockFile,
} from "./package/lock-file.ts";
export {
  BUILD_TABLES,
  DEV_TABLES,
  type Dependency,
  dependencyPaths,
  dependencyTables,
  dropDevDependencies,
  findTargetRoots,
  formatManifest,
  LOCK_FILE,
  libraryName,
  listDependencies,
  listPathDependencies,
  listPlatforms,
  MANIFEST,
  type Manifest,
  type Roots,
  readManifest,
} from "./package/manifest.ts";
export {
  DEPENDENCIES_FOLDER,
  excludeFromWorkspace,
  hasDependencyCycle,
  packageFolders,
  readManifestAt,
  withDependenciesInside,
} from "./package/nested-packages.ts";
export { listPackagedFiles, type Published, publishedReleases } from "./package/published.ts";
export {
  defaultRegistry,
  type Release,
  releaseFiles,
  resolveDependencies,
  unpack,
  verified,
} from "./package/registry.ts";
export { listBuildScriptFiles, listNestedPackages, listTargetFiles } from "./package/targets.ts";
export { probeConstants } from "./probe/constants.ts";
export { type Definition, ProbeFailed, probe, toDefinition, type Use } from "./probe/probe.ts";
export { inactiveSpans, liesIn, mayHaveInactiveCode } from "./syntax/active-code.ts";
export { definesQuotingCfgMacro, itemOwner, withCfgArms } from "./syntax/cfg-macros.ts";
export { compiledCode } from "./syntax/compiled-code.ts";
export {
  asCall,
  findBase,
  findRoot,
  findTail,
  hasModifier,
  isInConstant,
  isInUnsafeBlock,
  isItemNode,
  isLiteral,
  isPlace,
  isUnary,
  isVariable,
  listOutcomes,
  toExpression,
  toStatement,
  withoutParentheses,
} from "./syntax/expressions.ts";
export { findLocals, type Local, type LocalsOptions } from "./syntax/locals.ts";
export { loadParser, type Parse, SyntaxNode, type SyntaxTree } from "./syntax/tree.ts";
export {
  allowLintLevels,
  attributeAt,
  attributesAt,
  findAttributes,
  listArguments,
  readString,
  unwrapCfgAttr,
} from "./text/attributes.ts";
export type { CfgOptions } from "./text/cfg.ts";
export {
  applyEdits,
  type Edit,
  EditConflict,
  type Edited,
  followSpan,
  insert,
  mergeSpans,
  originalSpan,
  type Part,
  rebuild,
  remove,
  respell,
} from "./text/edits.ts";
export { namesInFormat } from "./text/format-string.ts";
export {
  callsUnknownMacro,
  DERIVE_CRATES,
  describeDerive,
  describeMacro,
  ITEM_MACROS,
  mayReadNames,
  STD_MACROS,
  toWordSet,
} from "./text/known-macros.ts";
export { codeLines, firstWhere, isAloneOnLine, Lines, startOfCode, withOwnLines } from "./text/lines.ts";
export { type MacroDefinition, MacroGraph, passingFragments } from "./text/macro-graph.ts";
export { type Code, type MacroGroup, macroRules, toCode } from "./text/macro-groups.ts";
export {
  closesGroup,
  codeTokens,
  findWords,
  groupEnds,
  isDocComment,
  type Span,
  spanTokens,
  type Token,
  tokenize,
  toTokenTree,
  unraw,
} from "./text/tokens.ts";
