// Paths in the index are relative to the root, with forward slashes. The root itself is "".
import { relative, sep } from "node:path";
import { confine } from "@mcp-sluice/internal/fs";
import { ToolError } from "@mcp-sluice/kit";
import { statsOf } from "./stamp.js";

/** A path from an argument, as the index has it. It must exist, inside the root. */
export async function indexPathOf(root: string, given: string): Promise<string> {
  const real = await confine(root, given, "read");
  if (statsOf(real)) return relative(root, real).replaceAll(sep, "/");
  throw new ToolError("NOT_FOUND", `There is no file or folder ${JSON.stringify(given)}.`, {
    suggestion: `Give a path relative to ${root}, with no wildcards.`,
  });
}

export function isWithin(scope: string, path: string): boolean {
  return scope === "" || path === scope || path.startsWith(`${scope}/`);
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
