// How each client wants a stdio server written down, and where.
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Client {
  /** The file that the entry goes in. */
  file: string;
  entry(name: string, launch: Launch): string;
  /** For a client whose own sessions the history tools can read, but do not by default. */
  history?: { agent: string; homeVariable: string };
}

function json(key: string, extra: object = {}): Client["entry"] {
  return (name, launch) => JSON.stringify({ [key]: { [name]: { ...extra, ...launch } } }, null, 2);
}

/** A JSON string is also a TOML string. */
function toml(name: string, { command, args, env = {} }: Launch): string {
  const quoted = (text: string): string => JSON.stringify(text);
  const variables = Object.entries(env).map(([key, value]) => `${key} = ${quoted(value)}`);
  return [
    `[mcp_servers.${name}]`,
    `command = ${quoted(command)}`,
    `args = [${args.map(quoted).join(", ")}]`,
    ...(variables.length > 0 ? [`env = { ${variables.join(", ")} }`] : []),
  ].join("\n");
}

export const CLIENTS = new Map<string, Client>([
  [
    "claude-code",
    { file: ".mcp.json in the project", entry: json("mcpServers", { type: "stdio" }) },
  ],
  [
    "claude-desktop",
    {
      file: "claude_desktop_config.json (Settings, Developer, Edit Config)",
      entry: json("mcpServers"),
    },
  ],
  [
    "cursor",
    { file: ".cursor/mcp.json in the project, or ~/.cursor/mcp.json", entry: json("mcpServers") },
  ],
  [
    "vscode",
    { file: ".vscode/mcp.json in the project", entry: json("servers", { type: "stdio" }) },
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
      entry: json("mcpServers"),
      history: { agent: "gemini-cli", homeVariable: "GEMINI_CLI_HOME" },
    },
  ],
]);
