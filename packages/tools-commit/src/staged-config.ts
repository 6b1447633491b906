// What is staged decides which checks run, so that an edit outside the commit cannot turn one off.
import { isDeepStrictEqual } from "node:util";
import { decodeText } from "@mcp-sluice/internal/fs";
import { readJsonObject } from "@mcp-sluice/internal/json";
import { runGit } from "@mcp-sluice/internal/process";
import { configError } from "@mcp-sluice/internal/project";
import { CHECKS } from "./checks/settings.js";
import { type Config, configOf } from "./config.js";
import { ifRefused } from "./files.js";
import type { Repository } from "./git/git.js";
import { type Entry, entriesOf, isFile, stagedTree } from "./git/status.js";

const FILE = "sluice.config.json";

type Checks = Pick<Config, "checks" | "markdownLint">;

/** The working tree's settings, with the checks that apply to what is staged. */
export async function stagedConfig(working: Config, repository: Repository): Promise<Config> {
  const entries = await entriesOf(repository, await stagedTree(repository));
  const entry = entries.find(({ path }) => path === repository.prefix + FILE);
  // A link has no text in the tree.
  if (entry && !isFile(entry)) return working;
  const { checks, markdownLint } = entry
    ? await checksIn(entry, working.root, repository)
    : await withDetection(working);
  const config = { ...working, checks, markdownLint };
  if (isDeepStrictEqual(config, working)) return working;
  if (entry) return { ...config, remark: `Changes to ${FILE} do not count until they are staged.` };
  if (await isIgnored(working.root)) return working;
  return { ...config, remark: `${FILE} cannot turn off or replace a check until it is staged.` };
}

async function checksIn({ id, path }: Entry, root: string, { top }: Repository): Promise<Checks> {
  const bytes = await runGit(top, ["cat-file", "--filters", `--path=${path}`, id]);
  const text = decodeText(bytes, `The staged ${FILE}`).trim() || "{}";
  return configOf(
    root,
    readJsonObject(text, (problem) => configError(`as it is staged ${problem}`)),
  );
}

/** Settings that git does not track yet can add checks, and take away only a hook manager's. */
async function withDetection(working: Config): Promise<Checks> {
  const leavesOut = !working.markdownLint || CHECKS.some((step) => working.checks[step].except[0]);
  const managed = leavesOut
    ? await (await import("./setup/propose.js")).proposeSettings(working.root)
    : undefined;
  const checks = { ...working.checks };
  for (const step of CHECKS) {
    const except = checks[step].except.filter((label) => managed?.except[step]?.includes(label));
    checks[step] = { ...checks[step], detect: true, except };
    if (checks[step].required === false) checks[step].required = undefined;
  }
  return { checks, markdownLint: working.markdownLint || managed?.markdownLint !== false };
}

/** A person who keeps the settings out of git on purpose could never stage them. */
async function isIgnored(root: string): Promise<boolean> {
  return (await runGit(root, ["check-ignore", "--quiet", FILE]).catch(ifRefused)) !== undefined;
}
