import { cutToCharacters, TRUNCATION_MARKER } from "@mcp-sluice/internal/text";

// Some readers end a line at these, which would let the rest of it pass for a line of the notice.
const LINE_BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/g;

// A tool may end its text with an HTML comment, such as a version that proves that all of it was read.
const COMMENT = /^\s*<!--.*-->\s*$/;

/** A line of the server's text after its position, so that it cannot be taken for Sluice's own. */
export function quoted(position: string, text: string, maxLength: number): string {
  if (COMMENT.test(text)) return `${position} (a comment)`;
  const kept = cutToCharacters(text, maxLength);
  return `${position} ${kept.replace(LINE_BREAKS, " ")}${kept === text ? "" : TRUNCATION_MARKER}`;
}
