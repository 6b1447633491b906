// Builds the review page for browsers, with every library inside it.
import { cpSync } from "node:fs";
import { build } from "tsup";

await build({
  entry: ["src/page.tsx", "src/page.css"],
  format: "esm",
  platform: "browser",
  target: "es2022",
  minify: true,
  splitting: false,
  // The CLI's build reads this to list the licences of what it ships.
  metafile: true,
  clean: true,
  silent: true,
  config: false,
});
cpSync("src/index.html", "dist/index.html");
