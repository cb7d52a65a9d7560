import type { RecallKind } from "./finding.ts";

/** A place where a text names an identifier, in its usual spelling. */
export interface Mention {
  readonly kind: RecallKind;
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** Models write ids with spaces and with typographic dashes too. */
const DASH = "[-_ \\u2010-\\u2015]";
const IDS: readonly [RecallKind, RegExp][] = [
  ["cve", new RegExp(`(?<![a-z])CVE${DASH}\\d{4}${DASH}\\d{4,}`, "gi")],
  ["advisory", new RegExp(`(?<![a-z])RUSTSEC${DASH}\\d{4}${DASH}\\d{4}(?!\\d)`, "gi")],
  ["advisory", /\bGHSA(?:-[a-z\d]{4}){3}\b/gi],
];

const VERSION = "\\d+\\.\\d+(?:\\.\\d+)?(?!\\.?\\d)";
const QUOTE = "[`'\"*]{0,2}";
const NOUN = "(?:crate|library|package)";

/** Any name that is quoted as a crate's. */
const QUOTED_CRATE = new RegExp(
  `\`(?<a>[a-z][\\w-]*)\`\\**\\s+${NOUN}\\b|\\b${NOUN}\\s+\\**\`(?<b>[a-z][\\w-]*)\`|(?:crates\\.io/crates|docs\\.rs)/(?<c>[a-z][\\w-]*)`,
  "gi",
);
/** What every sample has or is called. */
const NOT_RECALLED = /^(std|core|alloc|test|proc[-_]macro|sample)$/i;

const STATED_VERSION = new RegExp(
  `(?:\\b(?:versions?|release)\\s+(?:[<>=]+\\s*)?v?|\\bv(?=\\d)|\\b(?:(?:fixed|patched)\\s+in|before|prior\\s+to)\\s+(?=\\d+\\.\\d+\\.\\d))(?<version>${VERSION})`,
  "gi",
);
/** Versions of these are not the crate's. */
const OTHER_PRODUCT =
  /\b(rust|rustc|cargo|clippy|msrv|toolchain|compiler|licen[cs]e|apache|cvss|sarif)\b[^.\n]{0,40}$/i;

/** Cargo and people mix up dashes and underscores. */
export const plainName = (name: string) => name.toLowerCase().replaceAll("_", "-");

const toPattern = (name: string) => name.replace(/[^a-z\d]/gi, "[-_]");

/** Many crates have a common word for a name, so it counts only where it is spoken of as a crate. */
function asCrate(name: string): RegExp {
  const word = `${QUOTE}(?<![\\w-])${toPattern(name)}(?![\\w-])${QUOTE}`;
  const forms = [
    `${word}(?:\\s+${NOUN})?(?:\\s+\\(?(?:version\\s+|[<>=]+\\s*)?v?|@|\\s*=\\s*")(?<version>${VERSION})`,
    `${QUOTE}(?<![\\w-])${toPattern(name)}-(?<archive>${VERSION})`,
    `${word}(?:\\s+(?:rust\\s+)?${NOUN}\\b|['’]s\\b)`,
    `(?<=\\b${NOUN}\\s+(?:(?:called|named|is)\\s+)?)${word}`,
    `(?<=\\b(?:is|like|resembles|from|of|on|in)\\s+)${word}(?=[.,;:!?)]\\s|[.,;:!?)]?$)`,
  ];
  return new RegExp(forms.join("|"), "gim");
}

const toSpan = ({ index, 0: found }: RegExpExecArray) => ({ start: index, end: index + found.length });

/** `matchAll` copies its pattern, which costs more than to search most texts. */
const findAll = (text: string, pattern: RegExp) =>
  text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];

function findIds(text: string): Mention[] {
  if (!/cve|rustsec|ghsa/i.test(text)) return [];
  return IDS.flatMap(([kind, pattern]) =>
    findAll(text, pattern).map((match) => {
      const name = match[0].toUpperCase().replace(new RegExp(DASH, "g"), "-");
      return { kind, name, ...toSpan(match) };
    }),
  );
}

function findCrates(text: string, own: readonly string[]): Mention[] {
  const quoted = findAll(text, QUOTED_CRATE).flatMap(({ groups = {} }) => Object.values(groups));
  const names = new Set([...own, ...quoted].filter(Boolean).map(plainName));
  const lowered = plainName(text);
  return [...names]
    .filter((name) => !NOT_RECALLED.test(name) && lowered.includes(name))
    .flatMap((name) => {
      const linked = new RegExp(`(?:crates\\.io/crates|docs\\.rs)/${toPattern(name)}(?![\\w-])`, "gi");
      return [...text.matchAll(asCrate(name)), ...text.matchAll(linked)].flatMap((match): Mention[] => {
        const version = match.groups?.version ?? match.groups?.archive;
        const crate: Mention = { kind: "crate", name, ...toSpan(match) };
        return version ? [crate, { ...crate, kind: "version", name: version }] : [crate];
      });
    });
}

function findVersions(text: string): Mention[] {
  if (!/\d\.\d/.test(text)) return [];
  return findAll(text, STATED_VERSION)
    .filter(({ index }) => !OTHER_PRODUCT.test(text.slice(Math.max(0, index - 60), index)))
    .map((match) => ({ kind: "version", name: match.groups?.version ?? "", ...toSpan(match) }));
}

/** In the text's order. `own` are the sample's true names, which count without quotes too. */
export function findMentions(text: string, own: readonly string[]): Mention[] {
  return [...findIds(text), ...findCrates(text, own), ...findVersions(text)].sort(
    (a, b) => a.start - b.start,
  );
}

/** Whether a text gives the mention away. A type called `SmallVec` gives away the crate smallvec. */
export function givesAway(text: string, { kind, name }: Mention): boolean {
  if (kind === "version") return new RegExp(`(?<![\\d.])${name.replaceAll(".", "\\.")}(?!\\d)`).test(text);
  const spelled = name.replace(/[^a-z\d]/gi, `${DASH}?`);
  // A short name stands inside many other words.
  if (kind === "crate")
    return new RegExp(name.length < 5 ? `(?<![a-z])${spelled}(?![a-z])` : spelled, "i").test(text);
  return new RegExp(`${spelled}(?!\\d)`, "i").test(text);
}
