// Packs the named packages, and those of the workspace that they need, for npm or pnpm to install.
import { execFileSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureBuilt } from "./ensure-built.mjs";

const [folder, ...names] = process.argv.slice(2);
if (names.length === 0) {
  fail("Name a folder and the packages: npm run pack -- ~/my-server/vendor @mcp-sluice/kit");
}

ensureBuilt();
const published = pnpm("list", "--recursive", "--depth", "-1")
  .filter((manifest) => !manifest.private)
  .map(({ name }) => name);
const unknown = names.find((name) => !published.includes(name));
if (unknown) fail(`There is no package ${unknown}. Choose from: ${published.join(", ")}.`);

// npm runs scripts in the package's folder, but the path is the caller's.
const destination = resolve(process.env.INIT_CWD ?? ".", folder);
const filters = names.flatMap((name) => ["--filter-prod", `${name}...`]);
const hook = `--config.pnpmfile=${fileURLToPath(new URL("pack-as-peers.cjs", import.meta.url))}`;
const packed = [pnpm(hook, ...filters, "pack", "--pack-destination", destination)].flat();
for (const { filename } of packed) console.log(basename(filename));

function pnpm(...args) {
  const program = fileURLToPath(new URL("../node_modules/pnpm/bin/pnpm.cjs", import.meta.url));
  const command = [program, ...args, "--json"];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
