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
  warnings: Iterable<string>,
): Promise<void> {
  const pass = {
    version: VERSION,
    key: keyOf(config, checked),
    at: Date.now(),
    warnings: [...warnings],
  };
  // Without the record, the checks only run once more.
  await writeFileAtomic(pathIn(repository), JSON.stringify(pass)).catch(() => {});
}

/** The warnings of that pass still hold, so they come with it. */
export async function recentPass(
  repository: Repository,
  config: Config,
  checked: Checked,
): Promise<{ warnings: string[] } | undefined> {
  const pass = tryParse(await readFile(pathIn(repository), "utf8").catch(() => ""));
  if (!isRecord(pass) || pass.version !== VERSION) return undefined;
  const isFresh = Math.abs(Date.now() - Number(pass.at)) < FRESH_MS;
  if (!isFresh || pass.key !== keyOf(config, checked)) return undefined;
  return { warnings: Array.isArray(pass.warnings) ? pass.warnings.map(String) : [] };
}

function keyOf({ root, checks }: Config, { tree, head }: Checked): string {
  const identity = [tree, head, root, checks];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex");
}

function pathIn({ gitDir }: Repository): string {
  return join(gitDir, "sluice", "passed.json");
}
