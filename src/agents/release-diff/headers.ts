// What an item promises, whichever way it is spelled: its bounds, and which lifetimes are tied together.
import { codeTokens, type SyntaxNode } from "../../rust/index.ts";

/** Each bound alone, as in `T: Send`. A parameter goes by its position, and any lifetime is `'_`. */
export function listBounds(item: SyntaxNode, restore: (word: string) => string): string[] {
  const parameters =
    item.field("type_parameters")?.named.filter(({ type }) => type === "type_parameter") ?? [];
  const names = parameters.map((parameter) => parameter.field("name")?.text);
  const spell = (node: SyntaxNode | undefined) =>
    codeTokens(node?.text ?? "")
      .map(({ kind, text }) => (kind === "lifetime" && text !== "'static" ? "'_" : text))
      .map((text) => (names.includes(text) ? `#${names.indexOf(text)}` : restore(text)))
      .join("");
  return [...parameters, ...(item.child("where_clause")?.named ?? [])].flatMap((predicate) =>
    (predicate.child("trait_bounds")?.named ?? []).map((bound) =>
      `${spell(predicate.field("name") ?? predicate.field("left"))}: ${spell(bound)}`.replace(
        /^(?:for<'_>)?&'_(#\d+): Send$/,
        "$1: Sync",
      ),
    ),
  );
}

/** For each lifetime in a function's result, whether it is that of one of its parameters. */
export function listTies(item: SyntaxNode): boolean[] {
  const named = (node: SyntaxNode | undefined): string[] => node?.text.match(/'\w+|&(?!')/g) ?? [];
  const parameters = item.field("parameters")?.named ?? [];
  const inputs = named(parameters[0]?.text.includes("self") ? parameters[0] : item.field("parameters"));
  return named(item.field("return_type")).map(
    (lifetime) => lifetime === "&" || lifetime === "'_" || inputs.includes(lifetime),
  );
}
