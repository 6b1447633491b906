// The other proxies. They are installed on first use, outside the workspace's own dependencies.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER =
  process.env.SLUICE_RIVALS ??
  fileURLToPath(new URL("../../../node_modules/.cache/rivals", import.meta.url));

const FIRST_RELEASE = "52866bf";

const RIVALS = {
  tooner: { name: "@chaindead/tooner_linux_amd64", version: "0.2.6", program: "tooner" },
  "my-cool-proxy": {
    name: "@karashiiro/my-cool-proxy",
    version: "1.6.2",
    program: "bin/my-cool-proxy.mjs",
  },
};

/** The rival's program, or undefined if it cannot be installed here. */
export function installRival(rival: keyof typeof RIVALS): string | undefined {
  const { name, version, program } = RIVALS[rival];
  const path = join(FOLDER, "node_modules", name, program);
  if (existsSync(path)) return path;
  process.stderr.write(`Installing ${name}, which may compile for some minutes.\n`);
  mkdirSync(FOLDER, { recursive: true });
  const { status } = spawnSync("npm", ["install", "--prefix", FOLDER, `${name}@${version}`], {
    stdio: "ignore",
  });
  if (status === 0) return path;
  process.stderr.write(`${name} could not be installed, so its row is left out.\n`);
  return undefined;
}

/** The CLI of the first release, which is built from this repository's history on first use. */
export function buildRelease(): string {
  const folder = join(FOLDER, FIRST_RELEASE);
  const cli = join(folder, "apps/cli/dist/index.js");
  if (existsSync(cli)) return cli;
  const workspace = fileURLToPath(new URL("../../..", import.meta.url));
  rmSync(folder, { recursive: true, force: true });
  execFileSync("git", ["clone", "--quiet", workspace, folder]);
  execFileSync("git", ["checkout", "--quiet", FIRST_RELEASE], { cwd: folder });
  execFileSync(process.execPath, ["scripts/setup.mjs"], { cwd: folder });
  return cli;
}
