/** Builds a value of one of the library's types, with `len` elements in it. */
import { type BoxedValue, block, type FunctionDraft } from "./draft.ts";
import { BYTE_COUNTS, ELEMENT_COUNTS } from "./edges.ts";
import {
  type FunctionInstance,
  findHolder,
  implementsTrait,
  isEnds,
  listMethods,
  listProducers,
  unwrapped,
} from "./instances.ts";
import {
  formatType,
  isInteger,
  isOfLibrary,
  isReference,
  lastSegment,
  mentions,
  type RustType,
  referent,
} from "./types.ts";
import { formatCall, type ValueRequest, writeCall } from "./values.ts";

const MAX_DEPTH = 3;
const ADDERS =
  "push_back push enqueue try_push_back try_push alloc insert put put_u8 add push_str append write extend_from_slice set".split(
    " ",
  );
/** These move the start of a ring buffer, or leave a hole in a slab. */
const REMOVERS = ["pop_front", "dequeue"];
const SEQUENCES = ["[]", "Vec", "Items", "str", "String"];

export function shareLength(draft: FunctionDraft, type: RustType): string {
  return draft.share("len", "usize", mentions(type, "Element", "u64") ? ELEMENT_COUNTS : BYTE_COUNTS);
}

function findMethod(methods: readonly FunctionInstance[], names: readonly string[]) {
  const isPlain = ({ parameters: [receiver, ...rest] }: FunctionInstance) =>
    receiver && isReference(receiver.type) && !rest.some(({ type }) => isOfLibrary(referent(type)));
  return names.flatMap((name) => methods.filter((method) => method.name === name && isPlain(method)))[0];
}

const takesSequence = ({ parameters }: FunctionInstance) =>
  parameters.some(({ type }) => mentions(type, ...SEQUENCES));

/** A guess at how unlikely a function is to compile and to give a useful value. */
function rateProducer(call: FunctionInstance, needsContent: boolean): number {
  const { name, parameters, output, trait } = call;
  const isSized = parameters.some(({ type }) => isInteger(type));
  const penalties = [
    8 * parameters.filter(({ type }) => isOfLibrary(referent(type))).length,
    needsContent && !isSized && !takesSequence(call) ? (parameters.length === 0 ? 12 : 4) : 0,
    // The sizes and the sequence would have to agree.
    isSized && takesSequence(call) ? 4 : 0,
    /static|inline|const|raw|uninit|_in$/.test(name) ? 5 : 0,
    unwrapped(output) === output ? 0 : 1,
    trait ? 0.5 : 0,
    // Such a trait most often asks the same of a type argument, which these lack.
    trait && output.args.some((one) => isOfLibrary(one) || one.name === "MaybeUninit") ? 3 : 0,
    name === "new" ? 0 : 0.25,
  ];
  return penalties.reduce((sum, penalty) => sum + penalty, parameters.length);
}

/** The statement that adds the element number `i` to the variable `name`. */
export function writeAdd(draft: FunctionDraft, type: RustType, name: string): string | undefined {
  const adder = findMethod(listMethods(draft.api, type), ADDERS);
  const given = [`${adder?.parameters[0]?.type.name === "&" ? "&" : "&mut "}*${name}`];
  const ordinary = (one: RustType) => (adder?.name !== "insert" && mentions(one, ...SEQUENCES) ? "1" : "i");
  const call = adder && writeCall(draft, adder, { depth: MAX_DEPTH + 1, given, ordinary });
  return call && `let _ = ${call};`;
}

function writeFilling(draft: FunctionDraft, { name, type, add }: BoxedValue, count: string): string[] {
  if (implementsTrait(draft.api, type, "Iterator"))
    return block(`for _ in 0..${draft.share("taken", "usize", ["0", "1"])}`, [`${name}.next();`]);
  if (!add) return [];
  const methods = listMethods(draft.api, type);
  const remover = findMethod(methods, REMOVERS);
  const fill = block(`for i in 0..${count}`, [add]);
  if (remover?.parameters.length === 1) {
    const remove = `let _ = ${formatCall(remover, [`&mut *${name}`])};`;
    return [...block(`for i in 0..${draft.share("turns", "usize", ["0", "3"])}`, [add, remove]), ...fill];
  }
  const isKeyed =
    !add.includes("push") && findMethod(methods, ["remove"])?.parameters[1]?.type.name === "usize";
  if (!isKeyed) return fill;
  return [
    ...fill,
    ...block(`if ${draft.share("has_hole", "bool", ["false", "true"])}`, [`let _ = ${name}.remove(0);`]),
  ];
}

