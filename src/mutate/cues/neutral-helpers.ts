import type { Choices, HelperShape } from "./helper.ts";

/** Every constant below fits the narrowest of these, and every shift is shorter than it. */
const unsigned = ({ one }: Choices) => one("u16", "u32", "u64", "usize");

/** A value of the same type, for any value: nothing here can overflow or divide by zero. */
function stirred({ one, between }: Choices, value: string): string {
  return one(
    `${value}.wrapping_mul(${2 * between(1, 4000) + 1})`,
    `${value}.wrapping_add(${between(2, 999)})`,
    `${value}.rotate_${one("left", "right")}(${between(1, 15)})`,
    `${value}.saturating_${one("add", "sub", "mul")}(${between(2, 250)})`,
    `(${value} >> ${between(1, 12)})`,
    `(${value} ${one("^", "|", "&")} 0x${between(17, 65_000).toString(16)})`,
    `(${value} ${one("/", "%")} ${between(3, 500)})`,
  );
}

function joined({ one }: Choices, left: string, right: string): string {
  const method = `${one("wrapping", "saturating")}_${one("add", "sub", "mul")}`;
  return one(`${left} ${one("^", "|", "&")} ${right}`, `${left}.${method}(${right})`);
}

/** Arithmetic, hashing and layout sums that are right for every argument. */
export const NEUTRAL_HELPERS: readonly HelperShape[] = [
  (c) => {
    const [type, a, b] = [unsigned(c), c.local("seed|key|id|tag"), c.local("salt|step|round|bias")];
    return {
      name: c.name("{mix|blend|combine|fold|merge|derive}_@_{hash|key|code|tag|stamp}"),
      parameters: [`${a}: ${type}`, `${b}: ${type}`],
      returns: type,
      body: [joined(c, stirred(c, a), b)],
    };
  },
  (c) => {
    const [type, a, b] = [unsigned(c), c.local("id|code|word|bits"), c.local("mixed|low|half|rest")];
    return {
      name: c.name("{scramble|spread|shuffle|encode|pack|whiten}_@_{bits|word|id|code}"),
      parameters: [`${a}: ${type}`],
      returns: type,
      body: [`let ${b} = ${joined(c, stirred(c, a), a)};`, joined(c, stirred(c, b), a)],
    };
  },
  (c) => {
    const [type, all, one, sum] = [
      unsigned(c),
      c.local("words|values|codes"),
      c.local("word|value|code"),
      c.local("sum|acc|total"),
    ];
    return {
      name: c.name("{sum|digest|tally|fingerprint|summarize}_@_{words|values|list|table}"),
      parameters: [`${all}: &[${type}]`],
      returns: type,
      body: [
        `let mut ${sum}: ${type} = ${c.between(0, 999)};`,
        `for &${one} in ${all} {`,
        `    ${sum} = ${joined(c, stirred(c, sum), one)};`,
        "}",
        sum,
      ],
    };
  },
  (c) => {
    const [type, a, unit] = [unsigned(c), c.local("width|height|columns|units"), c.between(2, 96)];
    return {
      name: c.name("@_{padding|margin|gutter|slack|filler}{|_needed|_width|_units}"),
      parameters: [`${a}: ${type}`],
      returns: type,
      body: [`(${unit} - ${a} % ${unit}) % ${unit}`],
    };
  },
  (c) => {
    const [type, a, most] = [unsigned(c), c.local("score|weight|rank|priority"), c.between(5, 900)];
    return {
      name: c.name("{scale|grade|weigh|rate|level}_@_{score|weight|rank|priority}"),
      parameters: [`${a}: ${type}`],
      returns: type,
      body: [
        `if ${a} ${c.one(">", ">=")} ${most} { ${most} } else { ${a} ${c.one("*", "+", "/")} ${c.between(2, 9)} }`,
      ],
    };
  },
  (c) => {
    const [type, a, period] = [unsigned(c), c.local("tick|turn|number|serial"), c.between(3, 240)];
    return {
      name: c.name("@_{is_due|is_listed|starts_cycle|wants_report|is_sampled}"),
      parameters: [`${a}: ${type}`],
      returns: "bool",
      body: [`${a} % ${period} ${c.one("==", "!=")} ${c.between(1, period - 1)}`],
    };
  },
  (c) => {
    const [type, a, b] = [unsigned(c), c.local("left|first|old|from"), c.local("right|second|new|to")];
    return {
      name: c.name("@_{distance|difference|drift|contrast|spread}{|_bits|_score}"),
      parameters: [`${a}: ${type}`, `${b}: ${type}`],
      returns: "u32",
      body: [
        `(${a} ^ ${b}).${c.one("count_ones", "count_zeros", "leading_zeros", "trailing_zeros")}() ${c.one("+", "*", "/")} ${c.between(2, 40)}`,
      ],
    };
  },
  (c) => {
    const [type, a, b] = [
      c.one("f32", "f64"),
      c.local("mean|trend|average"),
      c.local("reading|latest|input"),
    ];
    return {
      name: c.name("{smooth|ease|damp|update|interpolate}_@_{mean|trend|rate|load}"),
      parameters: [`${a}: ${type}`, `${b}: ${type}`],
      returns: type,
      body: [`${a} + (${b} - ${a}) * 0.${c.between(11, 989)}`],
    };
  },
  (c) => {
    const [type, a, base] = [unsigned(c), c.local("serial|number|ordinal|total"), c.between(2, 120)];
    return {
      name: c.name("@_{grid_cell|coordinates|row_and_column|major_minor|placement}"),
      parameters: [`${a}: ${type}`],
      returns: `(${type}, ${type})`,
      body: [`(${a} / ${base}, ${a} % ${base})`],
    };
  },
];
