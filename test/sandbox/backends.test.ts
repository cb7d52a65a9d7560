import { afterEach, expect, it, vi } from "vitest";
import { scratch } from "../support/scratch.ts";

/** The probe is made once for each load of the module. */
async function freshChooser() {
  vi.resetModules();
  return (await import("../../src/sandbox/backends.ts")).chooseBackend;
}

afterEach(() => void vi.unstubAllEnvs());

it("takes bubblewrap where it works, unless told otherwise", async () => {
  const choose = await freshChooser();
  expect(await choose(undefined, { mayGoWithout: true })).toBe("bubblewrap");
  expect(await choose("none", { mayGoWithout: false })).toBe("none");
});

it("goes without a sandbox only where that is allowed and none was asked for", async () => {
  vi.stubEnv("PATH", scratch({ dnf: "" }));
  const choose = await freshChooser();
  const refusal = {
    exitCode: 3,
    message: expect.stringMatching(/dnf install -y bubblewrap.*--sandbox none/s),
  };
  expect(await choose(undefined, { mayGoWithout: true })).toBe("none");
  await expect(choose(undefined, { mayGoWithout: false })).rejects.toMatchObject(refusal);
  await expect(choose("bubblewrap", { mayGoWithout: true })).rejects.toMatchObject(refusal);
});
