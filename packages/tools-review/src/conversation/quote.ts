import { escapeMarkdown } from "@mcp-sluice/internal/text";

// What would start a heading, a list, a rule or another quote.
const BLOCK_MARKER = /^([#>+=-])|^(\d+)([.)])/;

/** Someone's words as a block quote, line for line, with nothing in them read as markup. */
export function quote(text: string, indent = ""): string {
  if (text.trim() === "") return "";
  const lines = text
    .trim()
    .split(/\r\n|[\r\n]/)
    .map((line) => escapeMarkdown(line.trim()).replace(BLOCK_MARKER, "$2\\$1$3"));
  return lines
    .map((line, index) => {
      // Two spaces keep a line from running into the next.
      const end = line && lines[index + 1] ? "  " : "";
      return `${indent}>${line && " "}${line}${end}`;
    })
    .join("\n");
}
