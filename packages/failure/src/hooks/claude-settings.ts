import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ToolError } from "@mcp-sluice/internal/errors";
import { openTextFile } from "@mcp-sluice/internal/fs";
import { isRecord, readJsonObject } from "@mcp-sluice/internal/json";

// The events, each with the tools that it needs to hear of.
const EVENTS: Record<string, { matcher?: string }> = {
  PreToolUse: { matcher: "*" },
  PostToolUseFailure: { matcher: "mcp__.*" },
  PostToolBatch: {},
  UserPromptSubmit: {},
};

const OUR_COMMAND = /(?:sluice|cli[\\/]dist[\\/]index\.js)\S* hook claude$/;

type Settings = Record<string, unknown>;

interface SettingsEdit {
  path: string;
  changed: boolean;
  save: () => Promise<void>;
}

/** Works out the project's settings with our hooks set to `command`, or without them. */
export async function editClaudeSettings(
  root: string,
  command: string | undefined,
): Promise<SettingsEdit> {
  const path = join(root, ".claude", "settings.json");
  const file = await openTextFile(await realpath(path).catch(() => path));
  const before = parseSettings(file.text, path);
  const after = withHooks(before, command, path);
  const changed = !isDeepStrictEqual(before, after);

  async function save(): Promise<void> {
    if (!changed) return;
    if (Object.keys(after).length === 0) return rm(path);
    const indent = /^[ \t]+(?=")/m.exec(file.text)?.[0] ?? "  ";
    const text = `${JSON.stringify(after, null, indent)}\n`;
    await file.save(file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  }
  return { path, changed, save };
}

function withHooks(settings: Settings, command: string | undefined, path: string): Settings {
  const given = settings.hooks ?? {};
  if (!isRecord(given)) throw unusable(path, 'needs an object at "hooks"');
  const hooks = { ...given };

  for (const [event, matcher] of Object.entries(EVENTS)) {
    const groups: unknown = hooks[event] ?? [];
    if (!Array.isArray(groups)) throw unusable(path, `needs an array at "hooks.${event}"`);
    const ours = { ...matcher, hooks: [{ type: "command", command }] };
    if (command && groups.some((group) => isDeepStrictEqual(group, ours))) continue;

    const others = groups.flatMap(withoutOurs);
    if (command) hooks[event] = [...others, ours];
    else if (others.length > 0) hooks[event] = others;
    else if (groups.length > 0) delete hooks[event];
  }
  if (isDeepStrictEqual(hooks, given)) return settings;
  const { hooks: _emptied, ...rest } = settings;
  return Object.keys(hooks).length > 0 ? { ...settings, hooks } : rest;
}

function withoutOurs(group: unknown): unknown[] {
  if (!isRecord(group) || !Array.isArray(group.hooks)) return [group];
  const hooks = group.hooks.filter(
    (hook) => !(isRecord(hook) && OUR_COMMAND.test(String(hook.command))),
  );
  if (hooks.length === group.hooks.length) return [group];
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

function parseSettings(text: string, path: string): Settings {
  return text.trim() === "" ? {} : readJsonObject(text, (problem) => unusable(path, problem));
}

function unusable(path: string, problem: string): ToolError {
  return new ToolError("HOOK_ERROR", `${path} ${problem}. Nothing was changed.`, {
    suggestion: "Correct it, and run the command again.",
  });
}
