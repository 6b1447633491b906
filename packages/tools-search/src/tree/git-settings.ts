import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { checkoutOf, gitFolders } from "@mcp-sluice/internal/fs";
import { runGit } from "@mcp-sluice/internal/process";
import { isIgnored, type Rules, rulesInside, textOf, withPatterns } from "./ignore-rules.js";
import { isSameStamp, type Stamp, stampToKeep, statsOf } from "./stamp.js";

// Left out even where no ignore file says so, unless git tracks them or a rule takes them back.
const INSTALLED = "node_modules/\nbower_components/\n__pycache__/\n.venv/\n.tox/\n.mypy_cache/";

/** What git knows that the ignore files below the root do not say. */
export interface GitSettings {
  /** The rules that hold in every repository. */
  globalRules: Rules;
  /** The rules that reach the root from outside it. */
  rootRules: Rules;
  /** Files that git tracks although a rule matches them, relative to the root. */
  tracked: string[];
  /** The text of the ignore files that these rules came from. */
  rulesText: string;
  /** Equal for equal settings. */
  signature: string;
  /** Whether none of the files that these came from has changed. */
  isCurrent(): boolean;
}

/** Works without git, and outside a repository, from the files alone. */
export async function readGitSettings(root: string): Promise<GitSettings> {
  const stamps = new Map<string, Stamp | undefined>();
  const watch = (path: string): void => {
    const stats = statsOf(path);
    stamps.set(path, stats && stampToKeep(stats));
    if (stats?.isSymbolicLink() && existsSync(path)) watch(realpathSync(path));
  };
  const texts: string[] = [];
  const read = (path: string): string => {
    watch(path);
    const text = textOf(path);
    texts.push(text);
    return text;
  };

  const top = checkoutOf(root);
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const folders = top === undefined ? undefined : gitFolders(top);
  // `git init` in any of these would change the rules.
  for (let folder = root; folder !== top; folder = dirname(folder)) {
    watch(join(folder, ".git"));
    if (folder === dirname(folder)) break;
  }
  if (folders) watch(join(folders.own, "index"));
  if (folders) watch(join(folders.common, "config"));
  watch(join(homedir(), ".gitconfig"));
  watch(join(userFolder, "config"));

  const ask = async (...args: string[]): Promise<string> => (folders ? git(root, args) : "");
  for (const file of configFilesIn(await ask("config", "--list", "--show-origin", "-z"))) {
    watch(resolve(top ?? root, file));
  }
  const [excludesFile, ignoreCase, tracked] = await Promise.all([
    ask("config", "--path", "core.excludesFile"),
    ask("config", "--bool", "core.ignoreCase"),
    folders ? trackedButIgnored(root) : [],
  ]);

  let globalRules = withPatterns({ layers: [], ignoreCase: ignoreCase === "true" }, INSTALLED);
  let rootRules = globalRules;
  if (top !== undefined && folders) {
    const userFile = resolve(top, excludesFile || join(userFolder, "ignore"));
    globalRules = withPatterns(globalRules, read(userFile));
    const topRules = withPatterns(globalRules, read(join(folders.common, "info/exclude")));
    rootRules = rulesDownTo(root, top, topRules, read) ?? globalRules;
  }
  return {
    globalRules,
    rootRules,
    tracked,
    rulesText: texts.join("\0"),
    signature: JSON.stringify([texts, ignoreCase, tracked]),
    isCurrent: () => [...stamps].every(([path, stamp]) => isSameStamp(stamp, statsOf(path))),
  };
}

/** The files below a folder that git tracks although a rule matches them, relative to it. */
export async function trackedButIgnored(folder: string): Promise<string[]> {
  const installed = INSTALLED.split("\n").map((pattern) => `--exclude=${pattern}`);
  const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", ...installed];
  return (await git(folder, args)).split("\0").filter(Boolean);
}

/** Undefined if the root itself is ignored: whoever chose it wants it searched all the same. */
function rulesDownTo(
  root: string,
  top: string,
  topRules: Rules,
  read: (path: string) => string,
): Rules | undefined {
  let [folder, rules] = [top, topRules];
  for (const name of relative(top, root).split(sep).filter(Boolean)) {
    rules = withPatterns(rules, read(join(folder, ".gitignore")));
    if (isIgnored(rules, `${name}/`)) return undefined;
    [folder, rules] = [join(folder, name), rulesInside(rules, name)];
  }
  return rules;
}

/** The files that git's settings come from or include, even those that are empty or missing. */
function configFilesIn(listing: string): string[] {
  return [...listing.matchAll(/file:([^\0]+)\0([^\0]*)\0/g)].flatMap(([, file = "", setting]) => {
    const included = /^include(?:if\..*)?\.path\n(.+)/.exec(setting ?? "")?.[1];
    if (included === undefined) return [file];
    if (included.startsWith("~/")) return [file, join(homedir(), included.slice(2))];
    return [file, isAbsolute(included) ? included : join(dirname(file), included)];
  });
}

/** What git prints, or "" if it fails. */
function git(cwd: string, args: string[]): Promise<string> {
  // A hook passes its own repository down in these, and a repository's fsmonitor is a command.
  const env = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined };
  return runGit(cwd, args, { env, settings: ["core.fsmonitor="], timeoutMs: 30_000 }).then(
    (output) => output.toString().replace(/\r?\n$/, ""),
    () => "",
  );
}
