// How a client is to start Sluice, for as long as its settings last.
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { runCommand } from "@mcp-sluice/internal/process";
import { stateFolder } from "@mcp-sluice/internal/project";
import spawn from "cross-spawn";
import which from "which";

// The folders in which npx, pnpm dlx, yarn dlx and bunx keep a package that they have run.
const PACKAGE_CACHE = /^.*?[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+)(?=[\\/]).*?[\\/](?=node_modules)/;
const HELP_WAIT_MS = 20_000;

export const NOT_ON_PATH =
  "Git tracks this file, so it can name only `sluice`, which is not on the PATH. Install mcp-sluice globally.";

/** The copy of the CLI that is running. */
export interface Installation {
  node: string;
  script: string;
  version: string;
}

export interface Launcher {
  words: string[];
  /** The state folder, if a variable chose it. Some clients pass no variables on to a server. */
  home?: string;
  /** It names no path, so that it works on any machine that has Sluice. */
  isShared: boolean;
  /** Makes sure that the words will work. */
  prepare(): Promise<void>;
}

/** By absolute paths, since a client's PATH is seldom the shell's. */
export function ownLauncher({ node, script, version }: Installation): Launcher {
  const cache = PACKAGE_CACHE.exec(script)?.[0];
  const copy = join(stateFolder(), "cli", version);
  const { SLUICE_HOME, XDG_DATA_HOME } = process.env;
  return {
    // Homebrew deletes a version's folder at each upgrade, and keeps a link to the current one.
    words: [
      node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"),
      cache ? join(copy, script.slice(cache.length)) : script,
    ],
    home: SLUICE_HOME || XDG_DATA_HOME ? stateFolder() : undefined,
    isShared: false,
    prepare: async () => (cache && !existsSync(copy) ? copyWhole(cache, copy) : undefined),
  };
}

async function copyWhole(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  const temporary = await mkdtemp(join(dirname(to), ".copy-"));
  try {
    await cp(from, temporary, { recursive: true, verbatimSymlinks: true });
    await rename(temporary, to);
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

/** By its name alone. Undefined unless Sluice is on the PATH for good. */
export async function sharedLauncher(): Promise<Launcher | undefined> {
  const found = (await which("sluice", { all: true, nothrow: true })) ?? [];
  // npm and npx put their own folders on the PATH only while they run.
  const program = found.find((path) => !/node_modules[\\/]\.bin/.test(path));
  if (!program) return undefined;
  // Another program has the same name, and an older Sluice would refuse the option.
  let help = "";
  await runCommand([program, "proxy", "--help"], {
    spawn,
    env: process.env,
    timeoutMs: HELP_WAIT_MS,
    read: (stdout, stderr) => {
      stdout.setEncoding("utf8").on("data", (text: string) => (help += text));
      stderr.resume();
    },
  }).catch(() => {});
  if (!help.includes("--label")) return undefined;
  return { words: ["sluice"], isShared: true, prepare: async () => {} };
}
