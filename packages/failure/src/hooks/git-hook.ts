// `--no-verify` skips pre-commit and commit-msg, but not this hook.
import { chmod, lstat, mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, ToolError } from "@mcp-sluice/internal/errors";
import { writeFileAtomic } from "@mcp-sluice/internal/fs";

const HOOK = "prepare-commit-msg";
const KEPT = `${HOOK}.before-sluice`;

// It runs in a subshell, so that it can stand inside anyone's script and leave no trace.
const GUARD = `# >>> sluice >>>
# Refuses a commit while the project is halted. "sluice hook uninstall" removes this block.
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
    echo "After a repair, a person runs: sluice failures resolve $id" >&2
  done
  exit 1
) || exit 1
# <<< sluice <<<
`;
const GUARD_BLOCK = /^# >>> sluice >>>\r?\n[\s\S]*?^# <<< sluice <<<\r?\n/m;

const SHEBANG = "#!/bin/sh\n";
const RUN_KEPT = `if [ -x "\${0%/*}/${KEPT}" ]; then exec "\${0%/*}/${KEPT}" "$@"; fi\n`;
const SHELL_SHEBANG = /^#![^\n]*[/ ](?:ba|da|k|z)?sh(?: [^\n]*)?\n/;

/** Puts the guard first in the folder's hook. Returns the hook's path, and whether it changed. */
export async function installGitHook(folder: string): Promise<{ path: string; changed: boolean }> {
  await mkdir(folder, { recursive: true });
  const { path, script, mode } = await readHook(folder);
  const save = async (
    content: string,
    permissions = 0o755,
  ): Promise<{ path: string; changed: boolean }> => {
    await writeFileAtomic(path, Buffer.from(content, "latin1"), { mode: permissions });
    return { path, changed: true };
  };
  if (mode === undefined) return save(SHEBANG + GUARD);

  const isActive = process.platform === "win32" || (mode & 0o100) !== 0;
  if (GUARD_BLOCK.test(script)) {
    const current = script.replace(GUARD_BLOCK, () => GUARD);
    if (current !== script) return save(current, mode | 0o100);
    if (!isActive) await chmod(path, mode | 0o100);
    return { path, changed: !isActive };
  }
  // A shell script keeps its name, since hook managers choose what to run by it.
  if (isActive && SHELL_SHEBANG.test(script)) {
    return save(
      script.replace(SHELL_SHEBANG, (line) => line + GUARD),
      mode,
    );
  }

  if (await lstat(join(folder, KEPT)).catch(ifMissing)) {
    throw new ToolError("HOOK_ERROR", `${join(folder, KEPT)} is in the way.`, {
      suggestion: "Move it, and install again.",
    });
  }
  await rename(path, join(folder, KEPT));
  return save(SHEBANG + GUARD + RUN_KEPT);
}

export async function uninstallGitHook(
  folder: string,
): Promise<{ path: string; changed: boolean }> {
  const { path, script, mode } = await readHook(folder);
  const rest = script.replace(GUARD_BLOCK, "");
  if (rest === script) return { path, changed: false };

  if (rest === SHEBANG || rest === SHEBANG + RUN_KEPT) await rm(path);
  else await writeFileAtomic(path, Buffer.from(rest, "latin1"), { mode });
  if (rest === SHEBANG + RUN_KEPT) await rename(join(folder, KEPT), path).catch(ifMissing);
  return { path, changed: true };
}

/** Latin-1 carries any bytes through unchanged. A link is never edited, so it has no script. */
async function readHook(folder: string): Promise<{ path: string; script: string; mode?: number }> {
  const path = join(folder, HOOK);
  const info = await lstat(path).catch(ifMissing);
  return { path, script: info?.isFile() ? await readFile(path, "latin1") : "", mode: info?.mode };
}
