/** Chooses types for generic parameters. It guesses: rustc has the last word. */
import { toWordSet } from "../../rust/index.ts";
import { type ApiFunction, type ApiImpl, CAPACITY, type Generics, type PublicApi } from "./api.ts";
import {
  argumentOf,
  ELEMENT,
  isOfLibrary,
  isReference,
  lastSegment,
  mentions,
  type RustType,
  type TypeBindings,
  toType,
  UNKNOWN,
  unify,
} from "./types.ts";

/** A function with no generic parameter left. */
export interface FunctionInstance extends Pick<ApiFunction, "name" | "parameters" | "output"> {
  readonly origin: ApiFunction;
  readonly owner?: RustType;
  readonly trait?: RustType;
}

const ELEMENT_TRAITS = toWordSet(
  "Any Borrow Clone Debug Default Eq Equivalent Hash Ord PartialEq PartialOrd Send Sized Sync ToOwned Unpin",
);
const NUMBER_TRAITS = /^(Copy|Display|Pod|Zeroable|Zero|One|Num|PrimInt|(Add|Sub|Mul|Div)(Assign)?)$/;
const [BYTE, NUMBER, USIZE] = [toType("u8"), toType("u64"), toType("usize")];
const MAX_DEPTH = 8;

/** A type that meets a bound of std's. */
function satisfy({ name, args: [first] }: RustType, element: RustType): RustType | undefined {
  if (/^(Into|ExactSize|DoubleEnded)?Iterator$/.test(name)) return toType("Items", first ?? element);
  if (/^(AsRef|AsMut)$/.test(name) && first?.name === "[]") return toType("Vec", ...first.args);
  if (/^(AsRef|Borrow)$/.test(name) && first?.name === "str") return toType("String");
  if (/^(Into|Borrow)$/.test(name)) return first;
  const bound = toType("Bound", USIZE);
  return {
    RangeBounds: toType("()", bound, bound),
    SliceIndex: USIZE,
    Read: toType("&", toType("[]", BYTE)),
    Write: toType("Vec", BYTE),
    Hasher: toType("DefaultHasher"),
    BuildHasher: toType("BuildHasherDefault", toType("DefaultHasher")),
  }[name];
}

class Solver {
  readonly #element: RustType;
  /** Of several impls that define `Self::Output`, the one with this trait's arguments is meant. */
  trait?: RustType;

  constructor(
    private readonly api: PublicApi,
    private readonly generics: Generics,
    private readonly bindings: TypeBindings,
    private readonly depth = 0,
    element = ELEMENT,
  ) {
    this.#element = generics.bounds.some(({ bound }) => NUMBER_TRAITS.test(bound.name)) ? NUMBER : element;
  }

  /** A parameter that stands for one of a type's takes that one's default. */
  adoptDefaults(owner: RustType): void {
    for (const [at, given] of [...(this.api.genericsOf(owner)?.parameters.values() ?? [])].entries()) {
      const { name } = argumentOf(owner, at);
      const isNameable = given && !given.name.startsWith("$") && given.name !== "RandomState";
      if (isNameable && name.startsWith("$") && !this.bindings.has(name))
        this.bindings.set(name, this.solve(given));
    }
  }

