/** Chooses types for generic parameters. It guesses: rustc has the last word. */
import { memoize, onceEach } from "../../platform/index.ts";
import { toWordSet } from "../../rust/index.ts";
import { type ApiFunction, type ApiImpl, CAPACITY, type Generics, type PublicApi } from "./api.ts";
import {
  argumentOf,
  ELEMENT,
  formatType,
  isOfLibrary,
  isReference,
  lastSegment,
  mentions,
  OMITTED,
  type RustType,
  referent,
  type TypeBindings,
  toType,
  UNKNOWN,
  unify,
} from "./types.ts";

/** A function with no generic parameter left. */
export interface FunctionInstance extends Pick<ApiFunction, "name" | "parameters" | "output"> {
  readonly owner?: RustType;
  readonly trait?: RustType;
  /** The function's own, if its arguments do not tell them. */
  readonly typeArguments?: readonly RustType[];
}

const ELEMENT_TRAITS = toWordSet(
  "Any Borrow Clone Debug Default Eq Equivalent Hash Ord PartialEq PartialOrd Send Sized Sync ToOwned Unpin",
);
const NUMBER_TRAITS = /^(Copy|Display|Pod|Zeroable|Zero|One|Num|PrimInt|(Add|Sub|Mul|Div)(Assign)?)$/;
const [BYTE, NUMBER, USIZE] = [toType("u8"), toType("u64"), toType("usize")];
const HASHER_BUILDER = toType("BuildHasherDefault", toType("DefaultHasher"));
const MAX_DEPTH = 8;

