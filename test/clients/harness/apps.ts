// How each client app is started against a scripted model, and how that model calls a tool in it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Fields, fieldsOf } from "../../../packages/internal/src/json/index.js";
import {
  GEMINI_API,
  MESSAGES_API,
  type ModelApi,
  RESPONSES_API,
  type ToolUse,
} from "./model-apis.js";

const API_KEY = "not-a-real-key";
const PLATFORM = `${process.platform}-${process.arch}`;

export type Move = Omit<ToolUse, "id">;

export interface Place {
  home: string;
  project: string;
  /** What `sluice config` printed for this app. */
  entries: string[];
}

export interface App {
  /** Its name in `sluice config`. */
  name: string;
  api: ModelApi;
  /** Its program, inside the folder of installed packages. */
  program: string;
  /** Writes its settings, and gives its arguments and its variables. */
  setUp(place: Place, modelUrl: string): { args: string[]; env: Record<string, string> };
  /** The arguments of its own command that adds a server, and the file that this writes. */
  addServer(place: Place, name: string, command: string[]): { args: string[]; file: string };
  /** The arguments that give it a prompt in a new session, or in its last one. */
  prompt(text: string, continues: boolean): string[];
  call(server: string, tool: string, args: Fields): Move;
  shell(command: string): Move;
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const read = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** Adds to a JSON file, which may hold hooks already. One that has it all keeps its bytes. */
function addTo(path: string, parts: unknown[]): Fields {
  const before = fieldsOf(JSON.parse(read(path) || "{}"));
  const settings = { ...before };
  for (const [key, value] of parts.flatMap((part) => Object.entries(fieldsOf(part)))) {
    settings[key] = typeof value === "object" ? { ...fieldsOf(settings[key]), ...value } : value;
  }
  if (!isDeepStrictEqual(settings, before)) write(path, JSON.stringify(settings));
  return settings;
}

const parsed = (entries: string[]): unknown[] => entries.map((entry): unknown => JSON.parse(entry));

export const CLAUDE_CODE: App = {
  name: "claude-code",
  api: MESSAGES_API,
  program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  setUp({ home, project, entries }, modelUrl) {
    const settings = addTo(join(project, ".mcp.json"), [{ mcpServers: {} }, ...parsed(entries)]);
    const servers = Object.keys(fieldsOf(settings.mcpServers));
    const allowed = [...servers.map((name) => `mcp__${name}`), "Bash", "EnterWorktree"];
    return {
      // Naming the file makes it wait for the servers before its first request.
      args: [`--allowedTools=${allowed.join(",")}`, "--mcp-config=.mcp.json"],
      env: {
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_API_KEY: API_KEY,
        CLAUDE_CODE_TMPDIR: join(home, "tmp"),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        MCP_TIMEOUT: "120000",
      },
    };
  },
  addServer: ({ project }, name, command) => ({
    args: ["mcp", "add", "--scope=project", name, "--", ...command],
    file: join(project, ".mcp.json"),
  }),
  prompt: (text, continues) => [...(continues ? ["--continue"] : []), "--print", text],
  call: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  shell: (command) => ({ name: "Bash", input: { command } }),
};

/** Codex's model has one tool, which runs a script. The script calls the others and prints. */
export const codexScript = (code: string): Move => ({
  name: "exec",
  input: `// @exec: {"yield_time_ms": 120000}\n${code}`,
});

export const CODEX: App = {
  name: "codex",
  api: RESPONSES_API,
  program: ".bin/codex",
  setUp({ home, project, entries }, modelUrl) {
    const settings = `model_provider = "script"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
analytics.enabled = false
projects = { ${JSON.stringify(project)} = { trust_level = "trusted" } }
model_providers.script = { name = "script", base_url = "${modelUrl}", wire_api = "responses", env_key = "MODEL_KEY" }`;
    const file = join(home, ".codex/config.toml");
    if (entries.length > 0) write(file, entries.join("\n"));
    // A server that is not required may miss the first turn.
    const required = [...read(file).matchAll(/^\[(mcp_servers\.[\w-]+)\]/gm)].map(
      ([, table]) => `${table}.required = true`,
    );
    const overrides = [...settings.split("\n"), ...required].flatMap((line) => ["--config", line]);
    return {
      args: [...overrides, "exec", "--dangerously-bypass-hook-trust"],
      env: { MODEL_KEY: API_KEY },
    };
  },
  addServer: ({ home }, name, command) => ({
    args: ["mcp", "add", name, "--", ...command],
    file: join(home, ".codex/config.toml"),
  }),
  prompt: (text, continues) => [...(continues ? ["resume", "--last"] : []), text],
  call: (server, tool, args) =>
    codexScript(`const result = await tools.mcp__${server}__${tool}(${JSON.stringify(args)});
      for (const block of result.content) text(block.text);
      if (result.isError) throw new Error("The tool gave an error.");`),
  shell: (cmd) =>
    codexScript(`text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`),
};

export const GEMINI_CLI: App = {
  name: "gemini-cli",
  api: GEMINI_API,
  program: ".bin/gemini",
  setUp({ home, project, entries }, modelUrl) {
    addTo(join(project, ".gemini/settings.json"), parsed(entries));
    const settings = {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    };
    addTo(join(home, ".gemini/settings.json"), [settings]);
    return {
      args: ["--model=gemini-2.5-pro", "--approval-mode=yolo"],
      env: {
        GOOGLE_GEMINI_BASE_URL: modelUrl,
        GEMINI_API_KEY: API_KEY,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },
  addServer: ({ project }, name, command) => ({
    args: ["mcp", "add", name, ...command],
    file: join(project, ".gemini/settings.json"),
  }),
  prompt: (text, continues) => [...(continues ? ["--resume=latest"] : []), "--prompt", text],
  call: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
};

export const OPENCODE: App = {
  name: "opencode",
  api: MESSAGES_API,
  program: `opencode-${PLATFORM}/bin/opencode`,
  setUp({ project, entries }, baseURL) {
    const settings = {
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL, apiKey: API_KEY } } },
      autoupdate: false,
      share: "disabled",
    };
    addTo(join(project, "opencode.json"), parsed(entries));
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // With a plugin, it would wait for an install that cannot reach a registry.
      npm_config_offline: "true",
    };
    return { args: ["run"], env };
  },
  addServer: ({ home }, name, command) => ({
    args: ["mcp", "add", name, "--", ...command],
    file: join(home, ".config/opencode/opencode.json"),
  }),
  prompt: (text, continues) => [...(continues ? ["--continue"] : []), text],
  call: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
  shell: (command) => ({ name: "bash", input: { command, description: "A command" } }),
};

export const APPS = [CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE];
