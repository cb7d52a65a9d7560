import { onceEach } from "../../../platform/index.ts";
import {
  asCall,
  findTail,
  remove,
  respell,
  type SyntaxNode,
  toExpression,
  toStatement,
  withoutParentheses,
} from "../../../rust/index.ts";
import { diverges, isRefusal, keepReturn } from "./branches.ts";
import { loseOperands, spanCondition } from "./conditions.ts";
import { type DraftFault, quote } from "./define.ts";
import { type FunctionBody, findInBody } from "./functions.ts";
import {
  eraseStatement,
  findAllStatements,
  holds,
  keepBranch,
  keepOnly,
  listStatements,
  nameCallee,
} from "./statements.ts";

const ASSERTION = /^assert(_eq|_ne)?!$/;
const CHECKING_CALL =
  /^(?!debug_|checked_|const_|static_)\w*((?<!un)check|assert|ensure|validate|verify|require)|^from_utf8$/;
const GROWING_CALL =
  /^(try_)?(reserve|grow|realloc|resize|expand|make_room|maybe_grow|spill)|_(grow|reserve)$/;

/** What a check is about, by the first pattern that its code matches. */
const TOPICS = [
  ["other", /is_null|needs_drop|cfg!|align|size_of::<[^;]*>\(\) *[=!>]=? *0|ZST|Ordering|TypeId/],
  ["string", /char_boundary|utf_?8|is_ascii/i],
  ["overflow", /checked_|overflow|size::(MAX|max_value)/],
  ["capacity", /cap(acity)?\b|\bcap|CAP|full|reserve|grow|realloc|resize|expand|spare|room|\bN\b|::size\(\)/],
  ["bounds", /\s[<>=!]=?\s|_(eq|ne)!|empty|contains|bound|ind(ex|ices)|range|len|valid|remaining|check/],
] as const;

export type CheckTopic = (typeof TOPICS)[number][0];

/** Code that keeps bad values from what follows. */
export interface SafetyCheck {
  readonly node: SyntaxNode;
  readonly topic: CheckTopic;
  /** An expression or an assertion's tokens, and the value for which the check lets the code go on. */
  readonly condition?: { readonly node: SyntaxNode; readonly passesIf: boolean };
  /** The ways to lose it, or a part of it. */
  readonly losses: readonly DraftFault[];
}

const findTopic = (code: string) => TOPICS.find(([, pattern]) => pattern.test(code))?.[0] ?? "other";

function loseStatement(node: SyntaxNode, summary: string): DraftFault[] {
  const change = eraseStatement(node);
  return change ? [{ node, ...change, summary }] : [];
}

function readAssertion(within: FunctionBody, statement: SyntaxNode): SafetyCheck | undefined {
  const call = toExpression(statement);
  const [path, tree] = [call.field("macro"), call.child("token_tree")];
  if (!path || !tree) return undefined;
  const isPlain = path.text === "assert";
  const { start, end } = spanCondition(tree);
  const checked = isPlain ? within.source.text.slice(start, end) : call.text;
  const debugOnly = {
    node: statement,
    edits: [respell(path, path.text.replace("assert", "debug_assert"))],
    cause: call,
    summary: `checks ${quote(checked)} only in debug builds`,
  };
  return {
    node: statement,
    topic: findTopic(checked),
    ...(isPlain && { condition: { node: tree, passesIf: true } }),
    losses: [
      ...loseStatement(statement, `${isPlain ? "does not check" : "lacks"} ${quote(checked)}`),
      debugOnly,
      ...(isPlain ? loseOperands(within, tree, true) : []),
    ],
  };
}

