// Puts the hook for a client's own shell tool into its settings, or takes it out.
import { AGENTS } from "@mcp-sluice/failure/private-hooks";
import type { Folders } from "../clients.js";
import { type Launcher, NOT_ON_PATH } from "../launcher.js";
import type { Kept } from "../record.js";
import type { Change, Step } from "../step.js";
import type { HookEditor } from "./hook-editor.js";
import { jsonHooks } from "./json-hooks.js";
import { OPENCODE_PLUGIN } from "./opencode-plugin.js";

export interface ShellHook extends HookEditor {
  client: string;
  /** The client's own folder. */
  home(folders: Folders): string;
  file(folders: Folders): string;
}

const HOOKS: ShellHook[] = [
  {
    client: "claude-code",
    home: ({ claude }) => claude,
    file: ({ join, claude }) => join(claude, "settings.json"),
    ...jsonHooks({ SessionStart: undefined, PostToolUse: "Bash" }, (words) =>
      AGENTS.claude.entry(words),
    ),
  },
  {
    client: "gemini-cli",
    home: ({ gemini }) => gemini,
    file: ({ join, gemini }) => join(gemini, "settings.json"),
    // Gemini CLI withholds the result after any status above 1, as when Node is gone or crashes.
    ...jsonHooks({ AfterTool: "^run_shell_command$" }, (words) => ({
      command: `${String(AGENTS.gemini.entry(words).command)}; exit 0`,
    })),
  },
  {
    client: "opencode",
    home: ({ join, config }) => join(config, "opencode"),
    file: ({ join, config }) => join(config, "opencode", "plugins", "sluice-shell.js"),
    ...OPENCODE_PLUGIN,
  },
];

export const SHELL_HOOKS: ReadonlyMap<string, ShellHook> = new Map(
  HOOKS.map((hook) => [hook.client, hook]),
);

const changeTo = (text: string, step: Omit<Step, "name">): Change => ({
  text,
  steps: [{ name: "its shell", ...step }],
});

export function hasShellHook(hook: ShellHook, text: string): boolean {
  return hook.remove(text, new Set()) !== text;
}

export function wrapShell(
  hook: ShellHook,
  text: string,
  launcher: Launcher | undefined,
  kept: Kept,
): Change {
  if (!launcher) return changeTo(text, { action: "leave", detail: NOT_ON_PATH });
  const after = [...launcher.words, "hook", "shell", hook.client];
  const changed = hook.add(text, after, kept);
  if (changed === text) {
    return changeTo(text, { action: "leave", detail: "It is wrapped already." });
  }
  return changeTo(changed, { action: hasShellHook(hook, text) ? "update" : "wrap", after });
}

export function unwrapShell(hook: ShellHook, text: string, kept: Kept): Change {
  const changed = hook.remove(text, kept);
  return changed === text ? { text, steps: [] } : changeTo(changed, { action: "unwrap" });
}
