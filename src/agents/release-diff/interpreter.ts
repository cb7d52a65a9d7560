// Runs a function's syntax tree in a trial. It is no model of Rust: it only has to treat two spellings of the
// same code alike, and different code differently.
import { onceEach } from "../../platform/index.ts";
import {
  asCall,
  findTail,
  findWords,
  isItemNode,
  isVariable,
  type Parse,
  type SyntaxNode,
} from "../../rust/index.ts";
import { matchPattern } from "./patterns.ts";
import { ONLY_READS, STD_CALLS, succeeds } from "./std-calls.ts";
import { Jump, type TrialRun } from "./trial.ts";
import { isTrue, NONE, operate, type TrialValue, toNumber, UNIT, WORD, wrap } from "./values.ts";

const [MOST_TURNS, MOST_DEPTH] = [3, 4];

/** What a function's names mean. */
export interface CodeContext {
  readonly parse: Parse;
  /** What a word was before a split renamed it. */
  restore(word: string): string;
  /** A function that runs in place of its call. */
  findHelper(name: string, isOnSelf: boolean): SyntaxNode | undefined;
  /** Whether a call is no effect. */
  onlyReads(name: string): boolean;
}

type Variables = Map<string, { value: TrialValue }>;

export const readInteger = (text: string) =>
  wrap(Number(text.replace(/_|(?<!^0x.*)f\d+$|[iu](\d+|size)$/g, "")) || 0);

const parseBlock = (parse: Parse, code: string) => {
  const { root, unparsed } = parse(`fn f() {${code}}`);
  return unparsed.length === 0 ? root.named[0]?.field("body") : undefined;
};

/** The arguments of a macro's call, if they are expressions. */
const parseArguments = onceEach((parse: Parse) =>
  onceEach((tokens: SyntaxNode) => {
    const call = parseBlock(parse, `f(${tokens.text.slice(1, -1)})`)?.named[0];
    return call && asCall(call)?.args;
  }),
);

/** A macro whose one rule takes expressions is as good as a closure. */
const parseMacro = onceEach((parse: Parse) =>
  onceEach((definition: SyntaxNode) => {
    const [rule, other] = definition.find("macro_rule");
    const matcher = rule?.field("left")?.text.slice(1, -1) ?? "";
    const body = !other && /^(\s*\$\w+:\s*expr,?)*$/.test(matcher) && rule?.field("right")?.text.slice(1, -1);
    const block = body ? parseBlock(parse, body) : undefined;
    return block && { names: matcher.match(/\$\w+/g) ?? [], block };
  }),
);

export class Interpreter {
  #variables: Variables = new Map();
  readonly #macros = new Map<string, SyntaxNode>();
  /** Above 0 in code whose offsets are not the function's. */
  #depth = 0;

  constructor(
    private readonly trial: TrialRun,
    private readonly context: CodeContext,
  ) {}

  /** Its result, or its panic, is the last effect. */
  run(item: SyntaxNode): void {
    const parameters = item.field("parameters")?.named.filter(({ type }) => type.endsWith("parameter")) ?? [];
    try {
      const args = parameters.map((_, at) => this.trial.invent("parameter", at));
      const result = this.#call(item, args);
      this.trial.record("return", item.field("return_type") ? result : 0);
    } catch (jump) {
      if (!(jump instanceof Jump)) throw jump;
      this.trial.record("panic");
    }
  }

