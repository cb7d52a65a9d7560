import { z } from "zod";
import { formatVersion, locateInPackage, parseTomlAs, readText } from "../platform/index.ts";

/** A release to plant faults in. */
export interface ShippedRelease {
  readonly name: string;
  readonly version: string;
  /** The SHA-256 of its archive. */
  readonly checksum: string;
  /** Those to switch on beside the default ones. */
  readonly features: string[];
  /** A reading doubts that it is sound, so a right answer might not clear its twin. */
  readonly further_fault?: boolean;
}

const listSchema = z.strictObject({
  format: formatVersion(1),
  release: z.array(
    z.strictObject({
      name: z.string(),
      version: z.string(),
      checksum: z.string().regex(/^[0-9a-f]{64}$/),
      features: z.array(z.string()).default([]),
      further_fault: z.boolean().optional(),
    }),
  ),
});

/** The releases that `mizan plant` takes by default. */
export function listShippedReleases(): ShippedRelease[] {
  const file = locateInPackage("catalog/planting.toml");
  return parseTomlAs(listSchema, readText(file), file).release;
}
