// What an agent may never do, and what it may not do during a halt, even while it repairs the tool.
// This reads commands as words, which catches an agent's ordinary ways round, and cannot catch a
// determined one.
import { isRecord } from "@mcp-sluice/internal/json";

const MAKES_COMMITS = new Set([
  "am",
  "cherry-pick",
  "commit",
  "commit-tree",
  "fast-import",
  "merge",
  "pull",
  "push",
  "rebase",
  "revert",
  "update-ref",
]);
const GIT_OPTIONS_WITH_VALUE = new Set(["-C", "-c", "--git-dir", "--work-tree", "--namespace"]);

const SLUICE = /sluice(?:\.mjs|\.cmd|@\S*)?$|(?:cli|sluice)\/dist\/index\.js$/;
const PERSONS_REVIEW_COMMANDS = new Set([
  "approve",
  "request-changes",
  "comment",
  "settings",
  "ui",
]);

const HALTS_AND_GIT_HOOKS =
  /\.git\/(?:sluice|hooks)\b|\.sluice\/state|sluice\/halts|prepare-commit-msg|hookspath/;
const AGENT_HOOKS = /\.(?:claude|gemini)\/settings|\.codex\/(?:hooks|config)|disableallhooks/;
const GUARDED = new RegExp(`${HALTS_AND_GIT_HOOKS.source}|${AGENT_HOOKS.source}`, "i");
// Codex sends a patch as this tool's `command`, though it is the text of files and runs nothing.
const PATCH_TOOL = "apply_patch";
const PATCHED_FILE = /^[ \t]*\*\*\* (?:\w+ File|Move to): .*/gm;
const READING_TOOLS = new Set(["Read", "Grep", "Glob", "LS", "read_file", "grep_search", "glob"]);
const COMMITTING_TOOLS = [
  /\w*git_(?:commit|push|merge|pull|rebase|revert|cherry_pick)/,
  /run_commit_procedure|create_commit|create_or_update_file|update_pull_request_branch/,
  // A review's `merge_work` only marks work as final.
  /(?:commit|push|merge(?!_work$))(?!\w*_(?:log|list|get|show|status|diff|search)s?$)(?:_\w+)?/,
  /\w*(?:accept|merge)_(?:merge|pull)_request/,
];
const COMMITTING_TOOL = new RegExp(
  `^mcp__.*__(?:${COMMITTING_TOOLS.map(({ source }) => source).join("|")})$`,
);

/** Whether this use of a tool would review in a person's name. That is denied at all times. */
export function actsAsPerson(tool: string, input: unknown): boolean {
  if (tool === PATCH_TOOL || !isRecord(input) || typeof input.command !== "string") return false;
  return simpleCommands(input.command).some((words) => {
    const operands = words.filter((word) => !word.startsWith("-"));
    return operands.some(
      (word, index) =>
        // In a clone, the CLI is run with `npm start`.
        (SLUICE.test(word) || word === "start") &&
        operands[index + 1] === "review" &&
        PERSONS_REVIEW_COMMANDS.has(operands[index + 2] ?? ""),
    );
  });
}

/** Why this use of a tool stays denied, or undefined if it may go ahead. */
export function forbiddenUse(tool: string, input: unknown): string | undefined {
  const { command, file_path, notebook_path, path } = isRecord(input) ? input : {};
  if (COMMITTING_TOOL.test(tool)) return "It would commit.";
  if (typeof command === "string" && tool !== PATCH_TOOL) return forbiddenCommand(command);
  if (READING_TOOLS.has(tool)) return undefined;
  const patched = typeof command === "string" ? (command.match(PATCHED_FILE) ?? []) : [];
  const paths = [file_path, notebook_path, path, ...patched].filter(
    (value) => typeof value === "string",
  );
  return paths.some(isGuarded) ? "It touches the halt or its hooks." : undefined;
}

function forbiddenCommand(command: string): string | undefined {
  if (isGuarded(command)) return "It touches the halt or its hooks.";
  for (const words of simpleCommands(command)) {
    const operands = words.filter((word) => !word.startsWith("-"));
    const hasInOrder = (first: string, second: string): boolean =>
      operands.includes(first) && operands.lastIndexOf(second) > operands.indexOf(first);
    if (hasInOrder("failures", "resolve") || hasInOrder("hook", "uninstall")) {
      return "Only a person may do that.";
    }
    if (words.some((word, index) => startsCommit(word, words.slice(index + 1)))) {
      return "It would commit.";
    }
  }
  return undefined;
}

function startsCommit(program: string, args: string[]): boolean {
  if (SLUICE.test(program)) return args[0] === "commit";
  if (/(?:^|\/)(?:gh|glab)(?:\.exe)?$/i.test(program)) {
    return args.some((word) => /(?:^|\/)merges?$/.test(word));
  }
  if (!/(?:^|\/)git(?:\.exe)?$/i.test(program)) return false;
  const subcommand = args.find(
    (word, index) => !word.startsWith("-") && !GIT_OPTIONS_WITH_VALUE.has(args[index - 1] ?? ""),
  );
  return MAKES_COMMITS.has(subcommand ?? "") && !args.includes("--abort");
}

/** Quoted text is read both ways: as one argument, and as a command of its own, as in `sh -c`. */
function simpleCommands(command: string): string[][] {
  const joined = command.replaceAll("\\\n", " ");
  const asArguments = joined.replace(/"[^"]*"|'[^']*'/g, (quoted) =>
    quoted.replace(/[\s;&|()]/g, "_"),
  );
  // A backslash escapes in a POSIX shell, and divides a path on Windows.
  return [joined, asArguments, asArguments.replaceAll("\\", "/")]
    .flatMap((text) => text.replace(/["'\\]/g, "").split(/[;&|\n()`{}]/))
    .map((part) => part.trim().split(/\s+/));
}

function isGuarded(text: string): boolean {
  return GUARDED.test(text.replaceAll("\\", "/").replace(/["']/g, ""));
}
