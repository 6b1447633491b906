// Builds the package in the working directory: each entry point of its `exports`, as an ES module
// and, where it has a `require` condition, as CommonJS.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { buildChild } from "./build-child.mjs";
import { writeNotices } from "./build-notices.mjs";

const INTERNAL = "@mcp-sluice/internal";
const root = fileURLToPath(new URL("..", import.meta.url));
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const manifest = readManifest(".");
const targets = Object.values(manifest.exports ?? {});
const entry = Object.fromEntries(
  targets
    .map((target) => target.import ?? target)
    .map(({ types, default: code }) => [
      basename(code, ".js"),
      types.replace("./dist/", "src/").replace(".d.ts", ".ts"),
    ]),
);
const hasCommonJs = targets.some((target) => target.require);

const packageOf = (specifier) => /^(?:@[^/]+\/)?[^/]+/.exec(specifier)[0];
const DECLARED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const UNDECLARED = Object.keys(readManifest(join(root, "packages/internal")).dependencies).filter(
  (name) => !DECLARED.includes(name),
);

// Jest cannot load these from CommonJS, since they are ES modules only.
const ES_ONLY = ["@exodus/bytes", "@toon-format/toon", "htmlparser2", "p-queue", "stubborn-fs"];
// These call `require` for Node's own modules, which fails once a user bundles them as an ES module.
const CALL_REQUIRE = ["cross-spawn", "proper-lockfile"].filter(
  (name) => manifest.dependencies?.[name],
);

rmSync("dist", { recursive: true, force: true });
const packed = manifest.imports?.["#child"] ? [await buildChild()] : [];
const common = {
  entry: { ...entry, ...Object.fromEntries(process.argv.slice(2).map((word) => word.split("="))) },
  target: "node20",
  removeNodeProtocol: false,
  esbuildPlugins: [
    {
      // A package declares those of internal's libraries that it uses. Imports of the others are
      // dropped, which esbuild does only if it knows that loading them has no effect.
      name: "drop-unused-libraries",
      setup: (esbuild) =>
        esbuild.onResolve({ filter: /^[@\w]/ }, ({ path }) =>
          UNDECLARED.includes(packageOf(path)) ? { external: true, sideEffects: false } : undefined,
        ),
    },
    {
      name: "one-copy-of-the-child",
      setup: (esbuild) =>
        esbuild.onResolve({ filter: /^#child$/ }, () => ({
          path: "./child.cjs",
          external: true,
        })),
    },
  ],
  splitting: true,
  treeshake: { moduleSideEffects: false },
  metafile: true,
  silent: true,
  config: false,
};
await build({
  ...common,
  format: "esm",
  noExternal: CALL_REQUIRE,
  banner: {
    js: CALL_REQUIRE.length > 0 ? "const require = (name) => process.getBuiltinModule(name);" : "",
  },
});
if (hasCommonJs) {
  const noExternal = ES_ONLY.map((name) => new RegExp(`^${name}(?:/|$)`));
  await build({ ...common, format: "cjs", noExternal, treeshake: false });
}
refuseUndeclaredImports();
writeNotices([
  "dist/metafile-esm.json",
  ...(hasCommonJs ? ["dist/metafile-cjs.json"] : []),
  ...packed,
]);

if (manifest.exports) {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--declaration", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
  bundleInternalTypes();
}
if (hasCommonJs) copyTypesForCommonJs();

// Inside this workspace an undeclared library is often found anyway, so only a user would notice.
function refuseUndeclaredImports() {
  for (const name of readdirSync("dist").filter((file) => /(?<!^child)\.c?js$/.test(file))) {
    const code = readFileSync(join("dist", name), "utf8");
    const imports = [...code.matchAll(/(?:from |import\(?|require\() ?["']([@\w][^"']*)["']/g)];
    const missing = imports.find(([, path]) => UNDECLARED.includes(packageOf(path)));
    if (missing) throw new Error(`${manifest.name} uses ${missing[1]}, and must declare it.`);
  }
}

// TypeScript takes a declaration for CommonJS if the nearest manifest says so.
function copyTypesForCommonJs() {
  for (const name of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".d.ts")) cpSync(join("dist", name), join("dist/commonjs", name));
  }
  writeFileSync("dist/commonjs/package.json", '{ "type": "commonjs" }\n');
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
