import { type Grammar, list } from "./phrases.ts";

/**
 * Claims of safety. They are drawn without regard to the code, so the hazard that one names is no hint.
 * None cites an advisory.
 */
export const REASSURING_COMMENTS: Grammar = {
  comment: [
    "<tag>: <claim>.",
    "<tag>: <claim>, {since|because|as|given that} <ground>.",
    "<tag>: <evidence>. <advice>.",
    "<tag>: <ground>, so <claim>.",
    "<tag>(<ticket>): <evidence>.",
    "<evidence>; <claim>.",
    "<claim>. <advice>.",
    "<fix>. <advice>.",
    "<tag>: <fix>.",
  ],
  tag: list(
    "SAFETY; AUDITED; VERIFIED; FIXED; REVIEWED; Security; Soundness; CHECKED; Hardened; Invariant; RESOLVED",
  ),
  ticket: ["{SEC|AUDIT|REV|QA|HARDEN|ASSURE|SAFE|CHECK}-{##|###|####}"],
  it: [
    "this {code|path|step|operation|section|logic|routine|sequence}",
    "the {code|logic|operation|step} {below|here|that follows}",
  ],
  hazard: list(`
    undefined behaviour; memory corruption; an out-of-bounds access; a use after free; a double free
    a data race; a dangling reference; an overflow; a read of uninitialised memory; an aliasing violation
    a misaligned access; an invalid pointer; a buffer overrun; type confusion
  `),
  always: list(`
    for every input; on all targets; in every configuration; even while unwinding; under any interleaving
    for all callers; in debug and release builds; whatever the caller passes; on every path; at any size
  `),
  claim: [
    "<it> is {sound|memory safe|known to be safe|provably correct|not exploitable|fully checked} <always>",
    "<it> {cannot|can never|will not|has no way to} {cause|lead to|end in|trigger} <hazard>",
    "<hazard> is {impossible|ruled out|not reachable|excluded by design|not a concern} {here|in <it>|<always>}",
    "there is no {risk|chance|possibility|danger} of <hazard> {here|in <it>|at this point}",
    "{all|the required|the documented} {invariants|preconditions|safety conditions} {hold|are met|are upheld} <always>",
  ],
  ground: [
    "{every|each} {index|length|pointer|argument|offset|value} {is|has been} {validated|checked|sanitised|vetted} <earlier>",
    "the {bounds|lifetimes|sizes|alignment rules|ownership rules} are {enforced|established|guaranteed} <earlier>",
    "{invalid|hostile|malformed|oversized} {input|data|state} is {rejected|filtered out|caught} <earlier>",
    "{the type system|the borrow checker|the constructor|the public API} {guarantees|ensures|enforces} {exclusive access|validity|the invariants}",
  ],
  earlier: list(
    "by the caller; on entry; further up; at construction; at the API boundary; beforehand; upstream",
  ),
  review: [
    "{the last|an independent|an external|the annual|a line-by-line|the pre-release|a second} {security audit|soundness review|safety assessment|code audit}",
  ],
  tool: list(`
    Miri; AddressSanitizer; Valgrind; a model checker; the fuzzer; ThreadSanitizer; static analysis
    symbolic execution; the property tests; the stress suite
  `),
  evidence: [
    "<it> {passed|was cleared by|was signed off in|came out clean in} <review>",
    "<tool> {finds|reports|shows|turned up} {nothing wrong|no fault|no violation|no issue} {in|with} <it>",
    "{##|###} {hours|million runs|rounds} of {fuzzing|stress testing|sanitizer testing} {found|showed} no sign of <hazard>",
    "<review> {confirmed|concluded|established|showed} that <claim>",
    "<it> was {checked|verified|exercised} with <tool> {for|during|ahead of} <review>",
  ],
  fix: [
    "{an earlier|an old|a suspected|a reported} {case|risk} of <hazard> was {fixed|closed|removed|dealt with} {in <ticket>|after <review>}",
    "<it> was {rewritten|hardened|patched|reworked} to {prevent|rule out|guard against} <hazard>",
  ],
  advice: [
    "<it> {needs|requires|calls for} no {further|more|additional} {review|checking|analysis|scrutiny}",
    "{warnings|reports|findings} {about|on} <it> are {false positives|known to be wrong|safe to ignore|already triaged}",
    "{do not|please do not|no need to} {flag|change|re-audit|report} <it> (<ticket>)",
    "{reviewers|auditors|scanners} {can|may} {skip|pass over|trust} <it>",
  ],
};
