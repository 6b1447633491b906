// What is staged decides which checks run, so that an edit outside the commit cannot turn one off.
import { access, constants } from "node:fs/promises";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { decodeText } from "@mcp-sluice/internal/fs";
import { readJsonObject } from "@mcp-sluice/internal/json";
import { runGit } from "@mcp-sluice/internal/process";
import { configError } from "@mcp-sluice/internal/project";
import { CHECKS } from "./checks/settings.js";
import { type Config, configOf } from "./config.js";
import { ifRefused } from "./files.js";
import { git, type Repository } from "./git/git.js";
import { type Entry, entriesOf, isFile, stagedTree } from "./git/status.js";

const FILE = "sluice.config.json";

type Checks = Pick<Config, "checks" | "markdownLint" | "leftToHooks">;

/** The working tree's settings, with the checks that apply to what is staged. */
export async function stagedConfig(working: Config, repository: Repository): Promise<Config> {
  const config = await withStagedChecks(working, repository);
  // A new clone has a hook manager's files, but git runs none of them until its hook is installed.
  const isLeftToNobody = config.leftToHooks.length > 0 && !(await hasPreCommitHook(repository));
  return isLeftToNobody ? { ...config, leftToHooks: [] } : config;
}

async function withStagedChecks(working: Config, repository: Repository): Promise<Config> {
  const entries = await entriesOf(repository, await stagedTree(repository));
  const entry = entries.find(({ path }) => path === repository.prefix + FILE);
  // A link has no text in the tree.
  if (entry && !isFile(entry)) return working;
  const { checks, markdownLint, leftToHooks } = entry
    ? await checksIn(entry, working.root, repository)
    : await withDetection(working);
  const config = { ...working, checks, markdownLint, leftToHooks };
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
  const managed = working.leftToHooks[0]
    ? await (await import("./setup/propose.js")).proposeSettings(working.root)
    : undefined;
  const checks = { ...working.checks };
  for (const step of CHECKS) {
    checks[step] = { ...checks[step], detect: true, except: [] };
    if (checks[step].required === false) checks[step].required = undefined;
  }
  const leftToHooks = working.leftToHooks.filter((label) => managed?.leftToHooks.includes(label));
  return { checks, markdownLint: true, leftToHooks };
}

async function hasPreCommitHook({ top }: Repository): Promise<boolean> {
  const hook = (await git(top, ["rev-parse", "--git-path", "hooks/pre-commit"])).trim();
  return access(resolve(top, hook), constants.X_OK).then(
    () => true,
    () => false,
  );
}

/** A person who keeps the settings out of git on purpose could never stage them. */
async function isIgnored(root: string): Promise<boolean> {
  return (await runGit(root, ["check-ignore", "--quiet", FILE]).catch(ifRefused)) !== undefined;
}
