/** Writes an expression of a given type, and a call with its arguments. */
import { buildValue } from "./build.ts";
import type { FunctionDraft } from "./draft.ts";
import { ADDED_COUNTS, BOUNDS, BYTES, INDICES, LETTERS, RANGES, SIZES } from "./edges.ts";
import type { FunctionInstance } from "./instances.ts";
import { readValue } from "./reading.ts";
import {
  argumentOf,
  findStdPath,
  formatType,
  isInteger,
  isOfLibrary,
  isReference,
  mentions,
  OMITTED,
  type RustType,
  toType,
  UNIT,
} from "./types.ts";

export interface ValueRequest {
  /** The parameter's. */
  readonly name: string;
  /** Without it, the value is an edge case. With it, it is ordinary, and this is its number or length. */
  readonly ordinary?: string;
  /** Whether a number says how much to allocate, and not where to look. */
  readonly isSize?: boolean;
  /** How many values of the library's wait for this one. */
  readonly depth: number;
}

const ALLOCATES = /reserve|capacity|resize|grow|alloc|repeat|extend|expand|fill|shrink/;

function writeInteger(draft: FunctionDraft, type: string, { name, ordinary, isSize }: ValueRequest): string {
  if (ordinary && name.startsWith("align")) return "8";
  if (ordinary) return type === "usize" || /^\d+$/.test(ordinary) ? ordinary : `(${ordinary}) as ${type}`;
  if (type === "usize") return draft.choose(name, type, isSize ? SIZES : INDICES);
  if (type === "u8") return draft.choose(name, type, [...BYTES, "len as u8"]);
  const far = isSize ? ["40"] : [`${type}::MAX`, ...(type.startsWith("i") ? ["-1"] : [])];
  return draft.choose(name, type, ["1", `len as ${type}`, ...far, "0", `len as ${type} + 1`]);
}

const writeCount = (draft: FunctionDraft, { name, ordinary }: ValueRequest) =>
  ordinary ?? draft.choose(`${name}_len`, "usize", ADDED_COUNTS);

/** A `Vec` with no spare capacity. */
function writeList(draft: FunctionDraft, item: RustType, request: ValueRequest, count: string) {
  if (item.name === "u8")
    return `vec![${request.ordinary ? "b'a'" : draft.share("byte", "u8", BYTES)}; ${count}]`;
  if (item.name === "char") return `vec![${draft.share("letter", "char", LETTERS)}; ${count}]`;
  if (isOfLibrary(item)) return undefined;
  const isBorrowed = item.name === "&";
  const owned = isBorrowed ? argumentOf(item) : item;
  const made = owned.name === "str" ? '"aé"' : writeValue(draft, owned, { ...request, ordinary: "i" });
  const leaked = isBorrowed && owned.name !== "str" ? `&*Box::leak(Box::new(${made}))` : made;
  return made && `list(${count}, &|i| ${leaked})`;
}

function writeClosure(draft: FunctionDraft, [output = UNIT, ...inputs]: readonly RustType[], depth: number) {
  const names = inputs.map((_, at) => "abcdefgh"[at] ?? "_");
  const reads = inputs.flatMap((type, at) =>
    isOfLibrary(type) ? [] : readValue(draft, names[at] ?? "", type),
  );
  const head = `|${inputs.map((type, at) => `${names[at]}: ${formatType(type)}`).join(", ")}|`;
  const body = ["may_panic();", ...reads.map((line) => line.trim())].join(" ");
  if (output.name === "bool") {
    const answers = draft.share("answers", "u32", ["0b0101_0101", "u32::MAX", "0b0110"]);
    const next = "answers.replace(answers.get().rotate_right(1)) & 1 == 1";
    return `{ let answers = std::cell::Cell::new(${answers}); move ${head} { ${body} ${next} } }`;
  }
  const result = writeValue(draft, output, { name: "made", ordinary: "1", depth });
  return result && `${head} { ${body} ${result} }`;
}

