import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests drive the real cargo. These limits only catch a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
