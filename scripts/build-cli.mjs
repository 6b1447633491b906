// Builds the CLI with all that it loads at start-up inside it: finding and reading those 300 files
// took longer than running them. Its `dependencies`, which load on first use, stay outside.
import { cpSync, writeFileSync } from "node:fs";
import { build } from "tsup";
import { writeNotices } from "./build-notices.mjs";

const METAFILES = ["dist/metafile-esm.json", "dist/review-page/metafile-esm.json"];

const common = {
  // Its paths lead to the sources of the packages, so the bundle has one copy of what they share.
  tsconfig: "../../tsconfig.json",
  target: "node20",
  removeNodeProtocol: false,
  silent: true,
  config: false,
};

await build({
  ...common,
  entry: { main: "src/main.ts" },
  format: "esm",
  outExtension: () => ({ js: ".mjs" }),
  // Bundled CommonJS still calls require for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  metafile: true,
  clean: true,
});

// The first file is CommonJS, which starts sooner. Installed hooks know it by the name index.js.
await build({
  ...common,
  entry: { index: "src/index.ts" },
  format: "cjs",
  outExtension: () => ({ js: ".js" }),
  esbuildPlugins: [
    {
      name: "the-rest-is-es-modules",
      setup: (esbuild) =>
        esbuild.onResolve({ filter: /^\.\/main\.js$/ }, () => ({
          path: "./main.mjs",
          external: true,
        })),
    },
  ],
});
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');

cpSync("../review-page/dist", "dist/review-page", { recursive: true });

writeNotices(METAFILES, ["../../packages/output/dist/THIRD-PARTY-NOTICES.txt"]);