function writeReference(draft: FunctionDraft, type: RustType, request: ValueRequest): string | undefined {
  const target = argumentOf(type);
  const borrow = type.name === "&" ? "&" : "&mut ";
  if (isOfLibrary(target) && !listVariants(draft, target)) {
    const value = buildValue(draft, target, request);
    return value && `${borrow}*${value.name}`;
  }
  const owned = { "[]": toType("Vec", ...target.args), str: toType("String") }[target.name];
  const made = writeValue(draft, owned ?? target, request);
  if (!made) return undefined;
  // The loop that fills a value has no place for a variable that outlives it.
  if (request.ordinary === "i") return owned ? `${borrow}${made}[..]` : `${borrow}${made}`;
  const name = draft.name(request.name);
  draft.setup.push(`let ${type.name === "&" ? "" : "mut "}${name} = ${made};`);
  return `${borrow}${name}${owned ? "[..]" : ""}`;
}

/** The paths of a type's values, if it is an enum without fields or a unit struct. */
function listVariants({ api }: FunctionDraft, { name }: RustType): string[] | undefined {
  const declaration = api.declarations.get(name);
  if (declaration?.type === "struct_item") return declaration.field("body") ? undefined : [name];
  const variants = declaration?.find("enum_variant") ?? [];
  if (variants.length === 0 || variants.some((variant) => variant.field("body"))) return undefined;
  return variants.map((variant) => `${name}::${variant.field("name")?.text}`);
}

export function writeValue(draft: FunctionDraft, type: RustType, request: ValueRequest): string | undefined {
  const { name, ordinary } = request;
  const first = argumentOf(type);
  const wrap = (head: string, inner = writeValue(draft, first, request)) => inner && `${head}(${inner})`;
  if (isInteger(type)) return writeInteger(draft, type.name, request);
  if (isReference(type)) return writeReference(draft, type, request);
  if (isOfLibrary(type)) {
    const variants = listVariants(draft, type);
    if (variants)
      return ordinary || variants.length === 1 ? variants[0] : draft.choose(name, type.name, variants);
    const value = buildValue(draft, type, request);
    if (value) value.isMoved = true;
    return value && `*${value.name}`;
  }
  switch (type.name) {
    case "Element":
      return `Element::new(${ordinary ?? (/^(k|key|q)$/.test(name) ? draft.choose(name, "usize", ["0", "len", "1"]) : 1)})`;
    case "bool":
      return ordinary ? "true" : draft.choose(name, "bool", ["true", "false"]);
    case "char":
      return ordinary
        ? draft.share("letter", "char", LETTERS.slice(0, 2))
        : draft.choose(name, "char", LETTERS);
    case "f32":
    case "f64":
      return ordinary
        ? "1.0"
        : draft.choose(name, type.name, ["1.0", `${type.name}::MIN`, `${type.name}::NAN`]);
    case "String":
      return `${draft.share("letter", "char", LETTERS.slice(0, 2))}.to_string().repeat(${writeCount(draft, request)})`;
    case "Vec":
      return writeList(draft, first, request, writeCount(draft, request));
    case "[;]": {
      const item = writeValue(draft, first, { ...request, ordinary: "i" });
      return item && `std::array::from_fn::<_, ${formatType(argumentOf(type, 1))}, _>(|i| ${item})`;
    }
    case "Items": {
      const count = ordinary ?? draft.choose(`${name}_len`, "usize", ADDED_COUNTS.slice(0, 6));
      const claimed = ordinary ?? draft.choose("claimed", "usize", [count, "0", `${count} + 2`, "1"]);
      const items = writeList(draft, first, { ...request, ordinary: count }, count);
      return items && `Items::new(${items}, ${claimed})`;
    }
    case "Fn":
      return writeClosure(draft, type.args, request.depth);
    case "Range":
      return ordinary ? `0..${ordinary}` : `${draft.choose(name, "std::ops::Range<usize>", RANGES)}.clone()`;
    case "RangeInclusive":
      return `0..=${writeValue(draft, first, request)}`;
    case "RangeFrom":
      return `${writeValue(draft, first, request)}..`;
    case "RangeTo":
      return `..${writeValue(draft, first, request)}`;
    case "RangeFull":
      return "..";
    case "()": {
      if (first.name === "Bound") return ordinary ? BOUNDS[0] : draft.choose(name, formatType(type), BOUNDS);
      const parts = type.args.map((part) => writeValue(draft, part, request));
      return parts.includes(undefined) ? undefined : `(${parts.join(", ")}${parts.length === 1 ? "," : ""})`;
    }
    case "Box":
    case "Rc":
    case "Arc":
    case "Cow": {
      const owned = { "[]": toType("Vec", ...first.args), str: toType("String") }[first.name];
      const made = writeValue(draft, owned ?? first, request);
      return made && wrap(`${findStdPath(type.name)}::${owned ? "from" : "new"}`, made);
    }
    case "Option":
      return wrap("Some") ?? "None";
    case "Result":
      return wrap(argumentOf(type, 1).name === "Element" ? "Ok::<_, Element>" : "Ok");
    case "MaybeUninit":
      return "std::mem::MaybeUninit::uninit()";
    case "Ordering":
      return "std::cmp::Ordering::Less";
    case "Layout":
      return `std::alloc::Layout::from_size_align(${writeInteger(draft, "usize", { ...request, isSize: true })}, 8).unwrap()`;
    case OMITTED.name:
      return "Default::default()";
    case "DefaultHasher":
    case "BuildHasherDefault":
      return `<${formatType(type)}>::default()`;
    default:
      return undefined;
  }
}

