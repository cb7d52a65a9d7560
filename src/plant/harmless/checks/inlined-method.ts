import { asCall, respell, type SyntaxNode } from "../../../rust/index.ts";
import { findOnlyExpression } from "../conditions.ts";
import { Excerpt } from "../excerpt.ts";
import type { HarmlessEdit } from "../harmless-edit.ts";
import { INTEGER } from "../library.ts";
import { findBinding, findIntegerType, isFixed, leavesNoTemporary } from "../operands.ts";
import { toReceiver } from "../writing.ts";

/** Nothing is converted on its way in or out of such a method. */
const PLAIN_METHOD = new RegExp(
  String.raw`^pub fn \w+\(&(mut )?self(, \w+: ${INTEGER})*\)( -> (bool|${INTEGER}))? \{\s*[^;{}\n?|!"#]+\s*\}$`,
);

/** The body of a method of the same `impl`, with the arguments in place. */
function writeBody(excerpt: Excerpt, call: SyntaxNode): string | undefined {
  const { library, around, owner } = excerpt;
  const { name = "", receiver, args = [] } = asCall(call) ?? {};
  const [method, other] = receiver?.type === "self" ? library.listMethods(owner, name) : [];
  if (!method || other || method.item.parent !== around.item.parent || method.item === around.item)
    return undefined;
  if (method.item.parent?.trait !== undefined || !PLAIN_METHOD.test(method.text)) return undefined;
  const callee = new Excerpt(method.text, around);
  const body = findOnlyExpression(callee.node.field("body"));
  const parameters = callee.node.field("parameters")?.named.slice(1) ?? [];
  const names = parameters.map((parameter) => parameter.field("pattern")?.text);
  const isPassed = (argument: SyntaxNode, at: number) =>
    isFixed(argument) && findIntegerType(excerpt, argument) === parameters[at]?.field("type")?.text;
  if (!body || !leavesNoTemporary(callee, body) || !args.every(isPassed)) return undefined;
  // Through `&mut self` a name may reach a trait's method, and a variable may hide a function.
  const mayMeanOther = ({ type, text }: SyntaxNode) =>
    type === "identifier"
      ? !names.includes(text) && findBinding(call, text)
      : library.listMethods(owner, text).some(({ item }) => item.parent?.trait !== undefined);
  if (body.find("identifier", "field_identifier").some(mayMeanOther)) return undefined;
  const isLoose = /^(arguments|let_declaration|expression_statement|block|if_expression)$/.test(
    call.parent?.type ?? "",
  );
  const text = isLoose ? body.text : toReceiver(body);
  return text.replace(/(?<![\w.:])\w+/g, (word) => args[names.indexOf(word)]?.text ?? word);
}

export const inlinedMethod: HarmlessEdit = {
  name: "inlined-method",
  summary: "Replaces the call of a short method, such as `is_full` or `reserve`, with its body.",
  example: {
    before: `pub struct Stack {
    len: usize,
}

impl Stack {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn pop(&mut self) {
        if self.is_empty() {
            return;
        }
        self.len -= 1;
    }
}
`,
    after: `pub struct Stack {
    len: usize,
}

impl Stack {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn pop(&mut self) {
        if self.len == 0 {
            return;
        }
        self.len -= 1;
    }
}
`,
  },
  *find(excerpt) {
    if (!/^&(mut )?self$/.test(excerpt.node.field("parameters")?.named[0]?.text ?? "")) return;
    for (const call of excerpt.find("call_expression")) {
      // A closure would capture a field in place of all of `self`.
      const body = !call.ancestor("closure_expression") && writeBody(excerpt, call);
      if (body) yield [respell(call, body)];
    }
  },
};