  #within<Result>(variables: Variables, work: () => Result, depth = 0): Result {
    const outer = this.#variables;
    this.#variables = new Map(variables);
    this.#depth += depth;
    try {
      return work();
    } finally {
      this.#variables = outer;
      this.#depth -= depth;
    }
  }

  #bind(pattern: SyntaxNode | undefined, value: TrialValue): boolean {
    const declare = (name: string, own: TrialValue) => {
      this.#variables.set(name, { value: own });
      if (this.#depth === 0) this.trial.noteVariable(this.context.restore(name), own);
    };
    return (
      !pattern || matchPattern(pattern, value, { trial: this.trial, restore: this.context.restore, declare })
    );
  }

  /** Of a function or a closure. */
  #call(
    callee: SyntaxNode,
    args: readonly TrialValue[],
    variables: Variables = new Map(),
    depth = 0,
  ): TrialValue {
    const parameters =
      callee.field("parameters")?.named.filter(({ type }) => type !== "attribute_item") ?? [];
    const run = () => {
      for (const [at, parameter] of parameters.entries())
        this.#bind(parameter.field("pattern") ?? parameter.child("self") ?? parameter, args[at] ?? 0);
      return this.#evaluate(callee.field("body"));
    };
    try {
      return this.#within(variables, run, depth);
    } catch (jump) {
      if (jump instanceof Jump && jump.kind === "return") return jump.value;
      throw jump;
    }
  }

  #moveTo(node: SyntaxNode): void {
    if (this.#depth === 0) this.trial.offset = node.start;
  }

  #test(condition: SyntaxNode | undefined): boolean {
    const holds = isTrue(this.#evaluate(condition));
    if (this.#depth === 0) this.trial.tested = condition?.start;
    return holds;
  }

  #spell(node: SyntaxNode): string {
    return findWords(node.text).map(this.context.restore).join(" ");
  }

  #evaluateAll(nodes: readonly SyntaxNode[]): TrialValue[] {
    return nodes.filter(({ type }) => type !== "attribute_item").map((node) => this.#evaluate(node));
  }

  #evaluate(node: SyntaxNode | undefined): TrialValue {
    if (!node) return UNIT;
    const { trial } = this;
    const part = (role: string) => this.#evaluate(node.field(role));
    switch (node.type) {
      case "block":
        return this.#within(this.#variables, () => this.#runBlock(node));
      case "expression_statement":
      case "parenthesized_expression":
      case "unsafe_block":
      case "else_clause":
      case "reference_expression":
        return this.#evaluate(node.named.at(-1));
      case "type_cast_expression":
        return part("value");
      case "let_declaration":
      case "let_condition": {
        const matches = this.#bind(node.field("pattern"), part("value"));
        if (!matches) part("alternative");
        return Number(matches);
      }
      case "let_chain":
        return Number(node.named.every((link) => isTrue(this.#evaluate(link))));
      case "if_expression":
        return (
          this.#within(this.#variables, () =>
            this.#test(node.field("condition")) ? part("consequence") : undefined,
          ) ?? part("alternative")
        );
      case "match_expression":
        return this.#match(part("value"), node.field("body")?.named ?? []);
      case "loop_expression":
      case "while_expression":
      case "for_expression":
        return this.#loop(node);
      case "return_expression":
      case "break_expression":
      case "continue_expression": {
        const value = this.#evaluate(node.named.find(({ type }) => type !== "label"));
        this.#moveTo(node);
        throw new Jump(node.children[0]?.type as Jump["kind"], value, node.child("label")?.text);
      }
      case "try_expression":
        return this.#try(this.#evaluate(node.named[0]));
      case "binary_expression": {
        const [left, operator = ""] = [part("left"), node.field("operator")?.type];
        if (operator !== "&&" && operator !== "||") return operate(operator, left, part("right"));
        return Number(isTrue(left) === (operator === "||") ? isTrue(left) : isTrue(part("right")));
      }
      case "unary_expression": {
        const [operator, value] = [node.children[0]?.type, this.#evaluate(node.named[0])];
        if (operator === "*") return trial.read("*", value);
        return operator === "!" ? toNumber(value) ^ 1 : operate("-", 0, value);
      }
      case "assignment_expression":
      case "compound_assignment_expr":
        return this.#assign(node);
      case "field_expression": {
        const [base, name] = [part("value"), this.context.restore(node.field("field")?.text ?? "")];
        const item = typeof base === "object" && "tag" in base ? base.items[Number(name)] : undefined;
        return item ?? trial.read(name, base);
      }
      case "index_expression": {
        const operands = this.#evaluateAll(node.named);
        this.#moveTo(node);
        return trial.record("index", ...operands);
      }
      case "range_expression": {
        const tag = node.children
          .map(({ isNamed, type }, at) => (isNamed ? "ab"[Math.sign(at)] : type))
          .join("");
        return { tag, items: this.#evaluateAll(node.named) };
      }
      case "tuple_expression":
      case "unit_expression":
      case "array_expression":
        return { tag: "", items: this.#evaluateAll(node.named) };
      case "struct_expression": {
        const fields = node
          .field("body")
          ?.named.map((field) => field.field("value") ?? field.named.at(-1) ?? field);
        const values = this.#evaluateAll(fields ?? []);
        this.#moveTo(node);
        // It may be a guard, whose destructor is the point.
        return trial.record("construct", ...values);
      }
      case "closure_expression": {
        const variables = new Map(this.#variables);
        return { node, call: (args) => this.#call(node, args, variables) };
      }
      case "call_expression":
        return this.#callByName(node);
      case "macro_invocation":
        return this.#expand(node);
      case "integer_literal":
        return readInteger(node.text);
      case "boolean_literal":
        return Number(node.text === "true");
      case "string_literal":
      case "raw_string_literal":
        return 0;
      default:
        if (node.text === "None") return NONE;
        if (node.text.endsWith("usize::MAX")) return WORD - 1;
        return this.#variables.get(node.text)?.value ?? trial.invent(this.#spell(node));
    }
  }

  #runBlock(block: SyntaxNode): TrialValue {
    let value: TrialValue = UNIT;
    for (const statement of block.named) {
      if (statement.type === "macro_definition")
        this.#macros.set(statement.field("name")?.text ?? "", statement);
      if (isItemNode(statement) || statement.type.endsWith("attribute_item")) continue;
      this.#moveTo(statement);
      value = this.#evaluate(statement);
    }
    return findTail(block) ? value : UNIT;
  }

  #try(value: TrialValue): TrialValue {
    const outcome = this.trial.open(value);
    if (succeeds(outcome)) return outcome.items[0] ?? 0;
    throw new Jump("return", outcome);
  }

  #match(value: TrialValue, arms: readonly SyntaxNode[]): TrialValue {
    for (const arm of arms) {
      const [pattern, guard] = [arm.field("pattern")?.children[0], arm.field("pattern")?.field("condition")];
      const isTaken = () =>
        (this.#bind(pattern, value) && (!guard || this.#test(guard))) || arm === arms.at(-1);
      const result = this.#within(this.#variables, () =>
        isTaken() ? this.#evaluate(arm.field("value")) : undefined,
      );
      if (result !== undefined) return result;
    }
    return UNIT;
  }

  #loop(node: SyntaxNode): TrialValue {
    const source = this.#evaluate(node.field("value"));
    const { tag = "", items: [low = 0, high = 0] = [] } =
      typeof source === "object" && "tag" in source ? source : {};
    const isRange = tag.startsWith("a..") && tag.endsWith("b");
    const count = isRange
      ? toNumber(high) - toNumber(low) + Number(tag.includes("="))
      : this.trial.read("count", source);
    const goesOn = (turn: number) => {
      if (node.type !== "for_expression")
        return node.type === "loop_expression" || this.#test(node.field("condition"));
      const item = isRange ? operate("+", low, turn) : this.trial.invent("item", source, turn);
      this.#bind(node.field("pattern"), item);
      return turn < count;
    };
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      try {
        if (this.#within(this.#variables, () => !goesOn(turn) || void this.#evaluate(node.field("body"))))
          break;
      } catch (jump) {
        const isOwn = jump instanceof Jump && [undefined, node.child("label")?.text].includes(jump.label);
        if (isOwn && jump.kind === "break") return jump.value;
        if (!isOwn || jump.kind !== "continue") throw jump;
      }
    }
    return UNIT;
  }

  #assign(node: SyntaxNode): TrialValue {
    const [place, right] = [node.field("left") as SyntaxNode, this.#evaluate(node.field("right"))];
    const operator = node.field("operator")?.type.slice(0, -1);
    const variable = this.#variables.get(place.text);
    if (variable) variable.value = operator ? operate(operator, variable.value, right) : right;
    else {
      const field = place.field("field");
      const target = this.#evaluateAll(place.named.filter((part) => part !== field));
      this.#moveTo(node);
      this.trial.record(`store ${field ? this.#spell(field) : ""}${operator ?? ""}`, ...target, right);
    }
    return UNIT;
  }

  #callByName(node: SyntaxNode): TrialValue {
    const { trial, context } = this;
    const { name: written = "", receiver, args: given = [] } = asCall(node) ?? {};
    const callee = node.field("function") as SyntaxNode;
    const local = this.#variables.get(callee.text)?.value;
    const name = local === undefined ? context.restore(written) : "call";
    const args = this.#evaluateAll(receiver ? [receiver, ...given] : given);
    this.#moveTo(callee.field("field") ?? node);
    if (typeof local === "object" && "call" in local && this.#depth < MOST_DEPTH) return local.call(args);
    if (/^(Some|Ok|Err)$/.test(name)) return { tag: name, items: args };
    const helper = this.#depth < MOST_DEPTH ? context.findHelper(name, receiver?.type === "self") : undefined;
    if (helper) return this.#call(helper, args, new Map(), 1);
    const model = STD_CALLS.get(/ManuallyDrop::new$/.exec(callee.text)?.[0] ?? name)?.(trial, ...args);
    if (model !== undefined) return model;
    // Whatever takes a closure is taken to call it once.
    const values = args.map((value) =>
      typeof value === "object" && "call" in value
        ? value.call([0, 1].map((at) => trial.read("given", at)))
        : value,
    );
    // A path without arguments, such as `size_of::<T>()`, is a constant of its types.
    if (values.length === 0 && local === undefined && callee.text.includes("::"))
      return trial.invent(this.#spell(callee));
    const onlyReads = local === undefined && (ONLY_READS.test(name) || context.onlyReads(name));
    return onlyReads ? trial.read(name, ...values) : trial.record(name, local ?? 0, ...values);
  }

  #expand(node: SyntaxNode): TrialValue {
    const { trial, context } = this;
    const path = node.field("macro") as SyntaxNode;
    const name = (path.field("name") ?? path).text;
    this.#moveTo(node);
    if (name.startsWith("debug_assert")) return UNIT;
    if (/^(panic|unreachable|unimplemented|todo)$/.test(name)) return trial.panic();
    const tokens = node.named.at(-1) as SyntaxNode;
    const args = parseArguments(context.parse)(tokens);
    const evaluate = (count = Infinity) =>
      this.#within(this.#variables, () => this.#evaluateAll(args?.slice(0, count) ?? []), 1);
    const definition = this.#macros.get(name);
    const macro = definition && parseMacro(context.parse)(definition);
    if (args && (macro || name.startsWith("assert")) && this.#depth === 0) trial.tested = node.start;
    if (args && macro && this.#depth < MOST_DEPTH) {
      const bound = evaluate().map((value, at) => [macro.names[at] ?? "", { value }] as const);
      return this.#within(new Map([...this.#variables, ...bound]), () => this.#evaluate(macro.block), 1);
    }
    if (args && /^assert(_eq|_ne)?$/.test(name)) {
      const [left = 0, right = 0] = evaluate(name === "assert" ? 1 : 2);
      const holds = name === "assert" ? left : operate(name === "assert_eq" ? "==" : "!=", left, right);
      return isTrue(holds) ? UNIT : trial.panic();
    }
    if (args && name === "try") return this.#try(evaluate()[0] ?? 0);
    const variables = () =>
      tokens
        .find("identifier", "self")
        .filter(isVariable)
        .map(({ text }) => this.#variables.get(text)?.value ?? 0);
    const [own, values] = [context.restore(name), args ? evaluate() : variables()];
    return context.onlyReads(own) ? trial.read(own, ...values) : trial.record(own, ...values);
  }
}
