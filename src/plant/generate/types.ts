/** Types as far as syntax tells them, without lifetimes. */

/**
 * `name` is one of:
 * - the path of an item of the library, which starts with `sample::` if it is public and `private::` if not;
 * - the last segment of any other path, or a constant's text;
 * - `$T` for a generic parameter, and `::Item` for an associated type of `args[0]`;
 * - `&`, `&mut`, `*`, `[]`, `[;]` or `()`;
 * - `impl`, with bounds as `args`. The bound `Fn` has the result and then the parameters.
 */
export interface RustType {
  readonly name: string;
  readonly args: readonly RustType[];
}

export type TypeBindings = Map<string, RustType>;

export const toType = (name: string, ...args: RustType[]): RustType => ({ name, args });

export const UNKNOWN = toType("_");
/** The default of a parameter, where a test cannot name it and so leaves the argument out. */
export const OMITTED = toType("omitted");
export const UNIT = toType("()");
/** The element that owns heap memory. See support.ts. */
export const ELEMENT = toType("Element");

export const argumentOf = (type: RustType, at = 0) => type.args[at] ?? UNKNOWN;
export const isReference = ({ name }: RustType) => name === "&" || name === "&mut";
export const isOfLibrary = ({ name }: RustType) => /^(sample|private)::/.test(name);
export const isInteger = ({ name }: RustType) => /^[iu](\d+|size)$/.test(name);
export const lastSegment = ({ name }: RustType) => name.replace(/.*::/, "");
export const referent = (type: RustType): RustType => (isReference(type) ? referent(argumentOf(type)) : type);

export function mentions(type: RustType, ...names: string[]): boolean {
  return names.includes(type.name) || type.args.some((inner) => mentions(inner, ...names));
}

export function substitute(type: RustType, bindings: TypeBindings): RustType {
  return bindings.get(type.name) ?? toType(type.name, ...type.args.map((one) => substitute(one, bindings)));
}

/** Whether `pattern` can be `type`. Adds what that takes to `bindings`. */
export function unify(pattern: RustType, type: RustType, bindings: TypeBindings): boolean {
  if (pattern.name.startsWith("::") || pattern.name === "_" || type.name === "_") return true;
  if (type.name === OMITTED.name && !pattern.name.startsWith("$")) return true;
  if (pattern.name.startsWith("$")) {
    const bound = bindings.get(pattern.name);
    if (!bound) bindings.set(pattern.name, type);
    return !bound || formatType(bound) === formatType(type);
  }
  return (
    pattern.name === type.name && pattern.args.every((one, at) => unify(one, argumentOf(type, at), bindings))
  );
}

/** By module. The prelude needs none. */
const STD_NAMES: Readonly<Record<string, string>> = {
  "": "Box Option String Vec AsMut AsRef Clone Default DoubleEndedIterator Drop ExactSizeIterator Extend From FromIterator Into IntoIterator Iterator Ord PartialEq PartialOrd TryFrom TryInto",
  borrow: "Cow Borrow BorrowMut",
  collections: "VecDeque",
  "collections::hash_map": "DefaultHasher",
  hash: "Hash BuildHasherDefault",
  io: "BufRead Read Seek Write",
  mem: "MaybeUninit",
  ops: "Range RangeInclusive RangeFrom RangeTo RangeFull Bound Deref DerefMut Index IndexMut Add AddAssign Sub SubAssign Mul Not BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign",
  rc: "Rc",
  str: "FromStr",
  sync: "Arc",
};
const STD_PATHS = new Map(
  Object.entries(STD_NAMES).flatMap(([module, names]) =>
    names.split(" ").map((name) => [name, module ? `std::${module}::${name}` : name]),
  ),
);
const NEEDS_NO_PATH =
  /^((sample|typenum|generic_array|byteorder)::.*|bool|char|str|f32|f64|[iu](\d+|size)|\d+|true|Element|Items)$/;

export const findStdPath = (name: string) => STD_PATHS.get(name);

/** As a test writes it. What it cannot name is left for rustc to infer. */
export function formatType(type: RustType): string {
  const { name } = type;
  const args = type.args.filter((one) => one.name !== OMITTED.name).map(formatType);
  if (isReference(type)) return `${name === "&" ? name : "&mut "}${args[0]}`;
  if (name === "[]" || name === "[;]") return `[${args.join("; ")}]`;
  if (name === "()") return `(${args.join(", ")}${args.length === 1 ? "," : ""})`;
  const path = NEEDS_NO_PATH.test(name) ? name : findStdPath(name);
  if (!path) return "_";
  return args.length > 0 ? `${path}<${args.join(", ")}>` : path;
}
