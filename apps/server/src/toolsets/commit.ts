import type { Tool } from "@mcp-sluice/kit";

export async function loadCommit({ root }: { root: string }): Promise<Tool[]> {
  return (await import("@mcp-sluice/tools-commit")).commitTools({ root });
}