/** A type that meets a bound of std's or of a common crate's. */
function satisfy({ name, args: [first] }: RustType, element: RustType): RustType | undefined {
  if (/^(Into|ExactSize|DoubleEnded)?Iterator$/.test(name)) return toType("Items", first ?? element);
  if (/^(AsRef|AsMut)$/.test(name) && first?.name === "[]") return toType("Vec", ...first.args);
  if (/^(AsRef|Borrow)$/.test(name) && first?.name === "str") return toType("String");
  if (/^(Into|Borrow)$/.test(name)) return first;
  const bound = toType("Bound", USIZE);
  return {
    RangeBounds: toType("()", bound, bound),
    SliceIndex: USIZE,
    ByteOrder: toType("byteorder::LittleEndian"),
    Read: toType("&", toType("[]", BYTE)),
    Write: toType("Vec", BYTE),
    Hasher: toType("DefaultHasher"),
    BuildHasher: HASHER_BUILDER,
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

  /** A parameter that its impl leaves open takes the type's default, or what the type's other impls ask of it. */
  solveOwner(whole: RustType): RustType {
    const owner = referent(whole);
    const defaults = [...(this.api.genericsOf(owner.name)?.parameters.values() ?? [])];
    const siblings = this.api.impls.filter((impl) => impl.owner.name === owner.name && !impl.trait);
    for (const [at, { name }] of owner.args.entries()) {
      if (!name.startsWith("$") || this.bindings.has(name)) continue;
      const given = defaults[at];
      const isOpen = this.generics.bounds.every(
        ({ type, bound }) => type.name !== name || ELEMENT_TRAITS.has(bound.name),
      );
      const isAlwaysBounded = siblings.every(({ generics }) =>
        generics.bounds.some(({ bound }) => isOfLibrary(bound)),
      );
      const asked = siblings
        .flatMap((impl) => impl.generics.bounds.filter(({ type }) => type.name === impl.owner.args[at]?.name))
        .find(
          ({ bound }) =>
            isOpen &&
            bound.args.length === 0 &&
            (/^(BuildHasher|ArrayLength|ByteOrder)$/.test(bound.name) ||
              (isOfLibrary(bound) && (at > 0 || isAlwaysBounded))),
        );
      if (given && !/\b_\b/.test(formatType(given))) this.bindings.set(name, this.solve(given));
      else if (
        given &&
        at === owner.args.length - 1 &&
        !this.generics.bounds.some(({ bound }) => bound.name === "BuildHasher")
      )
        this.bindings.set(name, OMITTED);
      else if (asked) this.bindings.set(name, this.#choose([asked.bound]));
    }
    return this.solve(whole);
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
    if (name === "BuildHasherDefault") return HASHER_BUILDER;
    const args = type.args.map((one) => this.solve(one));
    if (name === "impl") return this.#choose(args);
    if (!name.startsWith("::")) return toType(name, ...args);
    return findAssociated(this.api, args[0] ?? UNKNOWN, name, this.trait, this.depth + 1) ?? UNKNOWN;
  }

  #choose(bounds: readonly RustType[]): RustType {
    for (const bound of bounds) {
      const chosen = bound.name === "Fn" ? bound : satisfy(bound, this.#element);
      if (chosen) return chosen;
      const header = this.api.declarations.get(bound.name)?.field("bounds")?.text ?? bound.name;
      if (/\b(ArrayLength|ArraySize|Unsigned)\b/.test(header)) return toType(`${this.api.typenum}::U4`);
      if (/Array$/.test(bound.name)) return toType("[;]", bound.args[0] ?? this.#element, CAPACITY);
    }
    const own = bounds.find(isOfLibrary);
    const impls = this.api.impls.filter(
      ({ trait, owner }) => own && trait?.name === own.name && !owner.name.startsWith("private::"),
    );
    // A wrapper would need another implementor inside it.
    const plain = impls.filter(({ generics }) =>
      generics.bounds.every(({ bound }) => bound.name !== own?.name),
    );
    const impl =
      plain.find(({ owner }) => owner.name === "usize") ??
      plain.find(({ owner }) => isOfLibrary(owner)) ??
      plain.find(({ owner }) => owner.name === "Vec") ??
      plain[0];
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
  const owner = impl && solver.solveOwner(impl.owner);
  const trait = impl?.trait && solver.solve(impl.trait);
  solver.trait = trait;
  const parameters = origin.parameters.map((one) => ({ ...one, type: solver.solve(one.type) }));
  const output = solver.solve(origin.output);
  const own = [...generics.parameters.keys()].filter((one) => !impl?.generics.parameters.has(one));
  const told = [...origin.parameters.map(({ type }) => type), ...generics.bounds.map(({ bound }) => bound)];
  const isInferred = own.every((one) => told.some((type) => mentions(type, one)));
  const typeArguments = isInferred ? undefined : own.map((one) => solver.solve(toType(one)));
  return solver.mayHold() ? { name, owner, trait, typeArguments, parameters, output } : undefined;
}

export function instantiateOwner(api: PublicApi, impl: ApiImpl, bindings: TypeBindings): RustType {
  return new Solver(api, impl.generics, bindings).solveOwner(impl.owner);
}

/** Every test of a type asks the same of it. */
function oncePerType<T>(work: (api: PublicApi, type: RustType) => T) {
  const remembered = onceEach((api: PublicApi) => memoize((type: string) => work(api, JSON.parse(type))));
  return (api: PublicApi, type: RustType) => remembered(api)(JSON.stringify(type));
}

const listOwnMethods = oncePerType((api, type) =>
  api.functions.flatMap((one) => {
    const bindings: TypeBindings = new Map();
    const isOwn = one.impl?.owner.name === type.name && unify(one.impl.owner, type, bindings);
    return (isOwn && one.parameters[0]?.name === "self" && instantiate(api, one, bindings)) || [];
  }),
);

/** The functions that take `type`, or what it dereferences to, as their receiver. */
export function listMethods(api: PublicApi, type: RustType): FunctionInstance[] {
  const target = findAssociated(api, type, "::Target");
  const inherited = target && isOfLibrary(target) ? listOwnMethods(api, target) : [];
  return [...listOwnMethods(api, type), ...inherited.filter(({ trait }) => !trait)];
}

/** A type of the library's that dereferences to `type`. */
export function findHolder(api: PublicApi, type: RustType): RustType | undefined {
  for (const impl of api.impls) {
    const [target, bindings] = [impl.associated.get("::Target"), new Map()];
    if (target?.name === type.name && unify(target, type, bindings))
      return instantiateOwner(api, impl, bindings);
  }
  return undefined;
}

/** What an `Option` or a `Result` holds, or else the type itself. */
export const unwrapped = (type: RustType) => (/^(Option|Result)$/.test(type.name) ? argumentOf(type) : type);

/** Whether it is a pair such as a queue's producer and consumer. */
export const isEnds = ({ name, args }: RustType) =>
  name === "()" && args.length === 2 && args.every(isOfLibrary) && args[0]?.name !== args[1]?.name;

/** The functions that return `type`, perhaps in an `Option`, a `Result` or a pair of ends. */
export const listProducers = oncePerType((api, type) =>
  api.functions.flatMap((one) => {
    const bindings: TypeBindings = new Map();
    const whole = unwrapped(one.impl?.associated.get(one.output.name) ?? one.output);
    const output = (isEnds(whole) && whole.args.find(({ name }) => name === type.name)) || whole;
    return (
      (output.name === type.name && unify(output, type, bindings) && instantiate(api, one, bindings)) || []
    );
  }),
);
