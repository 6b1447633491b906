import type { Tool } from "@mcp-sluice/kit";

export interface HistorySettings {
  /** Whose transcripts a call reads unless it names an agent. Default: `claude-code`. */
  historyAgent?: "claude-code" | "codex" | "gemini-cli" | "all";
  /** Let a call read other projects' transcripts, with `scope: "all"`. */
  historyAllProjects?: boolean;
  /** A JSON file of prices by model, from which `query_usage` gives costs. */
  historyPricesFile?: string;
}

export async function loadHistory(settings: HistorySettings & { root: string }): Promise<Tool[]> {
  const { historyTools } = await import("@mcp-sluice/tools-history");
  return historyTools({
    root: settings.root,
    agent: settings.historyAgent,
    allProjects: settings.historyAllProjects,
    pricesFile: settings.historyPricesFile,
  });
}
