// How each client wants a stdio server written down, and where.

// A commit runs several checks in one call, and each may take ten minutes.
const CALL_SECONDS = 3600;
// A proxied program such as npx may first have to download its server.
const START_SECONDS = 60;

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Variables that the server needs from the client's environment. Their values are never written. */
  secrets: string[];
}

export interface Client {
  /** The file that the entry goes in. */
  file: string;
  /** That file always belongs to one project, and the client enters no worktrees. */
  pinsRoot?: true;
  /** It cannot pass a variable on, and names no workspace. */
  standsAlone?: true;
  /** The name that it can use for a server. */
  usableName?: (name: string) => string;
  entry(name: string, launch: Launch): string;
  /** For a client whose own sessions the history tools can read, but do not by default. */
  history?: { agent: string; homeVariable: string };
}

/** How a client's settings refer to a variable of its environment. */
type Reference = (name: string) => string;

const BRACED: Reference = (name) => `\${${name}}`;
const PREFIXED: Reference = (name) => `\${env:${name}}`;

function variables({ env, secrets }: Launch, reference?: Reference): object | undefined {
  const referred = reference ? secrets.map((name) => [name, reference(name)]) : [];
  const entries = [...Object.entries(env), ...referred];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function json(key: string, reference?: Reference, extra: object = {}): Client["entry"] {
  return (name, launch) => {
    const { command, args } = launch;
    const entry = { ...extra, command, args, env: variables(launch, reference) };
    return JSON.stringify({ [key]: { [name]: entry } }, null, 2);
  };
}

function opencodeJson(name: string, launch: Launch): string {
  const entry = {
    type: "local",
    command: [launch.command, ...launch.args],
    environment: variables(launch, (variable) => `{env:${variable}}`),
    timeout: CALL_SECONDS * 1000,
  };
  return JSON.stringify({ mcp: { [name]: entry } }, null, 2);
}

/** A JSON string is also a TOML string. */
function toml(name: string, { command, args, env, secrets }: Launch): string {
  const quoted = (text: string): string => JSON.stringify(text);
  const pairs = Object.entries(env).map(([key, value]) => `${key} = ${quoted(value)}`);
  return [
    `[mcp_servers.${name}]`,
    `command = ${quoted(command)}`,
    `args = [${args.map(quoted).join(", ")}]`,
    ...(pairs.length > 0 ? [`env = { ${pairs.join(", ")} }`] : []),
    ...(secrets.length > 0 ? [`env_vars = [${secrets.map(quoted).join(", ")}]`] : []),
    `startup_timeout_sec = ${START_SECONDS}`,
    `tool_timeout_sec = ${CALL_SECONDS}`,
  ].join("\n");
}

export const CLIENTS = new Map<string, Client>([
  [
    "claude-code",
    { file: ".mcp.json in the project", entry: json("mcpServers", BRACED, { type: "stdio" }) },
  ],
  [
    "claude-desktop",
    {
      file: "claude_desktop_config.json (Settings, Developer, Edit Config)",
      standsAlone: true,
      entry: json("mcpServers"),
    },
  ],
  [
    "cursor",
    {
      file: ".cursor/mcp.json in the project, or ~/.cursor/mcp.json",
      entry: json("mcpServers", PREFIXED),
    },
  ],
  [
    "vscode",
    {
      file: ".vscode/mcp.json in the project",
      pinsRoot: true,
      entry: json("servers", PREFIXED, { type: "stdio" }),
    },
  ],
  [
    "codex",
    {
      file: "~/.codex/config.toml",
      entry: toml,
      history: { agent: "codex", homeVariable: "CODEX_HOME" },
    },
  ],
  [
    "gemini-cli",
    {
      file: ".gemini/settings.json in the project, or ~/.gemini/settings.json",
      // Its policies split a tool's full name at underscores.
      usableName: (name) => name.replaceAll("_", "-"),
      entry: json("mcpServers", BRACED, { timeout: CALL_SECONDS * 1000 }),
      history: { agent: "gemini-cli", homeVariable: "GEMINI_CLI_HOME" },
    },
  ],
  [
    "opencode",
    {
      file: "opencode.json in the project, or ~/.config/opencode/opencode.json",
      entry: opencodeJson,
    },
  ],
]);
