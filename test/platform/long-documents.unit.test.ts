import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatJson } from "../../src/platform/text/documents.ts";
import { writeLongJson } from "../../src/platform/text/long-documents.ts";
import { scratch } from "../support/scratch.ts";

test("a short list is written as any other document is", () => {
  const file = path.join(scratch(), "list.json");
  const property = fc.property(fc.jsonValue(), fc.array(fc.jsonValue(), { maxLength: 4 }), (about, items) => {
    writeLongJson(file, { about }, "items", items);
    expect(readFileSync(file, "utf8")).toBe(formatJson({ about, items }));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
