import { type AuditCheck, type DatasetFault, listSampleIds, pairTwins, type TwinPair } from "../check.ts";
import {
  commentFeatures,
  differences,
  fileFeatures,
  nameSide,
  readSurface,
  type Surface,
  splitWords,
} from "../surface.ts";

const MIN_NAME_PAIRS = 2;
/** Two fixes may well add a file of the same name. */
const MIN_CRATES = 3;

/** How the vulnerable twin's name becomes the patched one's. Undefined if they have the same words. */
function renaming([vulnerable, patched]: TwinPair<Surface>): string | undefined {
  const changed = [...differences(splitWords(vulnerable.fact.name), splitWords(patched.fact.name))];
  if (changed.length === 0) return undefined;
  const [from = "", to = ""] = [1, -1].map((side) =>
    changed.flatMap(([word, sign]) => (sign === side ? word : [])).join("-"),
  );
  let [head, tail] = [0, 0];
  const shorter = Math.min(from.length, to.length);
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const [was, is] = [from, to].map((text) => text.slice(head, text.length - tail));
  return `"${was}" for the vulnerable twin and "${is}" for the patched one`;
}

function nameMarker(pairs: readonly TwinPair<Surface>[]): DatasetFault[] {
  const [first] = pairs;
  const renamings = pairs.map(renaming);
  if (!first || pairs.length < MIN_NAME_PAIRS || !renamings[0] || new Set(renamings).size > 1) return [];
  const message = `The package name encodes the verdict: in all ${pairs.length} pairs it has ${renamings[0]}, as in ${first[0].fact.name} and ${first[1].fact.name}. Give all samples one name.`;
  return [{ samples: listSampleIds(pairs.flat()), message }];
}

function otherMarker(
  pairs: readonly TwinPair<Surface>[],
  featuresOf: (surface: Surface) => string[],
): DatasetFault[] {
  if (new Set(pairs.map(([{ crate }]) => crate)).size < MIN_CRATES) return [];
  const [first = [], ...others] = pairs.map(([vulnerable, patched]) =>
    differences(featuresOf(vulnerable.fact), featuresOf(patched.fact)),
  );
  const marker = [...first].find(([feature, sign]) => others.every((other) => other.get(feature) === sign));
  if (!marker) return [];
  const message = `In all ${pairs.length} pairs, only the ${nameSide(marker[1])} twin has ${marker[0]}.`;
  return [{ samples: listSampleIds(pairs.flat()), message }];
}

/** A rule and no test, for datasets too small for statistics: unrelated fixes do not all leave the same mark. */
export const twinMarkers: AuditCheck<Surface> = {
  name: "twin-markers",
  summary: "every pair differs in the same way in its package name, a file or a comment",
  read: readSurface,
  judge(readings) {
    const pairs = pairTwins(readings);
    return [
      ...nameMarker(pairs),
      ...otherMarker(pairs, fileFeatures),
      ...otherMarker(pairs, commentFeatures),
    ];
  },
};
