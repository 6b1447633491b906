// Where each client keeps its servers, and how it writes one down.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { posix, win32 } from "node:path";
import { ToolError } from "@mcp-sluice/internal/errors";
import { type Fields, fieldsOf } from "@mcp-sluice/internal/json";
import {
  BRACED,
  CALL_MS,
  jsonEntry,
  opencodeEntry,
  PREFIXED,
  tomlEntry,
  type WriteEntry,
} from "./servers/new-entry.js";
import type { Path } from "./settings/document.js";

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export interface Folders {
  join: (...parts: string[]) => string;
  home: string;
  /** Where desktop apps keep their settings. */
  apps: string;
  /** Where programs that follow XDG keep theirs, on any platform. */
  config: string;
  claude: string;
  gemini: string;
  /** The folders that stand in for `apps` when Claude Desktop came from Microsoft's store. */
  storeApps: string[];
  env: NodeJS.ProcessEnv;
}

export interface Client {
  name: string;
  label: string;
  userFiles(folders: Folders): string[];
  projectFiles: string[];
  /** The objects that map names to servers. One that belongs to a project names its folder. */
  tables(settings: Fields): { path: Path; project?: string }[];
  /** The key of a list of the only tools that the model may see. */
  allowList?: string;
  /** Matches a reference to a variable, with its `name` and any `fallback`. */
  variable?: RegExp;
  /** It takes a `~` at the start of a word for the home folder. */
  expandsTilde?: boolean;
  newServer: NewServer;
}

/** What `sluice config` must know to print an entry for a client. */
export interface NewServer {
  /** The file that the entry goes in, in words for a person. */
  file: string;
  entry: WriteEntry;
  /** That file always belongs to one project, and the client enters no worktrees. */
  pinsRoot?: true;
  /** The client cannot pass a variable on, and names no workspace. */
  standsAlone?: true;
  /** The name that the client can use for a server. */
  usableName?: (name: string) => string;
  /** For a client whose own sessions the history tools can read, but do not by default. */
  history?: { agent: string; homeVariable: string };
}

const under = (key: string) => () => [{ path: [key] }];
const EDITOR_VARIABLE = /\$\{(?:env:)?(?<name>[^}]+)\}/g;
const OPENCODE_FILES = ["opencode.jsonc", "opencode.json"];

export const CLIENTS: readonly Client[] = [
  {
    name: "claude-code",
    label: "Claude Code",
    userFiles: ({ join, env, home }) => [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    projectFiles: [".mcp.json"],
    tables: ({ projects }) => [
      { path: ["mcpServers"] },
      ...Object.keys(fieldsOf(projects)).map((project) => ({
        path: ["projects", project, "mcpServers"],
        project,
      })),
    ],
    variable: /\$\{(?<name>\w+)(?::-(?<fallback>[^}]*))?\}/g,
    newServer: {
      file: ".mcp.json in the project",
      entry: jsonEntry("mcpServers", BRACED, { type: "stdio" }),
    },
  },
  {
    name: "claude-desktop",
    label: "Claude Desktop",
    userFiles: ({ join, apps, storeApps }) =>
      [apps, ...storeApps].map((folder) => join(folder, "Claude", "claude_desktop_config.json")),
    projectFiles: [],
    tables: under("mcpServers"),
    newServer: {
      file: "claude_desktop_config.json (Settings, Developer, Edit Config)",
      entry: jsonEntry("mcpServers"),
      standsAlone: true,
    },
  },
  {
    name: "cursor",
    label: "Cursor",
    userFiles: ({ join, home }) => [join(home, ".cursor", "mcp.json")],
    projectFiles: [".cursor/mcp.json"],
    tables: under("mcpServers"),
    variable: EDITOR_VARIABLE,
    newServer: {
      file: ".cursor/mcp.json in the project, or ~/.cursor/mcp.json",
      entry: jsonEntry("mcpServers", PREFIXED),
    },
  },
  {
    name: "vscode",
    label: "VS Code",
    userFiles: ({ join, apps }) => [join(apps, "Code", "User", "mcp.json")],
    projectFiles: [".vscode/mcp.json"],
    tables: under("servers"),
    expandsTilde: true,
    variable: EDITOR_VARIABLE,
    newServer: {
      file: ".vscode/mcp.json in the project",
      entry: jsonEntry("servers", PREFIXED, { type: "stdio" }),
      pinsRoot: true,
    },
  },
  {
    name: "codex",
    label: "Codex",
    userFiles: ({ join, env, home }) => [
      join(env.CODEX_HOME || join(home, ".codex"), "config.toml"),
    ],
    projectFiles: [".codex/config.toml"],
    tables: under("mcp_servers"),
    allowList: "enabled_tools",
    newServer: {
      file: "~/.codex/config.toml",
      entry: tomlEntry,
      history: { agent: "codex", homeVariable: "CODEX_HOME" },
    },
  },
  {
    name: "gemini-cli",
    label: "Gemini CLI",
    userFiles: ({ join, gemini }) => [join(gemini, "settings.json")],
    projectFiles: [".gemini/settings.json"],
    tables: under("mcpServers"),
    allowList: "includeTools",
    variable: /\$\{?(?<name>\w+)(?:(?::-(?<fallback>[^}]*))?\})?/g,
    newServer: {
      file: ".gemini/settings.json in the project, or ~/.gemini/settings.json",
      entry: jsonEntry("mcpServers", BRACED, { timeout: CALL_MS }),
      // Its policies split a tool's full name at underscores.
      usableName: (name) => name.replaceAll("_", "-"),
      history: { agent: "gemini-cli", homeVariable: "GEMINI_CLI_HOME" },
    },
  },
  {
    name: "opencode",
    label: "opencode",
    userFiles: ({ join, config }) =>
      [...OPENCODE_FILES, "config.json"].map((name) => join(config, "opencode", name)),
    projectFiles: OPENCODE_FILES.flatMap((name) => [name, `.opencode/${name}`]),
    tables: under("mcp"),
    variable: /\{(?:env:|(?=file:))(?<name>[^}]+)\}/g,
    newServer: {
      file: "opencode.json in the project, or ~/.config/opencode/opencode.json",
      entry: opencodeEntry,
    },
  },
];

export const CLIENT_NAMES = CLIENTS.map(({ name }) => name).join(", ");

export function clientNamed(given: string): Client {
  const client = CLIENTS.find(({ name }) => name === given.toLowerCase().replace(/[ _]/g, "-"));
  if (client) return client;
  throw new ToolError("USAGE", `There is no client "${given}".`, {
    suggestion: `Use one of: ${CLIENT_NAMES}.`,
  });
}

/** The clients of these names, or all for none. */
export function clientsNamed(names: readonly string[]): readonly Client[] {
  return names.length === 0 ? CLIENTS : names.map(clientNamed);
}

export function foldersOf(
  { platform, home, env }: Machine = {
    platform: process.platform,
    home: homedir(),
    env: process.env,
  },
): Folders {
  const join = (...parts: string[]): string =>
    (platform === "win32" ? win32 : posix).join(...parts);
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const apps: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, "Library", "Application Support"),
    win32: env.APPDATA || join(home, "AppData", "Roaming"),
  };
  const packages = join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "Packages");
  const storeApps = (platform === "win32" && existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming"));
  return {
    join,
    home,
    env,
    config,
    storeApps,
    apps: apps[platform] ?? config,
    claude: env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    gemini: join(env.GEMINI_CLI_HOME || home, ".gemini"),
  };
}
