// Bundles the library and the command line into dist/. Node takes twice as long to start on the 700 modules
// that a command would otherwise load. tsc writes the declarations, and web/ has a build of its own.
import { defineConfig } from "vite";
import manifest from "./package.json" with { type: "json" };

/** These read files that lie beside their code. */
const UNBUNDLED = ["jiti", "open", "web-tree-sitter"];

export default defineConfig({
  logLevel: "error",
  ssr: { noExternal: true, external: [...UNBUNDLED, ...Object.keys(manifest.optionalDependencies)] },
  build: {
    ssr: true,
    target: "node20",
    license: { fileName: "licences.txt" },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: {
        index: "src/index.ts",
        "cli/index": "src/cli/index.ts",
        "formats/harbor/verify": "src/formats/harbor/verify.ts",
        // watcher.ts reads this from beside its own code.
        "chunks/watcher-process": "src/sandbox/limits/watcher-process.js",
      },
      output: { chunkFileNames: "chunks/[name]-[hash].js", comments: false },
    },
  },
});
