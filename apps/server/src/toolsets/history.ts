import type { Tool } from "@mcp-sluice/kit";

export async function loadHistory({ root }: { root: string }): Promise<Tool[]> {
  return (await import("@mcp-sluice/tools-history")).historyTools({ root });
}
