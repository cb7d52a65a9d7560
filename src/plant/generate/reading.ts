/** Writes statements that read all of a value, so that a bad pointer in it is followed. */
import { block, type FunctionDraft } from "./draft.ts";
import { type FunctionInstance, findAssociated, implementsTrait, listMethods } from "./instances.ts";
import {
  argumentOf,
  formatType,
  isInteger,
  isOfLibrary,
  isReference,
  mentions,
  type RustType,
  referent,
  toType,
} from "./types.ts";
import { formatCall } from "./values.ts";

const MAX_DEPTH = 4;
/** An iterator may be endless. */
const MAX_ITEMS = 200;
const VIEWS =
  "as_str deref as_slice as_slices iter as_bytes as_ref get lock read borrow load peek front pop into_iter clone".split(
    " ",
  );
const STD_ITERATORS = /^(Items|Iter|IterMut|IntoIter|Drain)$/;

const keep = (expression: string) => `std::hint::black_box(${expression});`;

/** The type of the items, if `type` is an iterator. */
export function findItem({ api }: FunctionDraft, type: RustType): RustType | undefined {
  if (STD_ITERATORS.test(type.name))
    return type.name === "Iter" ? { name: "&", args: type.args } : argumentOf(type);
  return implementsTrait(api, type, "Iterator") ? findAssociated(api, type, "::Item") : undefined;
}

function readThrough(draft: FunctionDraft, place: string, view: FunctionInstance, depth: number): string[] {
  const name = `part${depth || ""}`;
  const args = [`&${place}`, ...view.parameters.slice(1).map(() => "i")];
  const lines = [
    `let mut ${name} = ${formatCall(view, args)};`,
    ...readValue(draft, name, view.output, depth + 1),
  ];
  // The block ends the borrow.
  return args.length > 1
    ? block("for i in 0..len", lines)
    : ["{", ...lines.map((line) => `    ${line}`), "}"];
}

/** Reads a value of the library's through the likeliest method that takes `&self`. */
export function readShared(draft: FunctionDraft, place: string, type: RustType, depth = 0): string[] {
  const views = listMethods(draft.api, type).filter(
    ({ name, parameters: [receiver, ...rest], output }) =>
      receiver?.type.name === "&" &&
      rest.every((one) => one.type.name === "usize") &&
      (depth === 0 || output.name !== type.name) &&
      VIEWS.includes(name),
  );
  const [view] = views.sort((a, b) => VIEWS.indexOf(a.name) - VIEWS.indexOf(b.name));
  return view ? readThrough(draft, place, view, depth) : [keep(`&${place}`)];
}

/** `variable` is mutable, and may be used up. */
export function readValue(draft: FunctionDraft, variable: string, type: RustType, depth = 0): string[] {
  const target = referent(type);
  const inner = (name: string, of: RustType) => readValue(draft, name, of, depth + 1);
  const item = findItem(draft, type);
  if (depth > MAX_DEPTH) return [keep(`&${variable}`)];
  if (item)
    return block(`for mut item in Iterator::take(&mut ${variable}, ${MAX_ITEMS})`, inner("item", item));
  if (isOfLibrary(target))
    return readShared(draft, `${isReference(type) ? "*" : ""}${variable}`, target, depth + 1);
  const first = argumentOf(target);
  if (target.name === "str" || target.name === "String" || (target.name === "Cow" && first.name === "str"))
    return [`read_text(&${variable});`];
  if (["[]", "[;]", "Vec"].includes(target.name) && !mentions(first, "_", "MaybeUninit"))
    return isReference(first) || isOfLibrary(first)
      ? block(`for mut item in ${variable}.iter()`, inner("item", toType("&", referent(first))))
      : [keep(`${variable}.to_vec()`)];
  if (target.name === "Element" || (isReference(type) && (isInteger(target) || target.name === "bool")))
    return [keep(`${formatType(target)}::clone(&${variable})`)];
  if (type.name === "Option" || type.name === "Result")
    return block(
      `if let ${type.name === "Option" ? "Some" : "Ok"}(mut item) = ${variable}`,
      inner("item", first),
    );
  if (type.name === "Box") return inner(variable, { name: "&", args: type.args });
  if (type.name === "()") return type.args.flatMap((part, at) => inner(`${variable}.${at}`, part));
  return [keep(`&${variable}`)];
}
