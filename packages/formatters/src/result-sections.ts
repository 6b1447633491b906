import { isJsonObject, type JsonValue } from "@mcp-sluice/internal/json";
import { codeBlock, escapeMarkdown } from "@mcp-sluice/internal/text";

export type ResultRow = { file: string; lines: string; relevance: number; code: string };

/** Whether a value has just the fields of a search result, so that a section loses nothing. */
export function isResultRow(value: JsonValue): value is ResultRow {
  if (!isJsonObject(value) || Object.keys(value).length !== 4) return false;
  const { file, lines, relevance, code } = value;
  return (
    [file, lines, code].every((text) => typeof text === "string") && typeof relevance === "number"
  );
}

export function resultSections(rows: readonly ResultRow[]): string {
  const sections = rows.map((row, index) => {
    const heading = `## Result ${index + 1} (${row.relevance}% relevance)`;
    const place = `File: ${escapeMarkdown(row.file)}\nLines: ${escapeMarkdown(row.lines)}`;
    return `${heading}\n${place}\n\n${codeBlock(row.code)}`;
  });
  return sections.join("\n\n---\n\n").toWellFormed();
}
