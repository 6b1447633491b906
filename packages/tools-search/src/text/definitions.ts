// All the definitions of a file, found with pauses so that other calls go on.
import {
  type Code,
  type Definition,
  definitionAt,
  definitionIn,
  MAX_LINE,
} from "@mcp-sluice/internal/code";
import { pace } from "@mcp-sluice/internal/process";
import { trackFences } from "@mcp-sluice/internal/text";

export async function findDefinitions(code: Code): Promise<Definition[]> {
  if (code.family === "prose") return findHeadings(code.lines);
  const definitions: Definition[] = [];
  for (const line of code.lines.keys()) {
    if (line % 1000 === 0) await pace();
    const found = definitionAt(code, line);
    if (found) definitions.push({ line, ...found });
  }
  return definitions;
}

function findHeadings(lines: readonly string[]): Definition[] {
  const isCode = trackFences();
  return lines.flatMap((text, line) => {
    // In reStructuredText, a long run of tildes underlines a heading and opens no code block.
    if (/^~{4,}\s*$/.test(text) || isCode(text)) return [];
    const isUnderlined = /^(?:={3,}|-{3,}|~{4,}|\^{3,})\s*$/.test(lines[line + 1] ?? "");
    const name = isUnderlined ? text.slice(0, MAX_LINE).trim() : definitionIn(text, "prose")?.name;
    return name ? { line, name, rank: 1 } : [];
  });
}
