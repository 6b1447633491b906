// Turns `line` and a negative `offset` into the place at which a page starts.
import { ToolError } from "@mcp-sluice/internal/errors";
import { type Content, type Draft, type Request } from "../core/content.js";
import { countLines, linesOf } from "../core/lines.js";
import { lastMark } from "../core/marks.js";
import { mainString, partId } from "../core/parts.js";
import { findRows } from "../core/rows.js";

export interface Position extends Pick<Draft, "stored"> {
  content: Content;
  /** In rows or in bytes. A negative one is resolved by whoever knows the length. */
  offset?: number;
  /** The most characters that the page may show. */
  length?: number;
}

/** Lines and an end belong to a text, so for a value that is mostly one string they are that string's. */
export function positionIn(
  given: Content,
  stored: Draft["stored"],
  { params, notes }: Request,
): Position {
  const { line, offset, grep } = params;
  const position: Position = { content: given, stored, offset };
  const countsFromEnd = offset !== undefined && offset < 0 && params.output_format !== "text";
  if (line === undefined && !countsFromEnd) return position;

  const rows = findRows(given.value);
  const part = line !== undefined || !rows ? mainString(given.value) : undefined;
  if (part && part.steps.length > 0) {
    notes.add(`This is the text of the string ${part.path}.`);
    position.content = { kind: "text", value: part.value };
    position.stored = stored && { id: partId(stored.id, part.steps), format: "text" };
  }
  if (line === undefined) return position;

  const text = typeof position.content.value === "string" ? position.content.value : undefined;
  if (text === undefined) {
    throw new ToolError("VALIDATION_ERROR", "line counts in a text, and this result is data.", {
      suggestion: "Give offset, or the id of a string as grep gives it.",
    });
  }
  const context = grep ? undefined : params.context;
  const first = Math.max(1, line - (context ?? 0));
  const last = context === undefined ? first : line + context;
  let start = 0;
  let hasLine = line === 0;
  const before = lastMark(text, (mark) => mark.number < first);
  for (const { number, offset: at, index } of linesOf(text, before)) {
    hasLine ||= number === line;
    if (number === first) [position.offset, start] = [at, index];
    if (number <= last) continue;
    if (context !== undefined) position.length = index - start;
    break;
  }
  if (hasLine) return { ...position, offset: position.offset ?? 0 };
  throw new ToolError(
    "VALIDATION_ERROR",
    `line ${line} is past the end: there are ${countLines(text)} lines.`,
    {
      suggestion: "A negative offset reads from the end.",
    },
  );
}
