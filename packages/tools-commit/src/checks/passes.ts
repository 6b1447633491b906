// Remembers the tree that has just passed every check, so that the git hook need not run them again.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { isRecord, tryParse } from "@mcp-sluice/internal/json";
import type { Config } from "../config.js";
import type { Repository } from "../git/git.js";
import { commitOf } from "../git/status.js";

const VERSION = 1;
// Tools and ignored files may change without the tree, so a pass is not trusted for long.
const FRESH_MS = 10 * 60_000;

export async function recordPass(
  repository: Repository,
  config: Config,
  tree: string,
): Promise<void> {
  const pass = { version: VERSION, key: await keyOf(repository, config, tree), at: Date.now() };
  // Without the record, the checks only run once more.
  await writeFileAtomic(pathIn(repository), JSON.stringify(pass)).catch(() => {});
}

export async function hasJustPassed(
  repository: Repository,
  config: Config,
  tree: string,
): Promise<boolean> {
  const pass = tryParse(await readFile(pathIn(repository), "utf8").catch(() => ""));
  if (!isRecord(pass) || pass.version !== VERSION) return false;
  const isFresh = Math.abs(Date.now() - Number(pass.at)) < FRESH_MS;
  return isFresh && pass.key === (await keyOf(repository, config, tree));
}

/** HEAD counts, since what differs from it decides which checks run. */
async function keyOf(repository: Repository, config: Config, tree: string): Promise<string> {
  const identity = [tree, await commitOf(repository, "HEAD"), config.root, config.checks];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex");
}

function pathIn({ gitDir }: Repository): string {
  return join(gitDir, "sluice", "passed.json");
}