/** Both ends of a queue, filled through the one that adds, after some turns that move its start. */
function declareEnds(draft: FunctionDraft, made: string, pair: RustType, count: string): BoxedValue[] {
  const ends = pair.args.map((type) => {
    const name = draft.name(lastSegment(type).toLowerCase());
    return { name, type, add: writeAdd(draft, type, name) };
  });
  draft.values.push(...ends);
  draft.setup.push(
    `let (${ends.map(({ name }) => name).join(", ")}) = ${made};`,
    ...ends.map(({ name }) => `let mut ${name} = Box::new(${name});`),
  );
  const adds = ends.flatMap(({ add }) => add ?? []);
  const removes = ends.flatMap(({ name, type }) => {
    const remover = findMethod(listMethods(draft.api, type), [...REMOVERS, "pop", "try_pop"]);
    return remover ? `let _ = ${formatCall(remover, [`&mut *${name}`])};` : [];
  });
  const turns = draft.share("turns", "usize", ["0", "3"]);
  draft.setup.push(
    ...block(`for i in 0..${turns}`, [...adds, ...removes]),
    ...block(`for i in 0..${count}`, adds),
  );
  return ends;
}

export function buildValue(
  draft: FunctionDraft,
  type: RustType,
  request: ValueRequest,
): BoxedValue | undefined {
  if (request.depth > MAX_DEPTH || request.ordinary === "i") return undefined;
  const len = shareLength(draft, type);
  const isSecond = draft.values.some((value) => value.type.name === type.name);
  const count = isSecond
    ? draft.choose(`${request.name}_len`, "usize", [len, "1", `${len} + 65`, "0", "5"])
    : len;
  const adder = findMethod(listMethods(draft.api, type), ADDERS);
  // A set of bits or a grid has room only for what its constructor was told of.
  const needsContent = !adder || adder.name === "set" || adder.parameters[1]?.type.name === "usize";
  const producers = listProducers(draft.api, type)
    .filter(({ parameters }) => !parameters.some((one) => mentions(one.type, type.name)))
    .sort((a, b) => rateProducer(a, needsContent) - rateProducer(b, needsContent));
  for (const producer of producers.slice(0, 6)) {
    const firstNumber = producer.parameters.findIndex((one) => isInteger(one.type));
    const isFilled =
      takesSequence(producer) || (needsContent && adder?.name === "insert" && producer.parameters.length > 1);
    const ordinary = (one: RustType, at: number) => {
      if (!isInteger(one)) return mentions(one, ...SEQUENCES) ? count : "1";
      if (producer.parameters[0]?.name === "self") return `${count} / 2`;
      if (at !== firstNumber) return "3";
      return needsContent ? count : `${count} + ${draft.share("spare", "usize", ["1", "0"])}`;
    };
    const call = writeCall(draft, producer, { depth: request.depth + 1, ordinary });
    if (!call) continue;
    const made = `${call}${{ Option: ".unwrap()", Result: ".ok().unwrap()" }[producer.output.name] ?? ""}`;
    const output = unwrapped(producer.output);
    if (isEnds(output))
      return declareEnds(draft, made, output, count).find((end) => end.type.name === type.name);
    const name = draft.name(request.name);
    const annotation = producer.owner ? "" : `: Box<${formatType(type)}>`;
    draft.setup.push(`let mut ${name}${annotation} = Box::new(${made});`);
    const isView = producer.parameters[0]?.name === "self";
    const value = { name, type, add: isView ? undefined : writeAdd(draft, type, name) };
    draft.values.push(value);
    if (isView || !isFilled) draft.setup.push(...writeFilling(draft, value, count));
    return value;
  }
  const holder = findHolder(draft.api, type);
  return holder && buildValue(draft, holder, { ...request, depth: request.depth + 1 });
}
