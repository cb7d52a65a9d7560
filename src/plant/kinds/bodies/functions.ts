import type { SourceFile } from "../../../mutate/index.ts";
import { onceEach } from "../../../platform/index.ts";
import {
  asCall,
  findWords,
  hasModifier,
  isInUnsafeBlock,
  isUnary,
  liesIn,
  type SyntaxNode,
  testCode,
} from "../../../rust/index.ts";

/** A function whose body a fault may edit. */
export interface FunctionBody {
  readonly source: SourceFile;
  readonly sources: readonly SourceFile[];
  readonly item: SyntaxNode;
  readonly name: string;
  readonly body: SyntaxNode;
  /** Its own, in the order of the text. */
  readonly unsafeOperations: readonly SyntaxNode[];
}

/** The unsafe functions of std that touch memory or trust a length. */
const UNSAFE_IN_STD =
  /unchecked|^(read|write|copy|swap|replace|assume_init|from_raw|transmute|drop_in_place|set_len$|(byte_)?(add|sub|offset)$|(re|de)?alloc)/;

export const nameOf = (item: SyntaxNode) => item.field("name")?.text ?? "";

export const findTestCode = onceEach((source: SourceFile) => testCode(source.text));

/** Without those of the functions that are declared inside it. */
export function findInBody(item: SyntaxNode, ...types: readonly string[]): SyntaxNode[] {
  return (item.field("body")?.find(...types) ?? []).filter((node) => node.ancestor("function_item") === item);
}

export const listCallees = onceEach((item: SyntaxNode) =>
  findInBody(item, "call_expression").map((call) => asCall(call)?.name ?? ""),
);

export const listFunctions = onceEach((source: SourceFile) =>
  source.root.find("function_item").filter((item) => !liesIn(findTestCode(source), item)),
);

export function mayUseUnsafe(node: SyntaxNode): boolean {
  return isInUnsafeBlock(node) || hasModifier(node.ancestor("function_item"), "unsafe");
}

const holdsUnsafe = (item: SyntaxNode) => hasModifier(item, "unsafe") || item.find("unsafe_block").length > 0;

const summarise = onceEach((sources: readonly SourceFile[]) => {
  const holders = sources.flatMap(listFunctions).filter(holdsUnsafe);
  return {
    declaredUnsafe: new Set(holders.filter((item) => hasModifier(item, "unsafe")).map(nameOf)),
    holdingUnsafe: new Set(holders.map(nameOf)),
    calledBesideUnsafe: new Set(holders.flatMap(listCallees)),
    ownersOfUnsafe: new Set(holders.map(nameOwner)),
  };
});

/** The type of the `impl` that a function is in, or nothing. */
export function nameOwner(item: SyntaxNode): string {
  const type = item.ancestor("impl_item")?.field("type");
  return findWords((type?.field("type") ?? type)?.text ?? "").at(-1) ?? "";
}

export function findUnsafeOperations(item: SyntaxNode, sources: readonly SourceFile[]): SyntaxNode[] {
  const { declaredUnsafe } = summarise(sources);
  const isOperation = (node: SyntaxNode) => {
    const name = asCall(node)?.name;
    if (name !== undefined) return UNSAFE_IN_STD.test(name) || declaredUnsafe.has(name);
    return isUnary(node, "*") && node.text !== "*self";
  };
  const known = findInBody(item, "call_expression", "unary_expression").filter(
    (node) => mayUseUnsafe(node) && isOperation(node),
  );
  const opaque = findInBody(item, "unsafe_block").filter(
    (block) => !known.some(({ start }) => block.start <= start && start < block.end),
  );
  return [...known, ...opaque].sort((a, b) => a.start - b.start);
}

/** Unsafe code may rely on a safe function: on what it returns, passes on, or stores in a field. */
function mayMatterToUnsafe(item: SyntaxNode, sources: readonly SourceFile[]): boolean {
  const { holdingUnsafe, calledBesideUnsafe, ownersOfUnsafe } = summarise(sources);
  const stores = () =>
    findInBody(item, "struct_expression", "assignment_expression", "compound_assignment_expr").length > 0;
  return (
    holdsUnsafe(item) ||
    calledBesideUnsafe.has(nameOf(item)) ||
    listCallees(item).some((callee) => holdingUnsafe.has(callee)) ||
    (ownersOfUnsafe.has(nameOwner(item)) && stores())
  );
}

export function listBodies(source: SourceFile, sources: readonly SourceFile[]): FunctionBody[] {
  return listFunctions(source).flatMap((item) => {
    const [name, body] = [nameOf(item), item.field("body")];
    const isEditable =
      body && !hasModifier(item, "const") && source.isParsed(item) && source.isCompiled(item);
    if (!isEditable || name === "fmt" || !mayMatterToUnsafe(item, sources)) return [];
    return { source, sources, item, name, body, unsafeOperations: findUnsafeOperations(item, sources) };
  });
}
