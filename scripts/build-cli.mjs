// Builds the CLI with all that it loads at start-up inside it: finding and reading those 300 files
// took longer than running them. Its `dependencies`, which load on first use, stay outside.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsup";

const METAFILES = ["dist/metafile-esm.json", "dist/review-page/metafile-esm.json"];

await build({
  entry: { index: "src/index.ts", "jq-child": "../../packages/output/src/jq/engine/child.ts" },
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

const inputs = METAFILES.flatMap((file) =>
  Object.keys(JSON.parse(readFileSync(file, "utf8")).inputs),
);
const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", [...new Set(folders)].map(licenceOf).join("\n\n\n"));
for (const file of METAFILES) rmSync(file);

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? readFileSync(join(folder, file), "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}`;
}
