// Builds the CLI with all that it loads at start-up inside it: finding and reading those 300 files
// took longer than running them. Its `dependencies`, which load on first use, stay outside.
import { cpSync } from "node:fs";
import { build } from "tsup";
import { writeNotices } from "./build-notices.mjs";

const METAFILES = ["dist/metafile-esm.json", "dist/review-page/metafile-esm.json"];

await build({
  entry: { index: "src/index.ts" },
  // Its paths lead to the sources of the packages, so the bundle has one copy of what they share.
  tsconfig: "../../tsconfig.json",
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  // Bundled CommonJS still calls require for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  metafile: true,
  clean: true,
  silent: true,
  config: false,
});

cpSync("../review-page/dist", "dist/review-page", { recursive: true });

writeNotices(METAFILES, ["../../packages/output/node_modules/jq-web"]);
