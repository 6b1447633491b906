import { readFile, realpath, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ToolError } from "@mcp-sluice/internal/errors";
import { openTextFile } from "@mcp-sluice/internal/fs";
import { type Fields, fieldsOf, isRecord, readJsonObject } from "@mcp-sluice/internal/json";
import { AGENTS, type Agent, type AgentName } from "./agents.js";
import { setExcluded } from "./git.js";

const OUR_COMMAND = /(?:sluice|cli[\\/]dist[\\/]index\.js)\S* hook (?:claude|codex|gemini)$/;

// Hooks that were installed before hooks.json recorded them stand here. They are stored data, so
// installing moves them and uninstalling removes them.
const VERSION_1_FILE = ".claude/settings.json";

type Settings = Fields;

export interface SettingsEdit {
  path: string;
  changed: boolean;
  /** With `staysExcluded`, another worktree still needs git to ignore such a file. */
  save: (staysExcluded?: boolean) => Promise<void>;
}

/** Works out an agent's settings with hooks that start `sluice`, or without ours. */
export async function editAgentSettings(
  root: string,
  name: AgentName,
  sluice: string[] | undefined,
): Promise<SettingsEdit> {
  const agent = AGENTS[name];
  const entry = sluice && { type: "command", ...agent.entry([...sluice, "hook", name]) };
  const own = await editFile(join(root, agent.file), agent, entry);
  if (name !== "claude") return own;
  const old = await editFile(join(root, VERSION_1_FILE), agent, undefined);
  return {
    path: old.changed && !own.changed ? old.path : own.path,
    changed: own.changed || old.changed,
    save: (staysExcluded) => own.save(staysExcluded).then(() => old.save(staysExcluded)),
  };
}

export async function hasAgentHooks(root: string, name: AgentName): Promise<boolean> {
  // The text is searched, since Gemini CLI allows comments, which JSON does not.
  const text = await readFile(join(root, AGENTS[name].file), "utf8").catch(() => "");
  return new RegExp(`hook[",\\s]+${name}"`).test(text);
}

async function editFile(
  path: string,
  agent: Agent,
  entry: Fields | undefined,
): Promise<SettingsEdit> {
  const file = await openTextFile(await realpath(path).catch(() => path));
  const before = parseSettings(file.text, path);
  const after = withHooks(before, agent, entry, path);
  const changed = !isDeepStrictEqual(before, after);

  async function save(staysExcluded = false): Promise<void> {
    if (!changed) return;
    const [folder, name] = [dirname(path), basename(path)];
    if (!entry && !staysExcluded) await setExcluded(folder, name, false);
    if (Object.keys(after).length === 0) {
      await rm(path);
      // The folder stays if it holds anything else.
      return rmdir(folder).catch(() => {});
    }
    const indent = /^[ \t]+(?=")/m.exec(file.text)?.[0] ?? "  ";
    const text = `${JSON.stringify(after, null, indent)}\n`;
    await file.save(file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
    if (file.text === "") await setExcluded(folder, name, true);
  }
  return { path, changed, save };
}

function withHooks(
  settings: Settings,
  agent: Agent,
  entry: Fields | undefined,
  path: string,
): Settings {
  const given = settings.hooks ?? {};
  if (!isRecord(given)) throw unusable(path, 'needs an object at "hooks"');
  const hooks = { ...given };

  for (const [event, { matcher }] of Object.entries(agent.events)) {
    const groups: unknown = hooks[event] ?? [];
    if (!Array.isArray(groups)) throw unusable(path, `needs an array at "hooks.${event}"`);
    const ours = { ...(matcher && { matcher }), hooks: [entry] };
    if (entry && groups.some((group) => isDeepStrictEqual(group, ours))) continue;

    const others = groups.flatMap(withoutOurs);
    if (entry) hooks[event] = [...others, ours];
    else if (others.length > 0) hooks[event] = others;
    else if (groups.length > 0) delete hooks[event];
  }
  if (isDeepStrictEqual(hooks, given)) return settings;
  const { hooks: _emptied, ...rest } = settings;
  return Object.keys(hooks).length > 0 ? { ...settings, hooks } : rest;
}

function withoutOurs(group: unknown): unknown[] {
  if (!isRecord(group) || !Array.isArray(group.hooks)) return [group];
  const hooks = group.hooks.filter((hook) => {
    const { command, args = [] } = fieldsOf(hook);
    return !OUR_COMMAND.test([command, args].flat().join(" "));
  });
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
