// Installs and builds the workspace with nothing but Node and npm, skipping what is up to date.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

export function ensureBuilt() {
  const folders = ["packages", "apps"].flatMap((group) =>
    filesUnder(group, false).filter((folder) => exists(join(folder, "package.json"))),
  );
  const inEach = (name) => folders.map((folder) => join(folder, name));
  const manifests = ["package.json", "pnpm-lock.yaml", ...inEach("package.json")];
  whenChanged("install", manifests, true, install);

  const sources = inEach("src").flatMap((folder) => filesUnder(folder, true));
  const settings = [
    "tsconfig.base.json",
    "tsconfig.json",
    "scripts/build-package.mjs",
    "scripts/build-cli.mjs",
    "scripts/build-page.mjs",
  ];
  const built = folders
    .filter((folder) => manifestOf(folder).scripts?.build)
    .every((folder) => exists(join(folder, "dist")));
  whenChanged("build", [...manifests, ...settings, ...sources], built, () => {
    run("build", "npm", ["run", "--silent", "build"]);
  });
}

function install() {
  const { packageManager } = manifestOf(".");
  // An empty prefix keeps npx from the pnpm in node_modules, which an install may delete.
  const prefix = fs.mkdtempSync(join(tmpdir(), "sluice-setup-"));
  const flags = ["--frozen-lockfile", "--prod=false", "--config.confirm-modules-purge=false"];
  try {
    run("install", "npx", ["--yes", "--prefix", prefix, packageManager, "install", ...flags]);
  } finally {
    fs.rmSync(prefix, { recursive: true, force: true });
  }
}

function whenChanged(step, files, outputsExist, work) {
  const hash = createHash("sha256");
  for (const file of files) {
    const { size, mtimeMs } = fs.statSync(join(root, file));
    hash.update(`${file}:${size}:${mtimeMs}\n`);
  }
  const digest = hash.digest("hex");
  const stamp = join(root, "node_modules", `.sluice-${step}`);
  if (outputsExist && fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === digest) return;
  work();
  fs.writeFileSync(stamp, digest);
}

// Stdin and stdout belong to the CLI, so a step gets neither, and is heard only when it fails.
function run(step, command, args) {
  process.stderr.write(`sluice: running the ${step} step\n`);
  // The calling npm's own state would confuse pnpm. Where packages come from must carry over.
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_/i.test(name) || /registry|proxy|cache|userconfig|cafile/i.test(name),
  );
  const shell = process.platform === "win32";
  const result = spawnSync(command, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd: root,
    env: { ...Object.fromEntries(env), TURBO_TELEMETRY_DISABLED: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    shell,
  });
  if (result.status === 0) return;
  const output = result.error?.message ?? result.stdout + result.stderr;
  process.stderr.write(`${output}\nsluice: the ${step} step failed\n`);
  process.exit(1);
}

function manifestOf(folder) {
  return JSON.parse(fs.readFileSync(join(root, folder, "package.json"), "utf8"));
}

function exists(path) {
  return fs.existsSync(join(root, path));
}

function filesUnder(folder, recursive) {
  const names = fs.readdirSync(join(root, folder), { recursive, encoding: "utf8" });
  return names.map((name) => join(folder, name));
}
