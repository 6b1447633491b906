import { stripVTControlCharacters } from "node:util";
import { cutToCharacters } from "@mcp-sluice/internal/text";

const MAX_LENGTH = 100;
const MAX_LINE_LENGTH = 500;
// The cause of a failure stands near the start of its output or near the end.
const EDGE_LENGTH = 32 * 1024;

const WRAPPER = /<\/?(?:tool_use_error|error)>/g;
const EXIT_CODE = /^Exit code -?\d+$/;
const BANNER = /^(?:[=\-_*#~!]{3}|Traceback |(?:npm )?WARN|warning\b)/i;

// From the surest sign of a cause to the weakest.
const TELLING = [
  /^(?:E\s+)?[\w.]*(?:Error|Exception)(?: \[\w+\])?:/,
  /^(?:error|fatal|panic|FAILED|FAIL)\b|\berror(?: TS\d+|\[[\w-]+\])?:/i,
  /\b(?:not found|no such|denied|cannot|failed|failure)\b/i,
];

/** `Tool:cause`, the same for errors that differ only in paths, numbers and ids. */
export function errorSignature(toolName: string, output: string): string {
  return `${toolName}:${cutToCharacters(generalize(tellingLine(output)), MAX_LENGTH).trimEnd()}`;
}

function tellingLine(output: string): string {
  const edges =
    output.length > 2 * EDGE_LENGTH
      ? `${output.slice(0, EDGE_LENGTH)}\n${output.slice(-EDGE_LENGTH)}`
      : output;
  const lines = edges
    .split("\n")
    .map((line) => stripVTControlCharacters(line.slice(0, MAX_LINE_LENGTH)))
    .map((line) => line.replace(WRAPPER, "").trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));

  // The edit tools give their cause, then quote the file, whose words would mislead.
  const quoteAt = lines.findIndex((line) => line.startsWith("String:"));
  const candidates = lines
    .slice(0, quoteAt > 0 ? quoteAt : undefined)
    .filter((line) => !EXIT_CODE.test(line) && !BANNER.test(line));
  for (const sign of TELLING) {
    const line = candidates.find((candidate) => sign.test(candidate));
    if (line) return line;
  }
  // Output that opens with a banner closes with its verdict.
  const opening = lines.find((line) => !EXIT_CODE.test(line));
  return (opening === candidates[0] ? opening : undefined) ?? lines.at(-1) ?? "";
}

function generalize(line: string): string {
  return (
    line
      .replace(/^E\s+/, "")
      .replace(/^(?:\S*\/)?(?:ba|z|da)?sh: (?:line \d+: |\d+: )?/, "")
      .replace(/[^\s'"`():]+/g, (word) => (/[\\/][\w.]/.test(word) ? "<path>" : word))
      .replace(/\b(?=[a-f-]*\d)[\da-f][\da-f-]{5,}\b/gi, "<n>")
      // A status code tells one failure from another; other numbers seldom do.
      .replace(/(?<!\w|(?:code|status|HTTP) )\d+(?:\.\d+)*/g, "<n>")
      .replace(/\s+/g, " ")
  );
}
