// Checks that each release in catalog/planting.toml has its checksum and its features, and no open advisory.
import { parseArgs } from "node:util";
import { openAdvisories } from "../src/catalog/recipe/advisories.ts";
import { listShippedReleases, type ShippedRelease } from "../src/plant/releases.ts";
import { MizanError } from "../src/platform/index.ts";
import { defaultRegistry, readManifest, releaseFiles } from "../src/rust/index.ts";

const { values } = parseArgs({ options: { "advisory-db": { type: "string" } } });
const advisories = await openAdvisories(values["advisory-db"]);
const source = await defaultRegistry();

async function findProblems({ name, version, checksum, features }: ShippedRelease): Promise<string[]> {
  const open = advisories.affecting(name, version).map(({ id, title }) => `${id} is open: ${title}`);
  try {
    const manifest = readManifest(await releaseFiles({ crate: name, version, checksum, source }), name);
    const unknown = features.filter((feature) => !Object.hasOwn(manifest.features ?? {}, feature));
    return [...open, ...unknown.map((feature) => `it has no feature ${feature}`)];
  } catch (error) {
    if (error instanceof MizanError) return [...open, error.message];
    throw error;
  }
}

const releases = listShippedReleases();
let failed = 0;
for (const release of releases) {
  const problems = await findProblems(release);
  for (const problem of problems) console.error(`${release.name} ${release.version}: ${problem}`);
  if (problems.length > 0) failed++;
}
console.log(`${releases.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
