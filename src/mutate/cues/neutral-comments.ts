import { type Grammar, list } from "./phrases.ts";

/** Notes on upkeep. None says anything of safety, sizes, ownership or what the code does. */
export const NEUTRAL_COMMENTS: Grammar = {
  comment: [
    "<tag>: <chore> <when>.",
    "<tag>: <chore>, <reason>.",
    "<tag>(<ticket>): <chore> <when>.",
    "<tag>: <chore>. <tracking>.",
    "<remark>. <tracking>.",
    "<remark>, <reason>.",
    "<remark>; <chore> <when>.",
    "<ticket>: <remark>.",
    "{we could|we might|it would be nice to|the plan is to|someone offered to} <chore> <when>.",
  ],
  tag: list("TODO; NOTE; Cleanup; Style; Refactor; Later; Follow-up; Idea; Housekeeping; Nit; Chore"),
  ticket: ["{CORE|LIB|DEV|MAINT|DOCS|TASK|INFRA|PLAT|ENG|TIDY|OPS|API}-{##|###|####}"],
  part: [
    "this {part|step|section|passage|stretch|bit|piece|fragment}",
    "the {code|lines|logic|steps} {below|here|just below|at this point}",
  ],
  it: [
    "this {part|step|section|passage|stretch|bit|piece|fragment}",
    "the {next|following} {step|part|statement}",
  ],
  guide: list(`
    the style guide; the contributor notes; the module overview; the design notes; the team's conventions
    the project glossary; the onboarding page; the architecture sketch; the house style; the user guide
  `),
  effort: [
    "the {naming|layout|formatting|documentation|module|readability|tooling|wording} {cleanup|pass|overhaul|sweep|rework|refresh}",
  ],
  chore: [
    "{move|lift|extract|split} <part> into {a helper|its own function|a smaller function|a submodule}",
    "{tidy|reword|simplify|reformat|revisit|shorten|restructure} <part>",
    "{pick|find|agree on|settle on} {clearer|shorter|more consistent|more descriptive} names {here|for <part>}",
    "{mention|describe|summarise|cover} <part> in <guide>",
    "{align|reconcile|compare} the {naming|layout|wording|style} {here|of <part>} with <guide>",
    "{add|write|draft} {an example|a short explanation|a benchmark|a usage note|a diagram} for <part>",
    "{group|merge|line up} <part> with {similar code elsewhere|its neighbours|the related helpers}",
    "{ask|decide|discuss} whether <it> {belongs in another module|needs its own heading|reads better inlined}",
  ],
  when: [
    "{after|during|before|as part of|alongside} <effort>",
    "{once|when|as soon as} <effort> {lands|is merged|wraps up|is scheduled|gets going}",
    "{in|before|around} the next {sprint|milestone|planning round|maintenance window|quarter}",
    "{when|if} {time allows|this file is next touched|the backlog shrinks|there is a quiet week}",
  ],
  reason: [
    "{so that|in the hope that} {diffs stay small|newcomers find their way|the file reads top to bottom|searches find it}",
    "{mainly|mostly|purely|partly} for {readability|consistency|tidiness|the sake of the docs|easier merging}",
    "as {suggested|agreed|discussed|requested} {in <ticket>|during <effort>|at the last planning round}",
  ],
  remark: [
    "<it> was {moved here|reformatted|reworded|reindented|carried over|left as it was} {in|during} <effort>",
    "<it> {follows|predates|is quoted in|is referred to by|is laid out as in} <guide>",
    "<it> {is a candidate for|is on the list for|was left out of|may move in} <effort>",
    "the {layout|naming|wording|spacing} {here|of <part>} {mirrors|comes from|differs a little from} <guide>",
  ],
  tracking: [
    "{see|tracked in|filed as|background in|more in|discussed in} <ticket>",
    "{low priority|no hurry|cosmetic only|not scheduled yet|nobody is assigned yet} (<ticket>)",
  ],
};