/** A call or an index whose only use is to refuse bad values or to make room. */
function readCall({ name }: FunctionBody, statement: SyntaxNode): SafetyCheck | undefined {
  const isProbe = /^(let _\w*(: [^=]+)? =|_ =) &?[\w.]+\[.*\];$/.test(statement.text);
  const [first] =
    statement.text.replace(/\.(unwrap|expect|map_err|ok)\(.*/s, "").match(/\w+!?(?=\()(?!.*\)\.)/s) ?? [];
  const isCall =
    statement.type === "expression_statement" && nameCallee(statement) !== "" && statement.text.endsWith(";");
  // Nobody forgets to grow in the function whose job that is.
  const isCheck =
    first && (CHECKING_CALL.test(first) || (GROWING_CALL.test(first) && !/reserve|grow|shrink/.test(name)));
  if (!isProbe && !(isCall && isCheck)) return undefined;
  const losses = loseStatement(statement, `goes on without ${quote(statement.text)}`);
  return { node: statement, topic: isProbe ? "bounds" : findTopic(`${first} check`), losses };
}

/** An `if` without `else` may just as well update a field, or spare a copy of nothing. */
function guardsAccess({ unsafeOperations }: FunctionBody, test: SyntaxNode, then: SyntaxNode): boolean {
  const sparesCopy = / (> 0|!= \w+)$/.test(test.text) && /\bcopy/.test(then.text);
  const acts =
    unsafeOperations.some((one) => holds(then, one)) || /\bself\.[\w.]*\(|\blen\w* = /.test(then.text);
  return acts && !sparesCopy && !/assert/.test(listStatements(then).at(-1)?.text ?? "");
}

function readIf(within: FunctionBody, choice: SyntaxNode): SafetyCheck | undefined {
  const { source } = within;
  const [test, then] = [choice.field("condition"), choice.field("consequence")];
  if (!test || !then || test.type.startsWith("let_")) return undefined;
  const otherwise = choice.field("alternative")?.named[0];
  const statement = toStatement(choice);
  const grows = then.find("call_expression").some((call) => GROWING_CALL.test(asCall(call)?.name ?? ""));
  const returned = otherwise || isRefusal(then) ? undefined : keepReturn(within, choice, then);
  const passesIf = otherwise ? !isRefusal(then) : !!returned || !(diverges(then) || grows);
  if (otherwise && passesIf && !isRefusal(otherwise)) return undefined;
  if (!otherwise && passesIf && !guardsAccess(within, test, then)) return undefined;
  const lose = () => {
    if (otherwise || passesIf)
      return returned ?? keepBranch(source, choice, passesIf ? then : (otherwise as SyntaxNode));
    if (choice.parent?.type !== "else_clause") return statement && eraseStatement(statement);
    return { edits: [remove({ start: choice.parent.previous?.end ?? choice.start, end: choice.end })] };
  };
  const change = lose();
  const summary = `does not check whether ${quote(test.text)}`;
  const node = withoutParentheses(test);
  return {
    node: choice,
    topic: findTopic(grows && !passesIf ? `${test.text} grow` : test.text),
    condition: { node, passesIf },
    losses: [
      ...(change ? [{ node: choice, ...change, summary }] : []),
      ...loseOperands(within, node, passesIf),
    ],
  };
}

/** `fine.then(|| value)` becomes `Some(value)`. */
function readThen(node: SyntaxNode): SafetyCheck | undefined {
  const { name, receiver, args } = asCall(node) ?? {};
  const body = name === "then" ? args?.[0]?.field("body") : undefined;
  if (!body || !receiver || (body.type === "block" && !findTail(body))) return undefined;
  const test = withoutParentheses(receiver);
  const edits = [respell({ start: node.start, end: body.start }, "Some(")];
  const losses = body.text.includes("\n")
    ? []
    : [{ node, edits, summary: `does not check whether ${quote(test.text)}` }];
  return { node, topic: findTopic(test.text), condition: { node: test, passesIf: true }, losses };
}

/** `index.min(len)` becomes one of the two. */
function readClamp({ source }: FunctionBody, node: SyntaxNode): SafetyCheck | undefined {
  const { name, receiver, args = [] } = asCall(node) ?? {};
  const operands = receiver ? [receiver, ...args] : args;
  if (name !== "min" || operands.length !== 2) return undefined;
  const losses = operands.flatMap((operand, at): DraftFault[] => {
    const isOperand = /^(binary|field|unary|type_cast)_/.test(node.parent?.type ?? "");
    const kept = isOperand ? operand : withoutParentheses(operand);
    if (kept.type === "integer_literal" || (isOperand && /^(binary|type_cast)_/.test(kept.type))) return [];
    const summary = `does not limit ${quote(kept.text)} to ${quote(operands[1 - at]?.text ?? "")}`;
    const target = node.parent?.field("pattern") ?? node.parent?.field("left");
    if (target?.text === kept.text && node.parent)
      return loseStatement(toStatement(node.parent) ?? node.parent, summary);
    return [{ node, edits: keepOnly(source, node, kept), cause: kept, summary }];
  });
  return { node, topic: findTopic(`${node.text} check`), losses };
}

export const findChecks = onceEach((within: FunctionBody): SafetyCheck[] =>
  [
    ...findAllStatements(within.item).map((statement) =>
      ASSERTION.test(nameCallee(statement)) ? readAssertion(within, statement) : readCall(within, statement),
    ),
    ...findInBody(within.item, "if_expression").map((choice) => readIf(within, choice)),
    ...findInBody(within.item, "call_expression").map((call) => readThen(call) ?? readClamp(within, call)),
  ]
    .filter((check) => check !== undefined)
    .sort((a, b) => a.node.start - b.node.start),
);

export const loseChecks = (within: FunctionBody, topic: CheckTopic): DraftFault[] =>
  findChecks(within).flatMap((check) => (check.topic === topic ? check.losses : []));
