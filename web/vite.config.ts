import { isBuiltin } from "node:module";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  logLevel: "warn",
  plugins: [
    {
      name: "refuse-node-modules",
      enforce: "pre",
      // Vite would put an empty object in its place, which fails only once a page uses it.
      resolveId(name, importer) {
        if (isBuiltin(name)) this.error(`${importer} imports ${name}, which a browser does not have.`);
      },
    },
  ],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    license: { fileName: "licences.txt" },
    reportCompressedSize: false,
    // One classic script, because browsers refuse module scripts on file://.
    lib: {
      entry: "main.tsx",
      formats: ["iife"],
      name: "mizan",
      fileName: () => "page.js",
      cssFileName: "page",
    },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: {
        postBanner: "/* Holds other people's code: the licences are in the file beside this one. */",
      },
    },
  },
});
