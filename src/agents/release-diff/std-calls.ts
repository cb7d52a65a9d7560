// What the standard library's functions mean, as far as two spellings of one check or one access need it.
import type { TrialRun } from "./trial.ts";
import {
  type Compound,
  isTrue,
  NONE,
  OPERATORS,
  operate,
  some,
  type TrialValue,
  toNumber,
  WORD,
  wrap,
} from "./values.ts";

/** The receiver is the first argument. Undefined means that the model doesn't apply. */
type StdCall = (trial: TrialRun, ...args: TrialValue[]) => TrialValue | undefined;

export const succeeds = ({ tag }: Compound) => tag === "Some" || tag === "Ok";

const asRange = (value: TrialValue | undefined) =>
  typeof value === "object" && "tag" in value && value.tag.includes("..") ? value : undefined;

function apply(trial: TrialRun, callee: TrialValue | undefined, ...args: TrialValue[]): TrialValue {
  return typeof callee === "object" && "call" in callee
    ? callee.call(args)
    : trial.invent("apply", callee ?? 0, ...args);
}

/** A method of `Option` and `Result`, given what it does on success and on failure. */
function onOutcome(
  success: (trial: TrialRun, payload: TrialValue, whole: Compound, ...args: TrialValue[]) => TrialValue,
  failure: (trial: TrialRun, whole: Compound, ...args: TrialValue[]) => TrialValue = (_, whole) => whole,
): StdCall {
  return (trial, value = 0, ...args) => {
    const whole = trial.open(value);
    return succeeds(whole)
      ? success(trial, whole.items[0] ?? 0, whole, ...args)
      : failure(trial, whole, ...args);
  };
}

function copy(isDisjoint: boolean, isReversed = false): StdCall {
  return (trial, first = 0, second = 0, count = 0) => {
    const [from, to] = isReversed ? [second, first] : [first, second];
    const distance = Math.abs(toNumber(from) - toNumber(to));
    if (isDisjoint && distance < toNumber(count)) trial.record("overlap");
    return trial.record("copy", from, to, count);
  };
}

const arithmetic = Object.entries({ add: "+", sub: "-", mul: "*" }).flatMap(([name, operator]) => {
  const model =
    (finish: (exact: number) => TrialValue): StdCall =>
    (_, a = 0, b = 0) =>
      finish(Number(OPERATORS[operator]?.(toNumber(a), toNumber(b))));
  return Object.entries({
    // On a pointer, which cannot wrap.
    [name]: model((exact) => exact),
    [`wrapping_${name}`]: model(wrap),
    [`checked_${name}`]: model((exact) => (exact === wrap(exact) ? some(exact) : NONE)),
    [`saturating_${name}`]: model((exact) => Math.min(Math.max(exact, 0), WORD - 1)),
    [`overflowing_${name}`]: model((exact) => ({
      tag: "",
      items: [wrap(exact), Number(exact !== wrap(exact))],
    })),
  });
});

const payload = (_: TrialRun, value: TrialValue) => value;
const isBoundary = (trial: TrialRun, text: TrialValue, at: TrialValue) =>
  trial.isLikely("boundary", text, at);
const forget: StdCall = (trial, value = 0) => {
  trial.record("forget", value);
  return value;
};

export const STD_CALLS: ReadonlyMap<string, StdCall> = new Map([
  ...arithmetic,
  ...Object.entries<StdCall>({
    offset: (_, a = 0, b = 0) => operate("+", a, b),
    min: (_, a = 0, b) => (b === undefined ? b : Math.min(toNumber(a), toNumber(b))),
    max: (_, a = 0, b) => (b === undefined ? b : Math.max(toNumber(a), toNumber(b))),
    contains(_, value, item = 0) {
      const { tag, items: [low = 0, high = 0] = [] } = asRange(value) ?? {};
      return tag === "a..b" ? operate("<=", low, item) & operate("<", item, high) : undefined;
    },

    unwrap: onOutcome(payload, (trial) => trial.panic()),
    expect: onOutcome(payload, (trial) => trial.panic()),
    unwrap_or: onOutcome(payload, (_, __, other = 0) => other),
    unwrap_or_else: onOutcome(payload, (trial, _, other) => apply(trial, other, 0)),
    is_some: onOutcome(
      () => 1,
      () => 0,
    ),
    is_none: onOutcome(
      () => 0,
      () => 1,
    ),
    map: onOutcome((trial, value, { tag }, change) => ({ tag, items: [apply(trial, change, value)] })),
    and_then: onOutcome((trial, value, _, next) => apply(trial, next, value)),
    filter: onOutcome((trial, value, whole, test) => (isTrue(apply(trial, test, value)) ? whole : NONE)),
    ok_or: onOutcome(
      (_, value) => ({ tag: "Ok", items: [value] }),
      (_, __, error = 0) => ({ tag: "Err", items: [error] }),
    ),

    copy: copy(false),
    copy_to: copy(false),
    copy_from: copy(false, true),
    copy_nonoverlapping: copy(true),
    copy_to_nonoverlapping: copy(true),
    copy_from_nonoverlapping: copy(true, true),
    forget,
    "ManuallyDrop::new": forget,

    is_char_boundary: (trial, text = 0, at = 0) => Number(isBoundary(trial, text, at)),
    get(trial, text = 0, index) {
      const { items: [at, end] = [] } = asRange(index) ?? {};
      if (at === undefined || end !== undefined) return undefined;
      return isBoundary(trial, text, at) ? some(trial.invent("get", text, index ?? 0)) : NONE;
    },
    from_utf8: (trial, bytes = 0) => ({ tag: trial.isLikely("utf8", bytes) ? "Ok" : "Err", items: [bytes] }),
    from_utf8_unchecked: payload,
  }),
]);

/** These only read, so calling one twice or later is no difference. */
export const ONLY_READS = /^(len|capacity|is_\w+|as_(mut_)?ptr|(size|align)_of|cast)$/;
