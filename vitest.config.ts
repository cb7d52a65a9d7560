import { availableParallelism } from "node:os";
import path from "node:path";
import { defineConfig } from "vitest/config";

const UNIT_TESTS = ["test/**/*.unit.test.ts", "test/architecture.test.ts"];

// Tests drive the real cargo, on machines that may be busy. These limits only catch a hang.
const TIMEOUTS = { testTimeout: 300_000, hookTimeout: 300_000 };

/** Tests that need only Node. */
const unit = {
  plugins: [
    {
      name: "refuse-dist",
      enforce: "pre",
      load(file) {
        if (file.startsWith(path.join(import.meta.dirname, "dist/")))
          this.error("A unit test may not import from dist/. Import from src/.");
      },
    },
  ],
  test: {
    name: "unit",
    include: UNIT_TESTS,
    globalSetup: "test/support/setup/unit.ts",
    setupFiles: "test/support/setup/only-node.ts",
    // Loading src/ takes longer than most of these tests, so a few workers each load it once.
    isolate: false,
    maxWorkers: 2,
    unstubEnvs: true,
    ...TIMEOUTS,
  },
};

/** Tests that may use cargo, the sandboxes, Redis, Chromium and the built command line. */
export const system = {
  test: {
    name: "system",
    include: ["test/**/*.test.ts"],
    exclude: UNIT_TESTS,
    globalSetup: ["test/support/setup/system.ts", "test/support/setup/build.ts"],
    setupFiles: "test/support/setup/clean-up.ts",
    // A process serves many files, so that it loads the libraries once. clean-up.ts keeps the files apart.
    isolate: false,
    // The tests leave the user's own cache alone.
    env: { MIZAN_CACHE: path.join(import.meta.dirname, "node_modules/.cache/mizan") },
    // The default leaves a core free, which on two cores halves the speed.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    sequence: { groupOrder: 1 },
    ...TIMEOUTS,
  },
};

export default defineConfig({ test: { projects: [unit, system] } });
