// Builds the package in the working directory: each entry point of its `exports`, and those that
// the arguments add as name=path.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";

const INTERNAL = "@mcp-sluice/internal";
const root = fileURLToPath(new URL("..", import.meta.url));
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const manifest = readManifest(".");
const entries = Object.values(manifest.exports ?? {}).map(({ types, default: code }) => [
  basename(code, ".js"),
  types.replace("./dist/", "src/").replace(".d.ts", ".ts"),
]);
const extraEntries = Object.fromEntries(process.argv.slice(2).map((entry) => entry.split("=")));

await build({
  entry: { ...Object.fromEntries(entries), ...extraEntries },
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  // A package declares those of internal's dependencies that it uses, and the others are dropped.
  external: Object.keys(readManifest(join(root, "packages/internal")).dependencies),
  treeshake: { moduleSideEffects: false },
  clean: true,
  silent: true,
  config: false,
});

if (manifest.exports) {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--declaration", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
  bundleInternalTypes();
}

// The internal package is never published, so its declarations travel with each user.
function bundleInternalTypes() {
  const users = readdirSync("dist", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".d.ts"))
    .map((name) => join("dist", name))
    .filter((file) => readFileSync(file, "utf8").includes(INTERNAL));
  if (users.length === 0) return;

  cpSync(join(root, "packages/internal/dist"), "dist/internal", {
    recursive: true,
    filter: (source) => !source.endsWith(".js"),
  });
  for (const file of users) {
    const target = relative(dirname(file), "dist/internal").replaceAll("\\", "/");
    const rooms = new RegExp(`${INTERNAL}/(\\w+)`, "g");
    writeFileSync(file, readFileSync(file, "utf8").replace(rooms, `./${target}/$1/index.js`));
  }
}
