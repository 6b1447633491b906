import { homedir } from "node:os";
import { join } from "node:path";
import type { Tool } from "@mcp-sluice/kit";
import { AGENT_NAMES, type AgentName } from "./agents/names.js";
import { callTools } from "./tools/calls.js";
import { recallTools } from "./tools/recall.js";
import { sessionTools } from "./tools/sessions.js";
import type { Open } from "./tools/shared.js";

export interface HistoryToolsOptions {
  /** The folder that the sessions were started in. It need not exist any more. */
  root: string;
  /** Claude Code's own folder, or several with commas between. Default: `CLAUDE_CONFIG_DIR`, else `~/.claude`. */
  configDir?: string;
  /** The current session. Default: `CLAUDE_CODE_SESSION_ID`. */
  sessionId?: string;
  /** Codex's own folder. Default: `CODEX_HOME`, else `~/.codex`. */
  codexHome?: string;
  /** The folder that holds `.gemini`. Default: `GEMINI_CLI_HOME`, else the home folder. */
  geminiHome?: string;
  /** Whose transcripts a call reads unless it names an agent. Default: `claude-code`. */
  agent?: AgentName | "all";
  /** Let a call read other projects, with `scope: "all"`. */
  allProjects?: boolean;
  /** A JSON file of prices by model. Without it, no money is shown. */
  pricesFile?: string;
}

/**
 * Tools over the agents' transcripts of one project. Nothing is read until one is called.
 *
 * @example
 * ```ts
 * import { createSluice } from "@mcp-sluice/kit";
 * import { historyTools } from "@mcp-sluice/tools-history";
 *
 * const root = process.cwd();
 * createSluice({ root }).register(server, historyTools({ root }));
 * ```
 */
export function historyTools(options: HistoryToolsOptions): Tool[] {
  const { root, agent = "claude-code", allProjects = false, pricesFile } = options;
  if (!root) throw new TypeError("historyTools needs a root: the project's folder.");
  if (agent !== "all" && !AGENT_NAMES.includes(agent)) {
    throw new TypeError(`There is no agent "${agent}". Use ${AGENT_NAMES.join(", ")} or all.`);
  }
  const { env } = process;
  const settings = {
    root,
    agent,
    allProjects,
    pricesFile,
    configDir: options.configDir || env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    codexHome: options.codexHome || env.CODEX_HOME || join(homedir(), ".codex"),
    geminiHome: options.geminiHome || env.GEMINI_CLI_HOME || homedir(),
    sessionId: options.sessionId || undefined,
    firstSessionId: env.CLAUDE_CODE_SESSION_ID,
  };

  let opened: ReturnType<Open> | undefined;
  const open: Open = () => {
    opened ??= import("./queries/index.js").then((queries) => ({
      history: queries.createHistory(settings),
      queries,
    }));
    return opened;
  };
  return [...callTools(open), ...sessionTools(open), ...recallTools(open)];
}
