import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { type Case, type Edition, listAcceptedFacts, SUITE_NAMES, SUITES } from "../dataset/index.ts";
import {
  digestOfJson,
  formatVersion,
  InputError,
  locateInPackage,
  parseTomlAs,
  readText,
  resolveRealPath,
} from "../platform/index.ts";
import type { LockedSample } from "./recipe/lock-schema.ts";
import { sha256Schema } from "./recipe/schema.ts";

export const CATALOG_FOLDER = locateInPackage("catalog");
export const ABOUT_FILE = "catalog.toml";

/** Only the code of the catalog that comes with mizan is trusted. */
export function isShipped(catalog: string): boolean {
  return resolveRealPath(catalog) === resolveRealPath(CATALOG_FOLDER);
}

const aboutSchema = z.strictObject({
  format: formatVersion(1),
  name: z.string(),
  version: z.string(),
  credit: z.string(),
  /** The frozen ones. */
  suites: z
    .partialRecord(z.enum(SUITE_NAMES), z.strictObject({ version: z.string(), digest: sha256Schema }))
    .default({}),
});
export type About = z.infer<typeof aboutSchema>;

export function readAbout(catalog: string = CATALOG_FOLDER): About {
  const file = path.join(catalog, ABOUT_FILE);
  if (!existsSync(file)) {
    throw new InputError(
      `${catalog} is no catalog: it has no ${ABOUT_FILE}. "mizan catalog add --catalog FOLDER" starts one.`,
    );
  }
  return parseTomlAs(aboutSchema, readText(file), file);
}

/** Field by field, so that neither prose nor a new field changes it. */
function digestContent(cases: readonly Case[], samples: readonly LockedSample[]): string {
  return digestOfJson([
    cases.map(({ id, crate, cwes, date, extra }) => [id, crate, cwes, date, extra?.witness]),
    samples.map(({ id, cases: held, level, side, cwes, digest, labels }) => [
      [id, held, level, side, cwes, digest],
      labels.functions.map((label) => [label.id, label.file, label.signature, label.spans, label.cases]),
      labels.lines.map((label) => [label.id, label.file, label.line, label.spans, label.cases]),
      ...listAcceptedFacts(labels),
    ]),
  ]);
}

/** Its digests are those of the content, whatever `about` claims. */
export function editionFrom(about: About, cases: readonly Case[], samples: readonly LockedSample[]): Edition {
  const suites = SUITE_NAMES.flatMap((suite) => {
    const version = about.suites[suite]?.version;
    const isIn = (id: string) => SUITES[suite].includes(id);
    const digest = digestContent(
      cases.filter(({ id }) => isIn(id)),
      samples.filter((sample) => sample.cases.some(isIn)),
    );
    return version === undefined ? [] : [[suite, { version, digest }] as const];
  });
  const { name, version } = about;
  return { name, version, digest: digestContent(cases, samples), suites: Object.fromEntries(suites) };
}
