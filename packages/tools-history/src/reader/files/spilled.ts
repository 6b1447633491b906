import { readFile } from "node:fs/promises";
import { confine, decodeForDisplay } from "@mcp-sluice/internal/fs";
import type { ToolResult } from "./file-index.js";

/** Undefined if the file has gone, or leads out of its folder. The start in the transcript then stands. */
export async function readSpill({ spill }: ToolResult): Promise<string | undefined> {
  if (!spill) return undefined;
  try {
    return decodeForDisplay(await readFile(await confine(spill.folder, spill.path, "read")));
  } catch {
    return undefined;
  }
}