  solve(type: RustType): RustType {
    const { name } = type;
    if (this.depth > MAX_DEPTH) return UNKNOWN;
    if (name.startsWith("$")) {
      if (!this.bindings.has(name)) {
        // A bound may name the parameter itself.
        this.bindings.set(name, this.#element);
        const bounds = this.generics.bounds.filter((one) => one.type.name === name).map(({ bound }) => bound);
        this.bindings.set(name, this.solve(this.generics.parameters.get(name) ?? toType("impl", ...bounds)));
      }
      return this.bindings.get(name) ?? UNKNOWN;
    }
    const args = type.args.map((one) => this.solve(one));
    if (name === "impl") return this.#choose(args);
    if (!name.startsWith("::")) return toType(name, ...args);
    return findAssociated(this.api, args[0] ?? UNKNOWN, name, this.trait, this.depth + 1) ?? UNKNOWN;
  }

  #choose(bounds: readonly RustType[]): RustType {
    for (const bound of bounds) {
      const chosen = bound.name === "Fn" ? bound : satisfy(bound, this.#element);
      if (chosen) return chosen;
      if (/Array$/.test(bound.name)) return toType("[;]", bound.args[0] ?? this.#element, CAPACITY);
    }
    const own = bounds.find(isOfLibrary);
    const impls = this.api.impls.filter(
      ({ trait, owner }) => own && trait?.name === own.name && !owner.name.startsWith("private::"),
    );
    const impl = impls.find(({ owner }) => owner.name === "usize") ?? impls[0];
    if (own && impl?.trait) {
      const bindings: TypeBindings = new Map();
      unify(impl.trait, own, bindings);
      return new Solver(this.api, impl.generics, bindings, this.depth + 1, this.#element).solve(impl.owner);
    }
    if (bounds.every(({ name }) => ELEMENT_TRAITS.has(name))) return this.#element;
    // A trait that a macro implements is most often one for the integers.
    return own ? (/index|idx|len|size/i.test(lastSegment(own)) ? USIZE : BYTE) : NUMBER;
  }

  /** False if a bound surely fails. */
  mayHold(): boolean {
    return this.generics.bounds.every(({ type, bound }) => {
      const solved = this.solve(type);
      if (solved.name === "[;]" && /Array$/.test(bound.name) && bound.args[0])
        return unify(this.solve(bound.args[0]), argumentOf(solved), new Map());
      return !NUMBER_TRAITS.test(bound.name) || isReference(solved) || !mentions(solved, ELEMENT.name);
    });
  }
}

function* matchImpls(api: PublicApi, type: RustType): Generator<[ApiImpl, TypeBindings]> {
  for (const impl of api.impls) {
    const bindings: TypeBindings = new Map();
    if (impl.owner.name === type.name && unify(impl.owner, type, bindings)) yield [impl, bindings];
  }
}

export function implementsTrait(api: PublicApi, type: RustType, name: string): boolean {
  return [...matchImpls(api, type)].some(([{ trait }]) => trait?.name === name);
}

/** `name` is such as `::Item`. */
export function findAssociated(
  api: PublicApi,
  type: RustType,
  name: string,
  near?: RustType,
  depth = 0,
): RustType | undefined {
  if (name === "::Item" && ["[;]", "Items"].includes(type.name)) return type.args[0];
  const defining = [...matchImpls(api, type)].filter(([{ associated }]) => associated.has(name));
  const isNear = ([{ trait }, bindings]: [ApiImpl, TypeBindings]) =>
    near && unify(toType(near.name, ...(trait?.args ?? [])), near, bindings);
  const [impl, bindings = new Map()] = defining.find(isNear) ?? defining[0] ?? [];
  return impl && new Solver(api, impl.generics, bindings, depth).solve(impl.associated.get(name) ?? UNKNOWN);
}

/** `bindings` are the parameters that are settled already. */
export function instantiate(
  api: PublicApi,
  origin: ApiFunction,
  bindings: TypeBindings = new Map(),
): FunctionInstance | undefined {
  const { name, impl, generics } = origin;
  // A type that holds a closure may state its bound only where it is made.
  for (const { type, bound } of generics.bounds) if (bound.name === "Fn") bindings.delete(type.name);
  const solver = new Solver(api, generics, bindings);
  if (impl) solver.adoptDefaults(impl.owner);
  const owner = impl && solver.solve(impl.owner);
  const trait = impl?.trait && solver.solve(impl.trait);
  solver.trait = trait;
  const parameters = origin.parameters.map((one) => ({ ...one, type: solver.solve(one.type) }));
  const output = solver.solve(origin.output);
  return solver.mayHold() ? { origin, name, owner, trait, parameters, output } : undefined;
}

/** The functions whose receiver is `type` or a reference to it. */
export function listMethods(api: PublicApi, type: RustType): FunctionInstance[] {
  return api.functions.flatMap((one) => {
    const bindings: TypeBindings = new Map();
    const isOwn = one.impl?.owner.name === type.name && unify(one.impl.owner, type, bindings);
    return (isOwn && one.parameters[0]?.name === "self" && instantiate(api, one, bindings)) || [];
  });
}

/** What an `Option` or a `Result` holds, or else the type itself. */
export const unwrapped = (type: RustType) => (/^(Option|Result)$/.test(type.name) ? argumentOf(type) : type);

/** The functions that return `type`, perhaps in an `Option` or a `Result`. */
export function listProducers(api: PublicApi, type: RustType): FunctionInstance[] {
  return api.functions.flatMap((one) => {
    const bindings: TypeBindings = new Map();
    const output = unwrapped(one.impl?.associated.get(one.output.name) ?? one.output);
    return (
      (output.name === type.name && unify(output, type, bindings) && instantiate(api, one, bindings)) || []
    );
  });
}
