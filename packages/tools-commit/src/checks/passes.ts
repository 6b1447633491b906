// Remembers the tree that has just passed every check, so that the git hook need not run them again.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import type { Config } from "../config.js";
import type { Repository } from "../git/git.js";

const VERSION = 1;
// Tools and ignored files may change without the tree, so a pass is not trusted for long.
const FRESH_MS = 10 * 60_000;

/** HEAD counts, since what differs from it decides which checks run. */
interface Checked {
  tree: string;
  head: string | undefined;
}

export async function recordPass(
  repository: Repository,
  config: Config,
  checked: Checked,
): Promise<void> {
  const pass = { version: VERSION, key: keyOf(config, checked), at: Date.now() };
  // Without the record, the checks only run once more.
  await writeFileAtomic(pathIn(repository), JSON.stringify(pass)).catch(() => {});
}

export async function hasJustPassed(
  repository: Repository,
  config: Config,
  checked: Checked,
): Promise<boolean> {
  const pass = tryParse(await readFile(pathIn(repository), "utf8").catch(() => ""));
  if (!isRecord(pass) || pass.version !== VERSION) return false;
  const isFresh = Math.abs(Date.now() - Number(pass.at)) < FRESH_MS;
  return isFresh && pass.key === keyOf(config, checked);
}

function keyOf({ root, checks, knownProjects }: Config, { tree, head }: Checked): string {
  const identity = [tree, head, root, checks, knownProjects];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex");
}

function pathIn({ gitDir }: Repository): string {
  return join(gitDir, "sluice", "passed.json");
}
