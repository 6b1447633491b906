// The other proxies. They are installed on first use, outside the workspace's own dependencies.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER =
  process.env.SLUICE_RIVALS ??
  fileURLToPath(new URL("../../../node_modules/.cache/rivals", import.meta.url));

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
