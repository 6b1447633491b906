// Turns `line` and a negative `offset` into the place at which a page starts.
import { ToolError } from "@mcp-sluice/internal/errors";
import type { JsonValue } from "@mcp-sluice/internal/json";
import { countLines } from "@mcp-sluice/internal/text";
import { linesOf } from "../result/lines.js";
import { START } from "../result/marks.js";
import { mainString, partId } from "../result/parts.js";
import type { Result, TextResult } from "../result/result.js";
import type { Rows } from "../result/rows.js";
import type { Draft } from "../stages/draft.js";
import type { Request } from "../stages/request.js";

/** What a page is cut from. */
export interface Content {
  result: Result;
  /** The result's data, or its text. */
  value: JsonValue;
  /** It is shown as it was written, in whatever format was asked for. */
  isText: boolean;
}

export interface Position extends Content, Pick<Draft, "stored"> {
  /** In rows or in bytes. A negative one is resolved by whoever knows the length. */
  offset?: number;
  /** The most characters that the page may show. */
  length?: number;
}

/** Data has no lines or last bytes. If it is mostly one string, they are counted in that string. */
export function positionIn(
  content: Content,
  stored: Draft["stored"],
  { params, notes }: Request,
): Position {
  const { line, offset, grep } = params;
  const { result, value, isText } = content;
  let position: Position = { result, value, isText, stored, offset };
  const countsFromEnd = offset !== undefined && offset < 0 && params.output_format !== "text";
  if (line === undefined && !countsFromEnd) return position;

  const part = line !== undefined || !rowsOf(content) ? mainString(value) : undefined;
  if (part && part.steps.length > 0) {
    notes.add(`This is the text of the string ${part.path}.`);
    position = {
      result: result.stringAt(part),
      value: part.value,
      isText: true,
      stored: stored && { id: partId(stored.id, part.steps), format: "text" },
      offset,
    };
  }
  if (line === undefined) return position;

  if (typeof position.value !== "string") {
    throw new ToolError("VALIDATION_ERROR", "line counts in a text, and this result is data.", {
      suggestion: "Give offset, or the id of a string as grep gives it.",
    });
  }
  const context = grep ? undefined : params.context;
  return { ...position, ...findLine(position.result.asText(), line, context) };
}

export function rowsOf({ result, value }: Content): Rows | undefined {
  return typeof value === "string" ? undefined : result.rows();
}

function findLine(
  { text, marks }: TextResult,
  line: number,
  context: number | undefined,
): Pick<Position, "offset" | "length"> {
  const first = Math.max(1, line - (context ?? 0));
  const last = context === undefined ? first : line + context;
  let start = START;
  let hasLine = line === 0;
  for (const each of linesOf(
    text,
    marks().findLast((mark) => mark.number < first),
  )) {
    hasLine ||= each.number === line;
    if (each.number === first) start = each;
    if (each.number <= last) continue;
    return {
      offset: start.offset,
      length: context === undefined ? undefined : each.index - start.index,
    };
  }
  if (hasLine) return { offset: start.offset };
  const problem = `line ${line} is past the end: there are ${countLines(text)} lines.`;
  throw new ToolError("VALIDATION_ERROR", problem, {
    suggestion: "A negative offset reads from the end.",
  });
}