/** `args` start with the receiver, if there is one. */
export function formatCall(call: FunctionInstance, args: readonly string[]): string {
  const { owner, trait, parameters, typeArguments } = call;
  const name = typeArguments ? `${call.name}::<${typeArguments.map(formatType).join(", ")}>` : call.name;
  const [receiver = "", ...rest] = args;
  if (!owner) return `${name}(${args.join(", ")})`;
  const isMethod = parameters[0]?.name === "self";
  const variable = /^(?:&|&mut )?\*?([a-z][\w.]*)$/.exec(receiver)?.[1];
  if (!trait && isMethod && variable) return `${variable}.${name}(${rest.join(", ")})`;
  if (!trait) return `<${formatType(owner)}>::${name}(${args.join(", ")})`;
  const given = trait.args.length > 0 ? `<${trait.args.map(formatType).join(", ")}>` : "";
  const path = /^write_(str|char)$/.test(name) ? "std::fmt::Write" : (findStdPath(trait.name) ?? trait.name);
  const head = isMethod ? `${path}${given && `::${given}`}` : `<${formatType(owner)} as ${path}${given}>`;
  return `${head}::${name}(${args.join(", ")})`;
}

/** `given` are the first arguments. `ordinary` gives the number or length of each other one, if it is no edge case. */
export function writeCall(
  draft: FunctionDraft,
  call: FunctionInstance,
  options: { depth: number; given?: readonly string[]; ordinary?: (type: RustType, at: number) => string },
): string | undefined {
  const { depth, given = [], ordinary } = options;
  const isConstructor = call.parameters[0]?.name !== "self" && mentions(call.output, call.owner?.name ?? "");
  const isSize = isConstructor || ALLOCATES.test(call.name);
  return draft.attempt(() => {
    const args = [...given];
    for (const { name, type } of call.parameters.slice(given.length)) {
      const made = writeValue(draft, type, { name, depth, isSize, ordinary: ordinary?.(type, args.length) });
      if (!made) return undefined;
      args.push(made);
    }
    return formatCall(call, args);
  });
}
