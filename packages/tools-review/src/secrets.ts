// Work is stored as it came, for the person and the commit gate. Agents read it without its secrets.
import { MASK, maskLines } from "@mcp-sluice/internal/text";
import { ToolError } from "@mcp-sluice/kit";
import { counted } from "./wording.js";

// Some secrets are known by how their line begins, and a diff puts its sign before that.
const DIFF_SIGN = /^[+-](?!-)/;

/** Every line keeps its place and its sign, so that a diff's line numbers still hold. */
export function masked(text: string): string {
  const lines = text.split("\n");
  const signs = lines.map((line) => DIFF_SIGN.exec(line)?.[0] ?? "");
  return maskLines(lines.map((line) => line.replace(DIFF_SIGN, "")))
    .map((line, index) => (line.includes(MASK) ? `${signs[index]}${line}` : lines[index]))
    .join("\n");
}

/** Tells a reader that the marks in these texts are not the author's. */
export function maskNotes(originals: string[], shown: string[]): string[] {
  const count = originals.flatMap((text, index) => changedLines(text, shown[index] ?? "")).length;
  if (count === 0) return [];
  return [
    `Sluice put ${MASK} in place of what looks like a secret, in ${counted(count, "line")} of this answer. The work itself holds the real text.`,
  ];
}

/** Refuses new content that was copied from a masked reading of the old. */
export function refuseMaskedCopy(old: string, content: string): void {
  const marked = new Set(changedLines(old, masked(old)));
  const index = content.split("\n").findIndex((line) => marked.has(line));
  if (index < 0) return;
  throw new ToolError(
    "VALIDATION_ERROR",
    `Line ${index + 1} has ${MASK} where Sluice masked the last version, so saving it would lose the real text.`,
    { suggestion: "Send the real text, or a placeholder such as <token> to take a secret out." },
  );
}

function changedLines(original: string, shown: string): string[] {
  const lines = new Set(original.split("\n"));
  return shown.split("\n").filter((line) => !lines.has(line));
}
