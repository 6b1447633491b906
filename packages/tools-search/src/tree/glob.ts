// Glob libraries compile to patterns that backtrack, and this glob comes from a model.
import { compilePattern } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";

const TOKEN = /(?<=^|[/{,])\*\*\/|\*+|\\.|\[[!^]?[^\]]+\]|./gsu;
const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]" };

/**
 * Tests paths as ripgrep's `--glob` does, but without regard to case. A glob with a slash may
 * start at the root or at `folder`, and one that matches a folder matches all that is in it.
 */
export async function compileGlob(
  glob: string,
): Promise<(path: string, folder: string) => boolean> {
  const isNegated = glob.startsWith("!");
  const body = glob.slice(Number(isNegated)).replace(/\/$/, "");
  const start = body.includes("/") ? "" : "(?:.*/)?";
  const source = sourceOf(body.replace(/^\.?\//, ""));
  const pattern = await compilePattern(`(?is)^${start}${source}(?:/.*)?$`, "glob");
  return (path, folder) =>
    isNegated !==
    (pattern.test(path) || (folder !== "" && pattern.test(path.slice(folder.length + 1))));
}

function sourceOf(glob: string): string {
  let depth = 0;
  const source = glob.replace(TOKEN, (token) => {
    if (token === "{") depth++;
    else if (token === "}" && depth > 0) depth--;
    else if (token !== "," || depth === 0) return partOf(token);
    return { "{": "(?:", ",": "|", "}": ")" }[token];
  });
  if (depth === 0) return source;
  throw new ToolError("VALIDATION_ERROR", 'glob has a "{" with no "}".', {
    suggestion: 'Write alternatives as in "*.{ts,tsx}".',
  });
}

function partOf(token: string): string {
  if (/^\*{2,}$/.test(token)) return ".*";
  if (!/^\[.+\]$/s.test(token)) return WILDCARDS[token] ?? literal(token.replace(/^\\(?=.)/s, ""));
  // Web frameworks name files and folders like [id], so a class also matches its own text.
  const members = token.slice(1, -1).replace(/^[!^]/, "");
  const ranges = members.replace(/(.)(?:-(.))?/gsu, (_all, from: string, to?: string) =>
    to && from <= to ? `${literal(from)}-${literal(to)}` : literal(to ? `${from}-${to}` : from),
  );
  return `(?:[${/^.[!^]./.test(token) ? "^/" : ""}${ranges}]|${literal(token)})`;
}

function literal(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, String.raw`\$&`);
}
