// Adds a marked block to one of git's hooks, and takes it out again.
import { chmod, lstat, mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";
import { shellLine } from "@mcp-sluice/internal/project";
import { setExcluded } from "./git.js";

export interface GitHook {
  name: string;
  block: string;
}

// It runs in a subshell, so that it can stand inside anyone's script and leave no trace.
const haltGuard = (
  command: string,
): string => `# Refuses a commit while the project is halted. "sluice hook uninstall" removes this block.
(
  set +efu
  [ -n "$ZSH_VERSION" ] && emulate sh
  ids=
  for dir in "$(git rev-parse --git-common-dir)/sluice" .sluice/state; do
    found=
    if [ -d "$dir/halts" ] && [ -r "$dir/halts" ] && [ -x "$dir/halts" ]; then
      for halt in "$dir/halts"/*; do
        [ -e "$halt" ] || [ -L "$halt" ] || continue
        halt=\${halt##*/}
        found="$found \${halt%.json}"
      done
    elif [ -e "$dir/halts" ] || [ -L "$dir/halts" ] || { [ -d "$dir" ] && [ ! -x "$dir" ]; }; then
      found=" unreadable"
    fi
    for id in $found; do
      { printf '1\\t%s\\tgit hook\\tgit commit\\n' "$(date +%s)" >>"$dir/$id.violations"; } 2>/dev/null
    done
    ids="$ids$found"
  done
  [ -z "$ids" ] && exit 0
  echo "WORKFLOW_HALTED: a broken tool has halted this project, so nothing was committed." >&2
  for id in $ids; do
    printf '%s %s --root "%s"\\n' ${shellLine([`After a repair, a person runs: ${command} failures resolve`])} "$id" "$PWD" >&2
  done
  exit 1
) || exit 1
`;

// Git runs no pre-commit hook for a merge, a cherry-pick, a revert or a patch. The first three leave
// MERGE_MSG, which tells them from a person's `git commit --no-verify`. Node is started only where
// some settings mention the rule, and dropping NULs lets that search read UTF-16.
const approvalGuard = (
  command: string,
  hook: string,
): string => `# Refuses unapproved work that comes from other commits, if the settings ask for approval.
(
  set +efu
  dir=$(git rev-parse --git-dir)
  { [ -d "$dir/rebase-merge" ] || [ -e "$dir/rebase-apply/rebasing" ]; } && exit 0
  [ -e "$dir/${hook === PATCH_HOOK_NAME ? "rebase-apply" : "MERGE_MSG"}" ] || exit 0
  {
    git grep -ah '' HEAD -- '*sluice.config.json'
    git grep -ah --untracked '' -- '*sluice.config.json'
    cat sluice.config.json
  } 2>/dev/null | LC_ALL=C tr -d '\\000' | grep requireApproval >/dev/null || exit 0
  ${command} hook approval
) || exit 1
`;

// `--no-verify` skips pre-commit and commit-msg, but not this hook.
export const HALT_HOOK_NAME = "prepare-commit-msg";
// `git am` and `git rebase --apply` run this one in its place.
export const PATCH_HOOK_NAME = "pre-applypatch";
export const CHECKS_HOOK_NAME = "pre-commit";

// Scripts are handled as Latin-1, and a command's paths may be any Unicode.
const asBlock = (script: string): string =>
  Buffer.from(`# >>> sluice >>>\n${script}# <<< sluice <<<\n`).toString("latin1");

/** `command` is the line of shell that starts the CLI. */
export function guardHooks(command: string): GitHook[] {
  return [HALT_HOOK_NAME, PATCH_HOOK_NAME].map((name) => ({
    name,
    block: asBlock(haltGuard(command) + approvalGuard(command, name)),
  }));
}

/** `command` is a line of shell. */
export function checksHook(command: string): GitHook {
  const script = `# Checks what is staged. "sluice hook uninstall" removes this block.
${command} || exit 1
`;
  return { name: CHECKS_HOOK_NAME, block: asBlock(script) };
}

const OUR_BLOCK = /^# >>> sluice >>>\r?\n[\s\S]*?^# <<< sluice <<<\r?\n/m;

const SHEBANG = "#!/bin/sh\n";
const SHELL_SHEBANG = /^#![^\n]*[/ ](?:ba|da|k|z)?sh(?: [^\n]*)?\n/;

const keptName = (name: string): string => `${name}.before-sluice`;

function runKept(name: string): string {
  const kept = `"\${0%/*}/${keptName(name)}"`;
  return `if [ -x ${kept} ]; then exec ${kept} "$@"; fi\n`;
}

/** Puts the block first in the folder's hook. Returns the hook's path, and whether it changed. */
export async function installGitHook(
  folder: string,
  { name, block }: GitHook,
): Promise<{ path: string; changed: boolean }> {
  await mkdir(folder, { recursive: true });
  const { path, script, mode } = await readHook(folder, name);
  const save = async (
    content: string,
    permissions = 0o755,
  ): Promise<{ path: string; changed: boolean }> => {
    await writeFileAtomic(path, Buffer.from(content, "latin1"), { mode: permissions });
    return { path, changed: true };
  };
  if (mode === undefined) {
    await setExcluded(folder, name, true);
    return save(SHEBANG + block);
  }

  const isActive = isExecutable(mode);
  if (OUR_BLOCK.test(script)) {
    const current = script.replace(OUR_BLOCK, () => block);
    if (current !== script) return save(current, mode | 0o100);
    if (!isActive) await chmod(path, mode | 0o100);
    return { path, changed: !isActive };
  }
  // A shell script keeps its name, since hook managers choose what to run by it.
  if (isActive && SHELL_SHEBANG.test(script)) {
    return save(
      script.replace(SHELL_SHEBANG, (line) => line + block),
      mode,
    );
  }

  if (await lstat(join(folder, keptName(name))).catch(ifMissing)) {
    throw new ToolError("HOOK_ERROR", `${join(folder, keptName(name))} is in the way.`, {
      suggestion: "Move it, and install again.",
    });
  }
  await rename(path, join(folder, keptName(name)));
  return save(SHEBANG + block + runKept(name));
}

export async function hasGitHook(folder: string, name: string): Promise<boolean> {
  const { script, mode = 0 } = await readHook(folder, name);
  return OUR_BLOCK.test(script) && isExecutable(mode);
}

function isExecutable(mode: number): boolean {
  return process.platform === "win32" || (mode & 0o100) !== 0;
}

export async function uninstallGitHook(
  folder: string,
  name: string,
): Promise<{ path: string; changed: boolean }> {
  const { path, script, mode } = await readHook(folder, name);
  const rest = script.replace(OUR_BLOCK, "");
  if (rest === script) return { path, changed: false };

  if (rest === SHEBANG || rest === SHEBANG + runKept(name)) await rm(path);
  else await writeFileAtomic(path, Buffer.from(rest, "latin1"), { mode });
  if (rest === SHEBANG + runKept(name)) {
    await rename(join(folder, keptName(name)), path).catch(ifMissing);
  }
  await setExcluded(folder, name, false);
  return { path, changed: true };
}

/** Latin-1 carries any bytes through unchanged. A link is never edited, so it has no script. */
async function readHook(
  folder: string,
  name: string,
): Promise<{ path: string; script: string; mode?: number }> {
  const path = join(folder, name);
  const info = await lstat(path).catch(ifMissing);
  return { path, script: info?.isFile() ? await readFile(path, "latin1") : "", mode: info?.mode };
}
