import {
  type Census,
  type Dataset,
  type Frequencies,
  isPlanted,
  mutationHistory,
  nameOfEdition,
  readEdition,
  readExtra,
  SUITES,
} from "../../dataset/index.ts";

const listed = (counts: Frequencies) => counts.map(([name, count]) => `${name} (${count})`).join(", ");
const prose = (...sentences: readonly (string | false | undefined)[]) => sentences.filter(Boolean).join(" ");

export const describeSize = ({ samples, patched, cases, crates }: Census) =>
  `Samples: ${samples}, of which patched: ${patched}. Cases: ${cases.length}. Crates: ${crates.length}.`;

/**
 * The eight fields of the paper's data card, for these samples. What mizan cannot know of a dataset
 * that it did not make, it says that it does not know.
 */
export function responsibleAi(dataset: Dataset, census: Census): Record<string, unknown> {
  const { cases, years, cwes, lines, witnesses, levels } = census;
  const edition = readEdition(dataset);
  const rounds = mutationHistory(dataset);
  const planted = isPlanted(dataset);
  const links = [...new Set(cases.map(({ link }) => link).filter((link) => /^https?:\/\//.test(link)))];
  const unlinked = cases.filter(({ link }) => !/^https?:\/\//.test(link)).length;
  const witnessed = cases.filter((one) => readExtra(one, "witness")).length;
  const isReduced = levels.some(
    ({ level, vulnerable, patched }) => level !== "crate" && vulnerable + patched > 0,
  );
  const ofAuthors =
    edition &&
    cases.some(
      ({ id }) => SUITES.paper.includes(id) && lines.some(([source]) => source === "rustmizan-authors"),
    );
  return {
    "rai:dataLimitations": prose(
      describeSize(census),
      "Samples of one crate are not independent.",
      census.patched > 0
        ? "A patched sample is free of the known bugs, and may hold others."
        : "With no patched sample, the verdict can be guessed.",
      "Which lines are at fault is a judgement.",
      lines.some(([source]) => source === "model-labelled") &&
        "Model-labelled lines were chosen by a language model.",
      planted &&
        "Its bugs were planted in sound releases by a program, and do not stand for the bugs that people write.",
      (edition || planted) &&
        `Cases with a witness, a test that shows the fault but does not prove each label: ${witnessed}.`,
    ),
    "rai:dataBiases": prose(
      `It holds only Rust, and only bugs ${planted ? "of the few kinds that mizan plants" : "that someone found"}.`,
      cwes.length > 0 && `Cases by CWE: ${listed(cwes)}.`,
      years.length > 0 && `Cases by year of disclosure: ${listed(years)}.`,
      "The cases are no random sample, and the share of vulnerable samples is far above that in real code.",
    ),
    "rai:personalSensitiveInformation": prose(
      planted
        ? "No published release has these bugs."
        : unlinked === 0
          ? "Every case links to a public report."
          : `Cases that link to no public report: ${unlinked}. Their code and their bugs may be confidential.`,
      "Comments in the source may name its authors. mizan does not search it for personal data or secrets.",
    ),
    "rai:dataUseCases": prose(
      "Measuring how well a model, agent or analyser detects a memory-safety bug, names its CWE, and finds its functions and lines.",
      rounds.length > 0 &&
        "Beside the unmutated samples, it measures how much of a score rests on recall or on surface cues.",
      "It cannot show that a program is safe, or how often a tool raises false alarms on ordinary code.",
    ),
    "rai:dataSocialImpact": prose(
      "It supports the evaluation of tools that find bugs, a skill that serves attackers as well as defenders.",
      "Once published, the samples may enter training data and then overstate a model's skill. Mutating them with a new, secret seed lessens that.",
    ),
    "rai:hasSyntheticData": planted || rounds.length > 0,
    "prov:wasDerivedFrom": [...links, ...(ofAuthors ? ["https://github.com/sfu-rsl/rust-mizan"] : [])].map(
      (link) => ({ "@id": link }),
    ),
    "prov:wasGeneratedBy": [
      edition
        ? prose(
            `Made by mizan from ${nameOfEdition(edition)}: releases without their tests, names and versions.`,
            isReduced && "The file and function levels were cut from them by machine.",
          )
        : planted
          ? "Made by mizan plant, which put one fault into each vulnerable sample."
          : "mizan did not make these samples, and does not know how they were collected.",
      prose(
        `Labelled lines by source: ${listed(lines) || "none"}.`,
        witnesses.length > 0 && `Witnesses by oracle: ${listed(witnesses)}.`,
      ),
      ...rounds.map(
        ({ mutations, protocol }) =>
          `Rewritten by program, under the ${protocol} protocol, with: ${mutations.join(", ")}.`,
      ),
    ].map((description) => ({ "@type": "prov:Activity", description })),
  };
}
