/** The values that arguments take: an ordinary one first, and then the edges, the most telling first. */

const list = (text: string) => text.split(", ");

/** Constant capacities are 4, and vectors grow to 4 and 8. */
export const ELEMENT_COUNTS = list("3, 4, 0, 5, 1, 8, 2, 9");
/** Strings are inline up to about three words, and bits fill whole words. */
export const BYTE_COUNTS = list(
  "3, 0, 4, 64, 24, 1, 32, 23, 8, 16, 2, 65, 15, 128, 25, 22, 31, 12, 63, 33, 7",
);
export const ADDED_COUNTS = list("2, 0, 5, 1, 40, 4, 3, 9, 24, 16, 25, 8, 23, 32, 17, 64, 33, 15");

/** Times any even size, it wraps to a small number. Unwrapped, it is refused before anything is allocated. */
const WRAPS = "usize::MAX / 2 + 2";

/** `1 << 44` is far from any mapped memory, and too much to allocate. */
export const INDICES = list(
  `0, len, len + 1, 1, usize::MAX, len.saturating_sub(1), 1 << 44, len + 3, 2 * len, 2, ${WRAPS}, len + 64`,
);
export const SIZES = list(`2, 0, len + 1, usize::MAX, ${WRAPS}, 1, len, 40, len.saturating_sub(1), 5, 4, 65`);

export const RANGES = list(
  "0..len, 1..2, 0..len + 1, 2..1, 0..1, len + 1..len + 2, 1..len, len..len, 0..usize::MAX, 1..1 << 44",
);
export const BOUNDS = [
  ...RANGES.slice(0, 6).map((range) => range.replace(/(.*)\.\.(.*)/, "(Included($1), Excluded($2))")),
  "(Unbounded, Included(len))",
  "(Unbounded, Included(usize::MAX))",
  "(Excluded(usize::MAX), Unbounded)",
  "(Excluded(0), Unbounded)",
  "(Unbounded, Excluded(1 << 44))",
].map((pair) => pair.replace(/Included|Excluded|Unbounded/g, "std::ops::Bound::$&"));

export const LETTERS = list("'a', 'é', '🦀'");
/** A digit in most codes, the start of a long character, and the other bytes that are no text alone. */
export const BYTES = list("b'a', 0xf0, 0, 0xff, 0x80");

/** Which use of the caller's code panics. */
export const PANIC_POINTS = list("1, 2, 3, 4, 6");
/** Late enough to end only a call that would go on for ever. */
export const LATE_PANIC = "1000";
