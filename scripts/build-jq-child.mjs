// Packs the program of the jq process into one module of text. It needs no file when it runs, so it
// still works once a user has bundled their server.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "tsup";

const START = "jq = jq().then(";

// jq-web reads its binary from disk, and its entry point passes no options on.
const givenBinary = {
  name: "given-binary",
  setup(esbuild) {
    esbuild.onLoad({ filter: /jq-web[\\/]jq\.js$/ }, ({ path }) => {
      const code = readFileSync(path, "utf8");
      if (!code.includes(START)) throw new Error("This version of jq-web starts in another way.");
      return { contents: code.replace(START, "jq = jq({ wasmBinary: jqBinary }).then(") };
    });
  },
};

/** Returns the folder of jq-web, whose licence must go along. */
export async function buildJqChild() {
  const outDir = "dist/jq-child";
  await build({
    entry: { child: "src/jq/engine/child.ts" },
    outDir,
    format: "cjs",
    target: "node20",
    noExternal: [/^(?!node:)/],
    removeNodeProtocol: false,
    esbuildPlugins: [givenBinary],
    minify: true,
    silent: true,
    config: false,
  });
  const binary = createRequire(resolve("package.json")).resolve("jq-web/jq.wasm");
  const parts = {
    source: readFileSync(join(outDir, "child.cjs"), "utf8"),
    gzippedBinary: gzipSync(readFileSync(binary), { level: 9 }).toString("base64"),
  };
  rmSync(outDir, { recursive: true });
  writeFileSync("dist/jq-child.cjs", `module.exports = ${JSON.stringify(parts)};\n`);
  return join(binary, "..");
}
