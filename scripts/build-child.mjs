// Packs the program of `output`'s child process into one module of text. It needs no file when it runs, so it
// still works once a user has bundled their server.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
      const packed = gzipSync(readFileSync(join(path, "../jq.wasm")), { level: 9 });
      const bytes = `Buffer.from("${packed.toString("base64")}", "base64")`;
      const binary = `require("node:zlib").gunzipSync(${bytes})`;
      return { contents: code.replace(START, `jq = jq({ wasmBinary: ${binary} }).then(`) };
    });
  },
};

/** Returns the bundler's metafile, which names the libraries whose licences must go along. */
export async function buildChild() {
  await build({
    entry: { child: "src/host/child/main.ts" },
    outDir: "dist",
    // Its paths lead to the sources of the other packages, so each is bundled once.
    tsconfig: "../../tsconfig.json",
    metafile: true,
    splitting: false,
    format: "cjs",
    target: "node20",
    noExternal: [/^(?!node:)/],
    removeNodeProtocol: false,
    esbuildPlugins: [givenBinary],
    minify: true,
    silent: true,
    config: false,
  });
  const source = readFileSync("dist/child.cjs", "utf8");
  writeFileSync("dist/child.cjs", `module.exports = ${JSON.stringify(source)};\n`);
  renameSync("dist/metafile-cjs.json", "dist/metafile-child.json");
  return "dist/metafile-child.json";
}
